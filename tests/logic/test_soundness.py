"""Seeded property tests of the trusted core. `benchmarks.soundness` runs them at length."""

from random import Random

import pytest

from tests.logic.claims import CORPUS
from tests.logic.random_terms import AIMED, HYPOTHESES, PLAIN, Generator
from tests.logic.soundness import (
    check_claim,
    check_conditions,
    check_lemmas,
    check_normal_form,
    check_theory,
    random_facts,
)


def generators(count, salt=""):
    return (Generator(Random(f"{salt}{seed}")) for seed in range(count))


@pytest.mark.parametrize("rule", PLAIN | AIMED)
def test_rule_keeps_the_value_and_the_sign(rule):
    compared = sum(
        check_normal_form(g.aimed(rule), g.pick(HYPOTHESES), g.random) for g in generators(50, rule)
    )
    assert compared >= 15


def test_random_terms_keep_their_value_and_sign():
    compared = sum(
        check_normal_form(g.term(2), g.pick(HYPOTHESES), g.random) for g in generators(400)
    )
    assert compared >= 400


def test_conditions_exclude_every_undefined_point():
    assert sum(check_conditions(g.term(2), g.random) for g in generators(500)) >= 200


def test_what_is_drawn_from_facts_holds_on_their_instances():
    assert sum(check_theory(random_facts(g), g.random) for g in generators(400)) >= 400


def test_lemmas_refuse_parts_that_break_their_side_conditions():
    assert sum(check_lemmas(g, g.pick(HYPOTHESES)) for g in generators(600)) >= 3000


def test_no_mutated_claim_is_both_proved_and_refuted():
    claims = [(g, g.pick(CORPUS.true)) for g in generators(40)]
    assert sum(bool(check_claim(*g.mutated(c.relation, c.facts))) for g, c in claims) >= 3
