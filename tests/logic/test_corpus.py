"""Every true claim of the corpus is proved, and every false one is refuted and not proved."""

from contextlib import suppress

import pytest

from maxent_sym.logic.budget import ExhaustedError
from maxent_sym.logic.decide import decide, screen, unchecked_proof
from maxent_sym.logic.relevance import connected
from tests.logic.claims import CORPUS


def named(claims):
    return pytest.mark.parametrize("claim", claims, ids=[claim.name for claim in claims])


@named(CORPUS.true)
def test_true_claim_is_proved(claim):
    assert screen(claim.relation, claim.facts)
    assert decide(claim.relation, claim.facts).verdict == "proved"


@named(CORPUS.false)
def test_false_claim_is_refuted(claim):
    assert decide(claim.relation, claim.facts).verdict == "false"


@named(CORPUS.false)
def test_false_claim_is_not_proved_even_without_the_cross_check(claim):
    proof = None
    with suppress(ExhaustedError):
        proof = unchecked_proof(claim.relation, connected(claim.relation, claim.facts))
    assert proof is None
