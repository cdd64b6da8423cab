"""`MaxEntClassifier`: the solver behind scikit-learn's interface."""

import warnings
from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax

from maxent_sym.errors import InputError
from maxent_sym.problem.arrays import Arrays, Factored, Floats, count_table, distinct_rows, row_keys
from maxent_sym.problem.rows import Column
from maxent_sym.solving.certificate import certify
from maxent_sym.solving.names import Status
from maxent_sym.solving.optimum import LOOSENESS, settle

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.utils import assert_all_finite, check_array
    from sklearn.utils.class_weight import compute_sample_weight
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "MaxEntClassifier needs the sklearn extra: pip install scikit-learn "
        '(in a clone: pip install ".[sklearn]")',
        name=error.name,
    ) from error

_SEPARABLE = (
    "With C=inf there is no finite optimum: the data is separable, so the likelihood keeps rising "
    "as the weights grow and {count} probabilities tend to 0. Choose a finite C, or call "
    "maxent_sym.solve(Problem.from_arrays(X, y)) for the limiting distribution."
)
_UNSETTLED = (
    "The fit could not be shown to be a finite optimum (largest residual {residual:.1e}). "
    "The data may be separable, or the columns nearly dependent: choose a smaller C."
)


class MaxEntClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Multinomial logistic regression, with the objective and attributes of `LogisticRegression`.

    `C` is the variance of the Gaussian prior on each coefficient, and `inf` is no prior. The
    intercepts are never penalised. The fit ends when Newton's method expects to gain less
    than `tol` of the objective (0 is full precision), and leaves a `certificate_`.
    """

    classes_: Any
    coef_: Floats
    intercept_: Floats

    def __init__(
        self,
        C: float = 1.0,
        *,
        fit_intercept: bool = True,
        class_weight: Any = None,
        tol: float = 1e-10,
    ) -> None:
        self.C = C
        self.fit_intercept = fit_intercept
        self.class_weight = class_weight
        self.tol = tol

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        if not (isinstance(self.C, Real) and self.C > 0):
            raise InputError(f"C is {self.C!r}, but it must be a positive number or inf")
        if not (isinstance(self.tol, Real) and 0 <= self.tol < 1):
            raise InputError(f"tol is {self.tol!r}, but it must be at least 0 and below 1")
        if _is_ready(X, y) and not hasattr(self, "feature_names_in_"):
            self.n_features_in_ = X.shape[1]
        else:
            X, y = validate_data(
                self, X, y, accept_sparse="csr", dtype=np.float64, ensure_all_finite=False
            )
        classes, arrays = self._stated(X, y, self._weights(y, sample_weight))
        with np.errstate(all="ignore"):
            optimum = settle(arrays, tolerance=self.tol, proved=LOOSENESS * self.tol)
            certificate = certify(arrays, optimum.fit, optimum, LOOSENESS * self.tol)
        if optimum.support is not None:
            raise InputError(_SEPARABLE.format(count=(~optimum.support).sum()))
        if optimum.status is not Status.OPTIMAL or not certificate.holds:
            message = _UNSETTLED.format(residual=certificate.residual)
            if np.isinf(self.C):
                raise InputError(message)
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        weights = optimum.fit.multipliers.reshape(len(classes), -1)
        if len(classes) == 2:
            weights = weights[1:] - weights[:1]
        self.classes_, self.coef_ = classes, weights[:, int(self.fit_intercept) :]
        self.intercept_ = weights[:, 0] if self.fit_intercept else np.zeros(len(weights))
        self.n_iter_, self.certificate_ = np.array([len(optimum.fit.trace) - 1]), certificate
        return self

    def decision_function(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        scores: Floats = X @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> Any:
        likeliest = self._scores(X).argmax(axis=1)
        return self.classes_[likeliest]

    def predict_proba(self, X: Any) -> Floats:
        return np.asarray(softmax(self._scores(X), axis=1))

    def predict_log_proba(self, X: Any) -> Floats:
        return np.asarray(log_softmax(self._scores(X), axis=1))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _scores(self, X: Any) -> Floats:
        scores = self.decision_function(X)
        return scores if scores.ndim == 2 else np.column_stack([np.zeros(len(scores)), scores])

    def _weights(self, y: Any, sample_weight: Any) -> Floats | None:
        if sample_weight is None:
            return compute_sample_weight(self.class_weight, y) if self.class_weight else None
        weights: Floats = check_array(
            sample_weight, ensure_2d=False, dtype=np.float64, input_name="sample_weight"
        )
        if weights.shape != y.shape or (weights < 0).any() or not weights.any():
            raise InputError(
                f"sample_weight must be {len(y)} weights, none negative and not all zero"
            )
        if self.class_weight == "balanced":
            codes = Column.of(y).codes
            totals = np.bincount(codes, weights)
            return np.asarray(
                weights
                * (totals.sum() / np.count_nonzero(totals) / np.where(totals > 0, totals, 1))[codes]
            )
        return weights * compute_sample_weight(self.class_weight, y)  # type: ignore[no-any-return]

    def _stated(self, X: Any, y: Any, weights: Floats | None) -> tuple[Any, Arrays]:
        """The classes, and the problem with equal rows merged."""
        X = X if isinstance(X, np.ndarray) else sparse.csr_array(X)
        if weights is not None and not weights.all():
            X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        labels = Column.of(y)
        if y.dtype.kind not in "biu":
            check_classification_targets(y)
        classes, ranks = np.unique(np.array(labels.levels, y.dtype), return_inverse=True)
        if len(classes) < 2:
            raise InputError(f"the data has only one class, {classes[0]}; it needs at least two")
        group = np.arange(len(y))
        if _repeats(X):
            first, group = distinct_rows(X)
            X = X[first]
        features = Factored(X, np.eye(len(classes)), bool(self.fit_intercept))
        if not np.isfinite(features.reach).all():
            assert_all_finite(X, input_name="X", estimator_name=type(self).__name__)
        # Two classes share one vector of coefficients: the difference of their two.
        sigma = np.full((len(classes), features.width), np.sqrt(self.C / (1 + (len(classes) == 2))))
        sigma[:, : int(self.fit_intercept)] = np.inf
        counts = count_table(group, ranks[labels.codes], len(classes), weights)
        return classes, Arrays.of(features, counts=counts, sigma=sigma.ravel())


def _is_ready(X: Any, y: Any) -> bool:
    """Whether these are plain arrays that scikit-learn's slow checks would pass unchanged."""
    if type(X) is not np.ndarray or type(y) is not np.ndarray or y.dtype.kind not in "biu":
        return False
    return X.ndim == 2 and X.size > 0 and X.dtype == np.float64 and y.shape == X.shape[:1]


def _repeats(X: Any) -> bool:
    """Whether a sample of the rows suggests enough equal ones to be worth merging."""
    if X.shape[0] < 2000:
        return False
    stride = 1 + X.shape[0] // 5000
    keys = np.sort(row_keys(X[::stride]))
    return bool(np.isfinite(keys).all() and (keys[1:] == keys[:-1]).mean() * stride > 0.4)
