"""Classification data for benchmarks.solve. Each workload returns (X, y, C)."""

import numpy as np
from scipy import sparse
from sklearn import datasets
from sklearn.feature_extraction import DictVectorizer


def labelled(X, classes, strength, rng):
    """Labels drawn from a softmax model whose scores have about that standard deviation."""
    scale = 1 if sparse.issparse(X) else X.std(axis=0)[:, None] + 1e-12
    scores = X @ (rng.normal(size=(X.shape[1], classes)) / scale)
    scores = (scores - scores.mean(axis=0)) * (strength / scores.std(axis=0))
    return (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)


def gaussian(rows, width, classes, *, correlation=0.0, scales=0, strength=1.5, C=1.0, seed=0):
    """Neighbouring columns are correlated, and their units differ by up to 10^scales."""
    rng = np.random.default_rng(seed)
    lags = np.abs(np.subtract.outer(np.arange(width), np.arange(width)))
    X = rng.normal(size=(rows, width)) @ np.linalg.cholesky(correlation**lags).T
    X *= 10 ** rng.uniform(-scales / 2, scales / 2, width)
    return X, labelled(X, classes, strength, rng), C


def repeated(rows, contexts, width, classes, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 5, (contexts, width)).astype(float)[rng.integers(contexts, size=rows)]
    return X, labelled(X, classes, 1.5, rng), 1.0


def words(rows, vocabulary, length, classes, *, unit=False, C=1.0, seed=0):
    """Bags of words under Zipf's law, as counts or scaled to unit length."""
    rng = np.random.default_rng(seed)
    law = 1 / np.arange(1, vocabulary + 1)
    drawn = rng.choice(vocabulary, rows * length, p=law / law.sum()).astype(np.int32)
    places = np.repeat(np.arange(rows, dtype=np.int32), length), drawn
    X = sparse.csr_array((np.ones(rows * length), places), (rows, vocabulary))
    if unit:
        X = sparse.csr_array(sparse.diags_array((X**2).sum(axis=1) ** -0.5) @ X)
    return X, labelled(X, classes, 2.5, rng), C


def survey(rows, levels, classes, seed=0):
    """Dense indicators of every level of some questions, with an age and a skewed income."""
    rng = np.random.default_rng(seed)
    answers = [np.eye(k)[rng.choice(k, rows, p=rng.dirichlet(np.ones(k)))] for k in levels]
    X = np.column_stack([*answers, rng.integers(18, 90, rows), rng.lognormal(10, 1, rows)])
    return X, labelled(X, classes, 1.5, rng), 1.0


def anes96():
    from statsmodels.datasets import anes96

    data = anes96.load_pandas()
    return data.exog.to_numpy(), data.endog.to_numpy().astype(int), np.inf


def fair():
    from statsmodels.datasets import fair

    data = fair.load_pandas()
    return data.exog.to_numpy(), (data.endog.to_numpy() > 0).astype(int), np.inf


def diabetes():
    X, progression = datasets.load_diabetes(return_X_y=True, scaled=False)
    return X, np.digitize(progression, np.quantile(progression, [0.25, 0.5, 0.75])), 1.0


def insurance():
    from statsmodels.datasets import randhie

    data = randhie.load_pandas()
    return data.exog.to_numpy(), (data.endog.to_numpy() > 0).astype(int), np.inf


def attachments(corpora):
    """Ratnaparkhi, Reynar and Roukos's prepositional phrases, as (features, label) pairs."""
    lines = map(str.split, (corpora / "pp-attachment.txt").read_text("utf-8").splitlines())
    slots = ("verb", "noun", "preposition", "object")
    return [(dict(zip(slots, line[1:5], strict=True)), line[5]) for line in lines]


def tags(corpora):
    """The words of Universal Dependencies English-EWT in their sentences, with their tags."""
    pairs = []
    for sentence in (corpora / "english-ewt-tags.tsv").read_text("utf-8").strip().split("\n\n"):
        tokens = [line.split("\t") for line in sentence.splitlines()]
        lower = ["<s>", *(word.lower() for word, _ in tokens), "</s>"]
        for k, (word, tag) in enumerate(tokens, 1):
            features = {"word": lower[k], "before": lower[k - 1], "after": lower[k + 1]}
            features |= {f"last{n}": lower[k][-n:] for n in (1, 2, 3)}
            shape = str((word[0].isupper(), word.isalpha(), word.isdigit()))
            pairs.append((features | {"first": lower[k][0], "shape": shape}, tag))
    return pairs


def one_hot(pairs):
    X = sparse.csr_array(DictVectorizer().fit_transform(features for features, _ in pairs))
    X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return X, np.unique([label for _, label in pairs], return_inverse=True)[1], 1.0


def tuned(corpora):
    """Name, data and target lead of the workloads that the solver was tuned on."""
    yield "anes96, raw columns, no penalty", anes96, 3
    yield "digits, raw pixels", lambda: (*datasets.load_digits(return_X_y=True), 1.0), 6
    if corpora:
        yield "PP-attachment", lambda: one_hot(attachments(corpora)), 2
        yield "English-EWT tagging", lambda: one_hot(tags(corpora)), 3
    yield "100,000 x 50 x 5, correlated", lambda: gaussian(100_000, 50, 5, correlation=0.95), 8
    yield "100,000 x 50 x 5, uncorrelated", lambda: gaussian(100_000, 50, 5), 2
    yield "1,000,000 rows, 3,000 contexts", lambda: repeated(1_000_000, 3000, 10, 4), 30


def varied():
    """Other shapes, scales, sparsity and class counts. The solver was tuned on these too."""
    cancer = datasets.load_breast_cancer(return_X_y=True)
    yield "wine, raw columns", lambda: (*datasets.load_wine(return_X_y=True), 1.0), 2
    yield "breast cancer, raw columns, C=100", lambda: (*cancer, 100.0), 2
    yield "fair, no penalty", fair, 2
    yield "300,000 x 20 x 2", lambda: gaussian(300_000, 20, 2, correlation=0.5, seed=1), 2
    yield "20,000 x 30 x 25", lambda: gaussian(20_000, 30, 25, correlation=0.7, seed=2), 2
    yield "5,000 x 300 x 8", lambda: gaussian(5000, 300, 8, correlation=0.8, seed=3), 2
    yield "400 x 3,000 x 3", lambda: gaussian(400, 3000, 3, correlation=0.5, seed=4), 2
    yield "30,000 x 40 x 4, mixed units", lambda: gaussian(30_000, 40, 4, scales=6, seed=5), 2
    yield "10,000 x 100 x 3, nearly separable", lambda: gaussian(10_000, 100, 3, strength=20), 2
    yield "survey, 40,000 x 62 x 3", lambda: survey(40_000, (2, 3, 5, 8, 12, 30), 3), 2
    yield "word counts, 20,000 x 30,000 x 2", lambda: words(20_000, 30_000, 60, 2), 2
    yield "unit bags, 8,000 x 10,000 x 12", lambda: words(8000, 10_000, 30, 12, unit=True, C=10), 2


def untuned():
    """Written down before the solver was last tuned, and first run after."""
    yield "diabetes, raw columns, in quartiles", diabetes, 2
    yield "RAND insurance, any visit, no penalty", insurance, 2
    yield "3,000 x 120 x 2", lambda: gaussian(3000, 120, 2, correlation=0.6, scales=2, seed=11), 2
    yield "60,000 x 12 x 10", lambda: gaussian(60_000, 12, 10, correlation=0.4, seed=12), 2
    yield "1,000 x 1,500 x 6", lambda: gaussian(1000, 1500, 6, correlation=0.7, C=0.1, seed=13), 2
    yield "word counts, 40,000 x 5,000 x 5", lambda: words(40_000, 5000, 15, 5, seed=14), 2
