"""The written-out derivation against plain SymPy: `python -m benchmarks.derive`.

Every run is a fresh process, as SymPy's cache would favour whoever came second. Times are CPU
times; those of a whole process are the least of interleaved rounds.
"""

import json
import resource
import sys
import time

import numpy as np

from benchmarks.processes import as_installed, run
from maxent_sym.problem.problem import Problem

IMPORTS = ("-c", "import sympy, scipy.optimize")
TEXTBOOK = ("berger", "brandeis-die", "kangaroo", "two-contexts")


def random_problem(contexts):
    """10 outcomes and 50 features, with 30% of the values not zero."""
    rng = np.random.default_rng(0)
    shape = (50, contexts, 10)
    features = rng.integers(1, 6, shape) * (rng.random(shape) < 0.3)
    return Problem.from_counts(rng.integers(1, 20, shape[1:]), list(features))


def plain(problem):
    """Ψ typed in by hand, then `diff` and `lambdify(cse=True)`."""
    import sympy

    table = problem.exact
    lam = sympy.symbols(f"l:{len(table.features)}", real=True)
    pairs = list(zip(lam, table.features, strict=True))

    def partition(x):
        cells = [(x, y) for y in range(len(problem.outcomes))]
        scores = (sympy.Add(*(k * f[cell] for k, f in pairs if cell in f)) for cell in cells)
        return sympy.Add(*map(sympy.exp, scores))

    psi = sympy.Add(*(k * target for k, target in zip(lam, table.lower, strict=True)))
    psi -= sympy.Add(*(w * sympy.log(partition(x)) for x, w in enumerate(table.weights)))
    gradient = [sympy.diff(psi, k) for k in lam]
    return sympy.lambdify([lam], psi, cse=True), sympy.lambdify([lam], gradient, cse=True)


def ours(problem):
    from maxent_sym.deriving.derivation import derive

    return derive(problem).lambdify()


def whole(problem):
    """Every step with its verdict, the solution with its certificate, and the LaTeX."""
    from maxent_sym.deriving.derivation import derive

    derivation = derive(problem)
    if not (derivation.holds and derivation.solve().status == "optimal" and derivation.latex()):
        raise SystemExit("the derivation failed")
    return derivation.lambdify()


def work(job, contexts):
    import maxent_sym.deriving.derivation  # noqa: F401  (imports are not what is being timed)

    problem = random_problem(int(contexts))
    start = time.process_time()
    psi, gradient = {"plain": plain, "ours": ours, "whole": whole}[job](problem)
    seconds = time.process_time() - start
    point = np.linspace(-0.1, 0.1, 50)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    values = [float(psi(point)), *map(float, gradient(point))]
    print(json.dumps({"seconds": seconds, "megabytes": megabytes, "values": values}))


def measured(job, contexts):
    return json.loads(run("-m", "benchmarks.derive", job, str(contexts)).output)


def row(what, mine, peer, figure, target, met):
    print(f"| {what} | {mine} | {peer} | {figure} | {target} | {'met' if met else 'missed'} |")


def main():
    print("| what | ours | against | figure | target | |\n|---|---|---|---|---|---|")
    for name in TEXTBOOK:
        commands = (("-m", "maxent_sym", "derive", name), IMPORTS)
        mine, peer = np.min([[run(*c).seconds for c in commands] for _ in range(4)], axis=0)
        peers = f"{peer:.2f} s to import sympy and scipy.optimize"
        ratio = mine / peer
        row(f"`derive {name}`", f"{mine:.2f} s", peers, f"{ratio:.2f}x", "≤ 1.5x", ratio <= 1.5)

    sparse, literal = measured("ours", 30), measured("plain", 30)
    np.testing.assert_allclose(sparse["values"], literal["values"], atol=1e-12)
    mine, peer = sparse["seconds"], literal["seconds"]
    peers, lead = f"{peer:.2f} s for diff and lambdify(cse=True)", peer / mine
    what = "Ψ and gradient, 30 x 10 x 50"
    row(what, f"{mine:.2f} s", peers, f"{lead:.1f}x faster", "≥ 2x", lead >= 2)

    small, large = measured("whole", 30), measured("whole", 300)
    size = small["megabytes"]
    what = "whole derivation, 30 x 10 x 50"
    row(what, f"{small['seconds']:.1f} s", "", f"{size:.0f} MB", "≤ 500 MB", size <= 500)
    growth = large["seconds"] / small["seconds"]
    mine = f"{large['seconds']:.1f} s, {large['megabytes']:.0f} MB"
    row("ten times the cells", mine, "the row above", f"{growth:.1f}x", "≤ 15x", growth <= 15)


if __name__ == "__main__":
    if sys.argv[1:]:
        work(*sys.argv[1:])
    else:
        with as_installed():
            main()
