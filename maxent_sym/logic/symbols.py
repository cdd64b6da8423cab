"""Ready-made SymPy symbols for claims about a maximum-entropy model.

`P[x, y]` is P(y|x), `P_tilde[x, y]` and `P_tilde[x]` are the empirical distribution and its
marginal, `f[i, x, y]` is a feature, `lam[i]` its multiplier and `mu[x]` that of a row.
"""

import sympy

X = sympy.Symbol("|X|", integer=True, positive=True)
Y = sympy.Symbol("|Y|", integer=True, positive=True)
n = sympy.Symbol("n", integer=True, positive=True)
x, y, z, i, j, k = sympy.symbols("x y z i j k", integer=True)

_RANGES = {x: X, y: Y, z: Y, i: n, j: n, k: n}
P = sympy.IndexedBase("P", positive=True)
P_tilde = sympy.IndexedBase(r"\tilde{P}", nonnegative=True)
f = sympy.IndexedBase("f", real=True)
lam = sympy.IndexedBase("lambda", real=True)
mu = sympy.IndexedBase("mu", real=True)

# How an entry is printed, by its array and its number of indices.
TEMPLATES = {
    (P, 2): "P(#2|#1)",
    (P_tilde, 1): r"\tilde{P}(#1)",
    (P_tilde, 2): r"\tilde{P}(#1,#2)",
    (f, 3): "f_{#1}(#2,#3)",
    (mu, 1): r"\mu(#1)",
}


def total(body: sympy.Expr, *indices: sympy.Symbol) -> sympy.Expr:
    """The sum over inputs `x`, outcomes `y` or `z`, and features `i`, `j` or `k`."""
    return sympy.Sum(body, *((index, 1, _RANGES[index]) for index in reversed(indices)))


def partial(body: sympy.Expr, *entries: sympy.Expr) -> sympy.Expr:
    """A derivative that is left for the prover to carry out, as SymPy gets these wrong."""
    return sympy.Derivative(body, *entries, evaluate=False)


normalised = sympy.Eq(total(P[x, y], y), 1)
empirical = sympy.And(
    sympy.Eq(total(P_tilde[x, y], x, y), 1),
    sympy.Eq(P_tilde[x], total(P_tilde[x, y], y)),
    P_tilde[x] > 0,
)
