"""The solver beside the fastest library, on one thread: python -m benchmarks.solve

A peer gets its best solver at the loosest tolerance that reaches 1e-8 of the objective, relatively.
Ours includes validation and the certificate: the estimator at its default 1e-10, or `solve` at a
proved 1e-8. Times are the least CPU time of interleaved runs. Memory is ours over the peer's:
the data plus the peak that tracemalloc sees during a fit, and in brackets that peak alone.
The Ising model needs the `bench` extra.
"""

import argparse
import time
import tracemalloc
import warnings
from functools import partial
from importlib.util import find_spec
from itertools import combinations, product
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from scipy import sparse
from scipy.special import logsumexp, softmax
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

import maxent_sym as ms
from benchmarks import workloads

TOLERANCES = [10 ** (-k / 2) for k in range(4, 25)]


def timed(job):
    start = time.process_time()
    result = job()
    return time.process_time() - start, result


def interleaved(*jobs):
    rounds = [[timed(job)[0] for job in jobs]]
    while len(rounds) < 30 and np.sum(rounds) < 1.5:
        rounds.append([timed(job)[0] for job in jobs])
    return np.min(rounds, axis=0)


def peak(job):
    tracemalloc.start()
    job()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return most


def fastest(solvers, error):
    """The quickest (name, job) that is accurate enough. A solver that falls behind is dropped."""
    best = np.inf, "none", None
    for name, run in solvers.items():
        remaining = TOLERANCES
        while remaining:
            seconds, result = timed(job := partial(run, remaining[0]))
            if (missed := error(result)) <= 1e-8:
                best = min(best, (seconds, name, job), key=lambda entry: entry[0])
            if missed <= 1e-8 or seconds > best[0]:
                break
            # The error falls as the tolerance squared, so far-off tolerances need no trial.
            remaining = remaining[max(1, int(np.log10(missed / 1e-8)) - 2) :]
    return best[1:]


def classification(X, y, C):
    def loss(model):
        own = model.predict_log_proba(X)[np.arange(len(y)), y]
        return -own.sum() + (model.coef_**2).sum() / (2 * C)

    def ours():
        return ms.MaxEntClassifier(C=C).fit(X, y)

    def theirs(solver, tol):
        return LogisticRegression(C=C, solver=solver, tol=tol, max_iter=2000).fit(X, y)

    model = ms.MaxEntClassifier(C=C, tol=0).fit(X, y)
    least, small = loss(model), model.coef_.size <= 1000 and not sparse.issparse(X)
    if abs(loss(ours()) / least - 1) > 1e-8:
        raise SystemExit("our own fit missed 1e-8")
    names = ["newton-cholesky"] * small + ["newton-cg", "lbfgs"]
    solvers = {name: partial(theirs, name) for name in names}
    stored = X.data.nbytes + X.indices.nbytes if sparse.issparse(X) else X.nbytes
    return ours, *fastest(solvers, lambda model: abs(loss(model) / least - 1)), stored + y.nbytes


def ising(spins=14):
    from scipy_maxentropy.maxentropy import Model

    states = np.array(list(product([-1.0, 1.0], repeat=spins)))
    pairs = [states[:, i] * states[:, j] for i, j in combinations(range(spins), 2)]
    features = np.column_stack([states, *pairs])
    couplings = np.random.default_rng(0).normal(0, 0.2, features.shape[1])
    targets = softmax(features @ couplings) @ features
    by_feature = np.ascontiguousarray(features.T)

    def ours():
        return ms.solve(ms.Problem.from_matrix(features, equals=targets), tolerance=1e-8)

    def theirs(algorithm, tol):
        model = Model()
        model.F, model.samplespace = by_feature, range(len(features))
        model.avegtol = model.maxgtol = model.tol = tol
        model.reset(len(targets))
        model.fit(targets, algorithm=algorithm)
        return model.params

    def error(weights):
        return abs((weights @ targets - logsumexp(features @ weights)) / best - 1)

    best = ours().certificate.dual
    solvers = {f"scipy-maxentropy {a}": partial(theirs, a) for a in ("BFGS", "CG")}
    return ours, *fastest(solvers, error), features.nbytes


def scaling(corpora):
    """IIS by the iteration. Ours includes stating the problem and settling its optimum."""
    from nltk.classify import MaxentClassifier

    pairs = workloads.attachments(corpora)

    def ours():
        return ms.solve(ms.Problem.from_samples(pairs, sigma=1), method="iis", max_iterations=100)

    def theirs(iterations):
        return MaxentClassifier.train(pairs, "iis", trace=0, max_iter=iterations)

    mine, solution = timed(ours)
    mine /= len(solution.trace) - 1
    peer = (timed(partial(theirs, 4))[0] - timed(partial(theirs, 2))[0]) / 2
    row("IIS on PP-attachment, an iteration", mine, peer, "NLTK", 20)


def compare(name, target, ours, solver, theirs, data):
    if theirs is None:
        print(f"| {name} | {timed(ours)[0] * 1000:.1f} ms | never reached 1e-8 | | | | |")
        return None
    mine, peer = interleaved(ours, theirs)
    return row(name, mine, peer, solver, target, (peak(ours), peak(theirs), data))


def compare_set(label, members):
    leads = [
        compare(f"{label}: {name}", target, *classification(*data()))
        for name, data, target in members
    ]
    mean = geometric_mean(filter(None, leads))
    print(f"| {label}: geometric mean | | | {mean:.1f}x | 3x | {verdict(mean >= 3)} | |")


def row(name, mine, peer, solver, target, memory=None):
    lead = f"{peer / mine:.1f}x | {target}x | {verdict(peer / mine >= target)}"
    used = ""
    if memory:
        ours, theirs, data = memory
        ratio = (ours + data) / (theirs + data)
        used = f"{ratio:.2f}x ({ours / theirs:.2f}x), {verdict(ratio <= 2)}"
    print(f"| {name} | {mine * 1000:.1f} ms | {peer * 1000:.1f} ms, {solver} | {lead} | {used} |")
    return peer / mine


def verdict(met):
    return "met" if met else "missed"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--corpora", type=Path, help="holds pp-attachment.txt and english-ewt-tags.tsv"
    )
    parser.add_argument("--set", choices=["tuned", "varied", "untuned"], help="default: all")
    options = parser.parse_args()
    print("| workload | ours | fastest peer | lead | target | | peak memory (at most 2x) |")
    print("|---|---|---|---|---|---|---|")
    if options.set in (None, "tuned"):
        for name, data, target in workloads.tuned(options.corpora):
            compare(f"tuned: {name}", target, *classification(*data()))
        if find_spec("scipy_maxentropy"):
            compare("tuned: 14-spin Ising model", 2, *ising())
        if options.corpora:
            scaling(options.corpora)
    if options.set in (None, "varied"):
        compare_set("tuned, varied", workloads.varied())
    if options.set in (None, "untuned"):
        compare_set("untuned", workloads.untuned())


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # the peers' complaints while their tolerances are searched
    with threadpool_limits(1):
        main()
