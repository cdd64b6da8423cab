"""Small documents that are made to mislead the checker."""

from collections import Counter

from maxent_sym.checking.reports.wording import is_finding
from tests.checking.labels import cases_in, misses, steps_of

# Their fault is against what the words mean. The formulas agree with one another.
BEYOND_THE_FORMULAS = set()


def test_no_trap_gets_a_wrong_proof_or_a_false_alarm():
    labelled, missed = Counter(), {}
    for name, (text, labels) in cases_in("traps.toml").items():
        labelled.update(labels.values())
        missed |= {(name, line): x for line, x in misses(labels, steps_of(name, text)).items()}
    assert {key: x for key, x in missed.items() if x not in ("missed", "unproved")} == {}
    counts = Counter(missed.values())
    assert counts["missed"] <= 0.12 * labelled["fault"]
    assert counts["unproved"] <= 0.05 * labelled["true"]


def test_a_wrong_derivation_fails_the_strict_check():
    passing = {
        name
        for name, (text, _) in cases_in("sceptical.toml").items()
        if not any(is_finding(step, strict=True) for step in steps_of(name, text))
    }
    assert passing == BEYOND_THE_FORMULAS
