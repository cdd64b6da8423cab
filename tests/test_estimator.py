import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_iris, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import maxent_sym as ms
from tests.solving.tables import softmax_data


@parametrize_with_checks([ms.MaxEntClassifier()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize(
    "options",
    [
        {"C": 0.1},
        {"C": np.inf},
        {"fit_intercept": False},
        {"class_weight": "balanced"},
        {"class_weight": {}},
    ],
)
def test_it_fits_what_logistic_regression_fits(classes, form, options):
    X, y = softmax_data(300, 4, classes)
    X, y, weights = form(X), np.array(list("dcba"))[y], 1 + np.arange(300) % 3
    ours = ms.MaxEntClassifier(tol=0, **options).fit(X, y, weights)
    theirs = LogisticRegression(solver="newton-cg", tol=1e-10, **options).fit(X, y, weights)
    assert ours.coef_ == pytest.approx(theirs.coef_, abs=1e-7)
    assert ours.intercept_ == pytest.approx(theirs.intercept_, abs=1e-7)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-7)


def test_repeated_rows_count_as_weights():
    X, y = softmax_data(50, 3, 3)
    repeated = ms.MaxEntClassifier().fit(np.tile(X, (100, 1)), np.tile(y, 100))
    assert repeated.coef_ == pytest.approx(ms.MaxEntClassifier(C=100).fit(X, y).coef_)


def test_it_works_in_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), ms.MaxEntClassifier())
    search = GridSearchCV(pipeline, {"maxentclassifier__C": [1e-6, 1]}, cv=3)
    assert search.fit(*load_wine(return_X_y=True)).best_params_ == {"maxentclassifier__C": 1}
    assert search.best_score_ > 0.9


@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_separable_data_without_a_prior_is_explained(load):
    with pytest.raises(ValueError, match=r"separable.*finite C"):
        ms.MaxEntClassifier(C=np.inf).fit(*load(return_X_y=True))


@pytest.mark.parametrize("options", [{"C": 0}, {"C": "1"}, {"C": np.nan}, {"tol": -1}])
def test_bad_parameters_are_refused(options):
    with pytest.raises(ms.InputError, match=next(iter(options))):
        ms.MaxEntClassifier(**options).fit(*softmax_data(20, 2, 2))
