"""The soundness checks at length, and bugs planted in the core to see that the tests catch them.

By default a twentieth of the cases and a fifth of the bugs are run; `--full` runs them all.
"""

import argparse
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.logic import soundness
from tests.logic.claims import CORPUS
from tests.logic.random_terms import AIMED, HYPOTHESES, PLAIN, Generator

ROOT = Path(__file__).parents[1]

# The module, what it says, and what it is made to say instead.
BUGS = [
    ("algebra", "return self.leaf(variables[0].sort)", "return constant(1)"),
    ("algebra", "if p in variables and p not in q.free:", "if p in variables:"),
    ("algebra", "-1 if signs == NEGATIVE else 1", "1"),
    ("algebra", "if signs == NONZERO and not (whole := whole - whole % 2):", "if False:"),
    ("algebra", "lowest(1 / Fraction(bracket.terms[pivot]))", "1"),
    ("algebra", "return constant(int(one == other))", "return constant(1)"),
    ("algebra", "if whole.coefficient < 0:", "if False:"),
    ("algebra", "if self.signs.of_atom(a) == POSITIVE}", "if 1 in self.signs.of_atom(a)}"),
    ("algebra", "opened(atom, free_in([*to, *to.values()]))", "opened(atom)"),
    ("algebra", "(number.denominator, -1)", "(number.denominator, 1)"),
    ("algebra", "if whole and not any(", "if not any("),
    ("binding", 'f"b{height}.{k}"', 'f"b0.{k}"'),
    ("binding", "opened(atom, avoid + variables)", "opened(atom, avoid)"),
    ("binding", "if not v.rigid and v not in known", "if v not in known"),
    ("factoring", "for _ in range(multiplicity):", "for _ in range(1):"),
    ("factoring", "return Factored(sign, {", "return Factored(1, {"),
    ("signs", 'case Leaf(head="delta"):\n                return NONNEGATIVE', 'case Leaf(head="delta"):\n                return POSITIVE'),  # noqa: E501
    ("signs", "frozenset(s * s for s in base)", "POSITIVE"),
    ("signs", "(of_sum if isinstance(atom, Total) else of_product)", "of_sum"),
    ("signs", "(k > 0 or self.of_atom(atom) <= NONZERO)", "True"),
    ("domain", 'yield Relation(argument, ">", ZERO)', 'yield Relation(argument, "≥", ZERO)'),
    ("domain", "if k > 0 and not base.rational}", "if not base.rational} | set(term.parts[-1].parts)"),  # noqa: E501
    ("domain", "if self.interior or base not in guards:", "if self.interior:"),
    ("domain", "elif exponent.rational < 0 and", "elif exponent.rational < -1 and"),
    ("derivative", "case Sum(index) | Product(index) if index in by.free:", "case Sum(index) | Product(index) if False:"),  # noqa: E501
    ("derivative", "return plus((through_base, times((term, Log(base), slope(exponent)))))", "return through_base"),  # noqa: E501
    ("normal", "[scope[other] for other in term.free]", "[]"),
    ("isolation", "any(not v.rigid for v in free_in(equation) - unknown.free) or ", ""),
    ("isolation", "if not algebra.signs.of_atom(atom) <= NONZERO]", "if not algebra.signs.of_atom(atom) <= NONZERO][:1]"),  # noqa: E501
    ("theory", "if hoped or algebra.signs.of(value) <= NONZERO:", "if value:"),
    ("lemmas", "and _is_weight(w * t, signs)", ""),
    ("lemmas", "all(signs.of_atom(atom) <= NONZERO for atom in loose)", "True"),
    ("lemmas", "if not _is_weight(self.weight, algebra.signs):", "if False:"),
    ("lemmas", "signs = of_product(signs, algebra.signs.of_factored(self.weight))", "pass"),
    ("lemmas", "of_product(of_number(scale), bound[1])", "bound[1]"),
    ("goal", "self.algebra.signs.of(self.value) <= self.wanted", "self.algebra.signs.of(self.value) <= self.wanted | ZERO"),  # noqa: E501
]  # fmt: skip


def random_term(generator: Generator) -> object:
    rule = generator.pick([*PLAIN, *AIMED])
    term = generator.pick([generator.aimed(rule), generator.term(generator.pick([2, 3]))])
    soundness.check_conditions(term, generator.random)
    return soundness.check_normal_form(term, generator.pick(HYPOTHESES), generator.random)


def mutated_claim(generator: Generator) -> object:
    claim = generator.pick(CORPUS.true + CORPUS.false)
    return soundness.check_claim(*generator.mutated(claim.relation, claim.facts))


def random_facts(generator: Generator) -> object:
    return soundness.check_theory(soundness.random_facts(generator), generator.random)


def random_lemmas(generator: Generator) -> object:
    return soundness.check_lemmas(generator, generator.pick(HYPOTHESES))


def campaign(check: Callable[[Generator], object], count: int) -> Counter[str]:
    outcomes: Counter[str] = Counter()
    for seed in range(count):
        try:
            outcome = check(Generator(Random(seed)))
        except AssertionError as failure:
            print(f"{check.__name__}, seed {seed}: {failure}", file=sys.stderr)
            outcome = "unsound"
        outcomes[outcome if isinstance(outcome, str) else "compared" if outcome else "idle"] += 1
    return outcomes


def fails_the_tests(module: str, right: str, wrong: str) -> bool:
    """Whether the tests of the core fail on a copy of the package that has the bug."""
    with TemporaryDirectory() as folder:
        for part in ("maxent_sym", "tests/logic"):
            shutil.copytree(ROOT / part, Path(folder, part))
        path = Path(folder, "maxent_sym", "logic", f"{module}.py")
        source = path.read_text(encoding="utf-8")
        if right not in source:
            raise LookupError(f"{module}.py no longer says {right}")
        path.write_text(source.replace(right, wrong, 1), encoding="utf-8")
        tests = [f"tests/logic/test_{name}.py" for name in ("decide", "soundness", "corpus")]
        command = [sys.executable, "-m", "pytest", "-x", "-q", "--import-mode=importlib", *tests]
        return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode == 1


def report(name: str, count: int, held: str, faults: int) -> None:
    print(f"| {name} | {count} | {held} | {faults} | {'missed' if faults else 'met'} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true")
    share = 1 if parser.parse_args().full else 20
    print("| check | run | compared, proved or caught | faults | target: none |")
    print("|---|---|---|---|---|")
    for name, check, count in (
        ("random terms", random_term, 100_000),
        ("mutated claims", mutated_claim, 10_000),
        ("random facts", random_facts, 10_000),
        ("random lemmas", random_lemmas, 10_000),
    ):
        seen = campaign(check, count // share)
        aside = seen["outside its conditions"]
        note = f", and {aside} that fail only outside a listed condition" if aside else ""
        report(name, count // share, f"{seen['compared']}{note}", seen["unsound"])
    if fails_the_tests("goal", "", ""):
        sys.exit("the tests fail with no bug planted")
    bugs = BUGS[:: min(share, 5)]
    missed = [bug for bug in bugs if not fails_the_tests(*bug)]
    report("planted bugs", len(bugs), str(len(bugs) - len(missed)), len(missed))
    for module, right, wrong in missed:
        print(f"not caught in {module}.py: {right} -> {wrong}", file=sys.stderr)


if __name__ == "__main__":
    main()
