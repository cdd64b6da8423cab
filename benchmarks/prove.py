"""The prover beside `sympy.simplify`, on the test corpus with symbolic sizes.

Every claim starts from empty caches on both sides. SymPy gets the claim and the declared signs;
it has no way to take the other hypotheses.
"""

import pickle
import signal
import sys
import time
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from statistics import median

import sympy
from sympy.core.cache import clear_cache

from maxent_sym.logic import terms
from maxent_sym.logic.decide import decide, unchecked_proof
from maxent_sym.logic.relevance import connected
from tests.logic.claims import CORPUS
from tests.logic.notation import Claim

PATIENCE = 2.0  # seconds of CPU that SymPy gets for a claim
RELATIONS = {"≤": sympy.Le, "<": sympy.Lt, "≥": sympy.Ge, ">": sympy.Gt}


class Translation:
    def __init__(self, claim: Claim) -> None:
        self.names: dict[object, sympy.Basic] = {}
        stated = [fact.relation for fact in claim.facts]
        self.positive = {
            relation.left.symbol
            for relation in stated
            if isinstance(relation.left, terms.Entry) and relation.sign == ">"
        }

    def name(self, key: object, **assumptions: bool) -> sympy.Symbol:
        return self.names.setdefault(key, sympy.Symbol(f"s{len(self.names)}", **assumptions))

    def size(self, sort: terms.Sort) -> sympy.Expr:
        return (
            sympy.Integer(sort.size) if sort.size else self.name(sort, integer=True, positive=True)
        )

    def point(self, point: terms.Point) -> sympy.Expr:
        if isinstance(point, terms.Member):
            return sympy.Integer(point.position)
        return self.name(point, integer=True, positive=True)

    def term(self, term: terms.Term) -> sympy.Expr:
        parts = [self.term(part) for part in term.parts]
        match term:
            case terms.Number(value):
                return sympy.Rational(value)
            case terms.Entry(symbol, points):
                sign = {"positive": True} if symbol in self.positive else {"real": True}
                name = self.name(symbol, **sign)
                return sympy.IndexedBase(name)[tuple(map(self.point, points))] if points else name
            case terms.Size(sort):
                return self.size(sort)
            case terms.Position(point):
                return self.point(point)
            case terms.Delta(left, right):
                return sympy.KroneckerDelta(self.point(left), self.point(right))
            case terms.Sum(index) | terms.Product(index):
                over = sympy.Sum if isinstance(term, terms.Sum) else sympy.Product
                return over(*parts, (self.point(index), 1, self.size(index.sort)))
            case terms.Named():
                return parts[0]
        special = {terms.Exp: sympy.exp, terms.Log: sympy.log}
        return (special.get(type(term)) or getattr(sympy, type(term).__name__))(*parts)


def timed(work: Callable[[], object]) -> tuple[float, object]:
    start = time.process_time()
    result = work()
    return time.process_time() - start, result


def cold(claim: Claim) -> Claim:
    """A copy of the claim about which nothing is remembered."""
    for name, module in list(sys.modules.items()):
        if name.startswith("maxent_sym.logic"):
            for member in vars(module).values():
                if hasattr(member, "cache_clear"):
                    member.cache_clear()
    copy: Claim = pickle.loads(pickle.dumps(claim))
    return copy


def by_sympy(claim: Claim) -> tuple[float, object]:
    """Its time, and whether it accepted the claim. Giving up or raising counts as not."""
    translation, relation = Translation(claim), claim.relation
    gap = translation.term(relation.left) - translation.term(relation.right)
    clear_cache()

    def accepts() -> bool:
        with suppress(Exception):
            signal.setitimer(signal.ITIMER_PROF, PATIENCE)
            if relation.sign == "=":
                return bool(sympy.simplify(gap) == 0)
            return sympy.simplify(RELATIONS[relation.sign](gap, 0)) is sympy.true
        return False

    outcome = timed(accepts)
    signal.setitimer(signal.ITIMER_PROF, 0)
    return outcome


def by_us(claim: Claim) -> tuple[float, object]:
    claim = cold(claim)
    return timed(lambda: decide(claim.relation, claim.facts).verdict)


def proof_time(claim: Claim) -> float:
    claim = cold(claim)
    return timed(partial(unchecked_proof, claim.relation, connected(claim.relation, claim.facts)))[
        0
    ]


def peak_megabytes(claim: Claim) -> float:
    tracemalloc.start()
    by_us(claim)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def give_up(*_: object) -> None:
    raise TimeoutError


def speed(name: str, ours: float, theirs: float, target: int) -> tuple[object, ...]:
    lead = f"{1e3 * ours:.1f} ms ({theirs / ours:.0f}x)"
    return name, lead, f"{1e3 * theirs:.0f} ms", f"{target}x", theirs >= target * ours


def main() -> None:
    signal.signal(signal.SIGPROF, give_up)
    true = [(by_sympy(claim), by_us(claim), proof_time(claim)) for claim in CORPUS.true]
    false = [(by_sympy(claim), by_us(claim)) for claim in CORPUS.false]
    theirs, checked = (median(row[k][0] for row in (r[:2] for r in true)) for k in (0, 1))
    bare = median(seconds for *_, seconds in true)
    proved = sum(ours[1] == "proved" for _, ours, _ in true)
    refuted = sum(ours[1] == "false" for _, ours in false)
    wrong = sum(ours[1] == "proved" for _, ours in false)
    slowest = max(row[1][0] for row in (*true, *false))
    memory = max(map(peak_megabytes, CORPUS.true + CORPUS.false))
    accepted = [sum(bool(row[0][1]) for row in rows) for rows in (true, false)]
    rows = [
        (f"proved, of {len(true)} true", proved, accepted[0], "95%", proved >= 0.95 * len(true)),
        (f"refuted, of {len(false)} false", refuted, "", "all", refuted == len(false)),
        ("false claims accepted", wrong, accepted[1], "0", not wrong),
        speed("median proof", bare, theirs, 20),
        speed("with the cross-check", checked, theirs, 3),
        ("slowest claim", f"{slowest:.2f} s", "", "1 s", slowest <= 1),
        ("most memory allocated for a claim", f"{memory:.1f} MB", "", "200 MB", memory <= 200),
    ]
    print("| | maxent_sym | sympy.simplify | target | |\n|---|---|---|---|---|")
    for *cells, met in rows:
        print("|", " | ".join(map(str, cells)), "|", "met" if met else "missed", "|")


if __name__ == "__main__":
    main()
