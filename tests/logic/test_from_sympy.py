import pytest
import sympy as sp

from maxent_sym.errors import InputError
from maxent_sym.logic import symbols as ready
from maxent_sym.logic.decide import decide
from maxent_sym.logic.from_sympy import from_sympy

i, j, n, m = sp.symbols("i j n m", integer=True)
t, a, b, F = sp.Symbol("t"), sp.IndexedBase("a"), sp.IndexedBase("b"), sp.Function("F")
positive = sp.IndexedBase("p", positive=True)


def total(body, index=i, first=1, last=n):
    return sp.Sum(body, (index, first, last))


def equal(left, right):
    return sp.Eq(left, right, evaluate=False)


def verdict(claim, *assuming):
    return decide(*from_sympy(claim, assuming)).verdict


def test_derivatives_that_sympy_gets_wrong():
    partition = total(sp.exp(a[i]))
    slope = sp.Derivative(sp.log(partition), a[i])
    assert verdict(equal(slope, sp.exp(a[i]) / partition)) == "proved"
    assert verdict(equal(slope, 1)) == "false"
    assert verdict(equal(sp.Derivative(total(F(i) ** 2), F(j)), 2 * F(j))) == "proved"


def test_a_free_index_in_an_assumption_stands_for_every_value():
    assert verdict(total(a[j], j) >= 0, a[i] >= 0) == "proved"
    assert verdict(total(a[j], j) >= 0) == "false"


def test_declared_signs_are_facts():
    entropy = -total(positive[i] * sp.log(positive[i]))
    assert verdict(entropy <= sp.log(n), equal(total(positive[i]), 1)) == "proved"


@pytest.mark.parametrize(("first", "last", "count"), [(0, n - 1, n), (0, n, n + 1), (2, 4, 3)])
def test_a_range_may_start_anywhere(first, last, count):
    assert verdict(equal(total(t, i, first, last), count * t)) == "proved"
    assert verdict(equal(total(t, i, first, last), (count + 1) * t)) == "false"


def test_an_index_used_as_a_number_keeps_its_value():
    assert verdict(equal(total(i * a[i], i, 0, 2), a[1] + 2 * a[2])) == "proved"


def test_a_count_is_never_refuted_at_a_fraction():
    count = sp.Symbol("N", integer=True, positive=True)
    assert verdict(sp.Ge(count**2, count, evaluate=False)) == "proved"
    assert verdict(sp.Ge(total(1, i, 0, count), 2, evaluate=False)) != "false"


def test_decimals_are_exact():
    assert verdict(equal(total(0.1 * a[i]), total(a[i]) / 10)) == "proved"


def test_deltas_and_cases():
    picked = sp.Piecewise((a[i], sp.Eq(i, j)), (0, True))
    assert verdict(equal(total(sp.KroneckerDelta(i, j) * a[i]), a[j])) == "proved"
    assert verdict(equal(picked, sp.KroneckerDelta(i, j) * a[j])) == "proved"


def test_symbols_that_share_a_name_stay_apart():
    assert verdict(equal(t, sp.Symbol("t", positive=True))) == "false"


def test_the_ready_made_symbols():
    x, y, P = ready.x, ready.y, ready.P
    mass = ready.total(ready.P_tilde[x] * P[x, y], x, y)
    assert verdict(equal(mass, 1), ready.normalised, ready.empirical) == "proved"
    assert verdict(equal(ready.partial(mass, P[x, y]), 0), ready.normalised) == "false"


@pytest.mark.parametrize(
    ("claim", "named"),
    [
        (equal(sp.sin(t), t), "sin"),
        (equal(sp.Integral(t, t), t), "Integral"),
        (equal(sp.pi * t, t), "Pi"),
        (equal(total(a[i + 1]), t), "i + 1"),
        (equal(total(a[i], i, 1, sp.oo), t), "oo"),
        (equal(total(total(a[j], j, 1, i)), t), "depends on an index"),
        (equal(total(a[i]), total(a[i], i, 1, m)), "two different ranges"),
        (equal(total(a[i]), a[0]), "outside the range"),
        (equal(sp.Symbol("z", imaginary=True), t), "real"),
        (equal(F(t), t), "both an index and a number"),
        (equal(sp.Derivative(total(a[i]), n), 0), "differentiate"),
        (equal(m**2, m), "declare it only real"),
        (sp.Eq(t, t), "evaluate=False"),
        (t + 1, "relation"),
    ],
)
def test_what_is_not_supported_is_named(claim, named):
    with pytest.raises(InputError) as refusal:
        from_sympy(claim, [])
    assert named in str(refusal.value)
