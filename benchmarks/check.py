"""The checker's speed, and how often it is right: `python -m benchmarks.check`.

A time is the CPU time of a whole process, the least of interleaved rounds.
"""

import argparse
import re
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import maxent_sym as ms
from benchmarks.processes import as_installed, run
from maxent_sym.examples import notes
from tests.checking.labels import LABELS, misses, steps_of, text_of
from tests.checking.rewriting import planted

ROUNDS = 5


def row(what, value, unit, limit):
    verdict = "met" if value <= limit else "missed"
    print(f"| {what} | {value:.1f}{unit} | ≤ {limit}{unit} | {verdict} |")


def speed(article):
    with TemporaryDirectory() as folder, as_installed():
        longer = Path(folder, article.name)
        longer.write_text("\n\n".join([article.read_text("utf-8")] * 10), "utf-8")
        checks = [("-m", "maxent_sym", "check", str(path)) for path in (article, longer)]
        commands = [("-c", "import sympy"), *checks]
        rounds = [[run(*each, statuses=(0, 1)) for each in commands] for _ in range(ROUNDS)]
    sympy, once, tenfold = map(min, zip(*rounds, strict=True))
    print(f"| {article.name}, {once.seconds:.2f} s | measured | target | |\n|:--|--:|--:|:--|")
    row("time against importing SymPy", once.seconds / sympy.seconds, "x", 3)
    row("peak memory", once.megabytes, " MB", 200)
    row("ten times its length against itself", tenfold.seconds / once.seconds, "x", 10)


def labelled():
    total, slips = Counter(), Counter()
    for name, labels in LABELS.items():
        total.update([*labels.values(), *misses(labels, steps_of(name, text_of(name))).values()])
        random = Random(name)
        lines = [line for line, label in labels.items() if label == "true"]
        for line in random.sample(lines, min(2, len(lines))):
            if text := planted(text_of(name), line, random):
                steps = [step for step in steps_of(name, text) if step.line == line]
                found = any(step.verdict.is_fault for step in steps)
                slips["found" if found else steps[-1].verdict.value] += 1
    print(f"\n{len(LABELS)} labelled documents: {dict(total)}")
    print(f"Faults planted in their true steps: {dict(slips)}")


def is_unread(step):
    """A side, or the body of a definition, was given no meaning."""
    refused = step.verdict == "unchecked" and not step.read_as and "optimiser" not in step.message
    return refused or "taken as unknown" in step.message


def unlabelled(folder):
    """The verdicts on a folder of real documents; whether an alarm is right takes a reader."""
    steps = [step for path in sorted(folder.iterdir()) for step in ms.check_file(path).steps]
    sums = [s for s in steps if re.search(r"\\(sum|prod)", s.source) and r"\int" not in s.source]
    unread = [step for step in sums if is_unread(step)]
    print(f"\n{folder.name}: {dict(Counter(step.verdict.value for step in steps))}")
    print(f"Relations with finite sums that were read: {len(sums) - len(unread)} of {len(sums)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--article", type=Path, default=notes()["three-faults"], help="to time")
    parser.add_argument("--documents", type=Path, action="append", default=[], metavar="DIR")
    options = parser.parse_args()
    speed(options.article)
    labelled()
    for folder in options.documents:
        unlabelled(folder)


if __name__ == "__main__":
    main()
