"""What must leave the verdicts alone, and what must change them."""

import os
import subprocess
import sys
from random import Random

import pytest

from tests.checking.labels import FOLDER, LABELS, steps_of, text_of
from tests.checking.rewriting import corrupted, joined, with_idle_prose

NAMES = sorted(name for name in LABELS if name.endswith(".md"))


def verdicts(text):
    return [step.verdict for step in steps_of("note.md", text)]


@pytest.mark.parametrize("seed", [0, 1])
def test_joining_notes_under_headings_changes_few_verdicts(seed):
    texts = [text_of(name) for name in Random(seed).sample(NAMES, 12)]
    apart = [verdict for text in texts for verdict in verdicts(text)]
    together = verdicts(joined(texts))
    changed = sum(a != b for a, b in zip(apart, together, strict=True))
    assert changed <= 0.02 * len(apart)


def test_idle_prose_changes_no_verdict():
    pairs = ((text_of(n), with_idle_prose(text_of(n), Random(n))) for n in NAMES[::4])
    changed = [(old, new) for old, new in pairs if old != new]
    assert len(changed) >= 10
    for old, new in changed:
        assert verdicts(new) == verdicts(old), new


# Each of p, q, Z, H and E is explained, so any other letter will do in its place.
EXPLAINED = r"""
Let $<p>$ and $<q>$ be distributions. Define the entropy $<H>(<p>) = -\sum_x <p>(x) \log <p>(x)$.
Then
$$\sum_x <p>(x) \log \frac{<p>(x)}{<q>(x)} \ge 0$$
$$-\sum_x <p>(x) \log <q>(x) \le <H>(<p>)$$
$$\sum_x <p>(x) (1 - \log <p>(x)) = 1 + <H>(<p>)$$

# Boltzmann

The distribution $<p>_i = e^{-b <E>_i} / <Z>$ has the energies $<E>_i$, and $<Z>$ is the normaliser.
Hence
$$\frac{\partial \log <Z>}{\partial b} = -\sum_i <p>_i <E>_i$$
$$\frac{\partial \log <p>_i}{\partial b} = -<E>_i$$
"""
LETTERS = {
    "p": ["p", "r", r"\mu", "m"],
    "q": ["q", "s", r"\nu", "u"],
    "Z": ["Z", "W", "C", r"\Omega"],
    "H": ["H", "S", "U", "G"],
    "E": ["E", "a", r"\epsilon", "V"],
}


@pytest.mark.parametrize("seed", range(8))
def test_a_letter_that_the_text_explains_can_be_renamed(seed):
    text, random = EXPLAINED, Random(seed)
    for letter, options in LETTERS.items():
        text = text.replace(f"<{letter}>", f"{{{random.choice(options) if seed else letter}}}")

    assert verdicts(text) == ["given", "proved", "false", "proved", "given", "proved", "false"], (
        text
    )


def test_adding_one_to_a_proved_step_draws_an_alarm():
    steps = [s for n in NAMES[::3] for s in corrupted(n, text_of(n), Random(n), count=1)]
    assert len(steps) >= 30
    assert [step.source for step in steps if step.verdict == "proved"] == []
    assert sum(step.verdict.is_fault for step in steps) >= 0.85 * len(steps)


def test_the_report_does_not_depend_on_the_hash_seed():
    paths = [str(FOLDER / name) for name in NAMES[::30]]
    command = [sys.executable, "-m", "maxent_sym", "check", "--format", "json", *paths]
    outputs = {
        subprocess.run(
            command, capture_output=True, env=os.environ | {"PYTHONHASHSEED": seed}
        ).stdout
        for seed in ("1", "2")
    }
    (output,) = outputs
    assert b'"false"' in output
