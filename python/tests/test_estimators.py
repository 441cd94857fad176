import pickle
import subprocess
import sys
import warnings

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, GroupKFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

import sigspace
from sigspace import Classifier, Regressor


@parametrize_with_checks([kind(folds=3, permutations=0) for kind in (Regressor, Classifier)])
def test_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


def test_the_names_of_columns_are_checked():
    check_dataframe_column_names_consistency("Regressor", Regressor(folds=3, permutations=0))


@pytest.mark.parametrize("targets", [["dose"], ["dose", "other"]])
def test_ridge_equals_that_of_scikit_learn(X, sheet, targets):
    y = sheet.assign(other=X[:, 0] + 5)[targets].squeeze()
    ours, theirs = Regressor(decay=2).fit(X[:20], y[:20]), Ridge(alpha=2).fit(X[:20], y[:20])
    np.testing.assert_allclose(ours.predict(X[20:]), theirs.predict(X[20:]), atol=1e-6)
    np.testing.assert_allclose(ours.weights_, np.atleast_2d(theirs.coef_), atol=1e-6)
    assert ours.alarm(np.vstack([X[:2], X[:1] + 50])).tolist() == [False, False, True]


@pytest.mark.parametrize(
    "labels",
    [
        ["NA", "", " a", "a"],
        ["A", "a", "=1+1"],
        ["01", "1", "1.0"],
        ["s10", "s2"],
        ['a,"b"\n', "é", "e\u0301"],
        ["true", "false"],
        [-1, 1],
        [2, 10],
        [1.0, 2.0],
        [True, False],
    ],
    ids=repr,
)
def test_labels_come_back_exactly(X, labels):
    codes = np.arange(24) % len(labels)
    X, y = X + 3 * np.eye(60)[codes], np.array(labels)[codes]
    ours = Classifier("logistic", decay=1, folds=2).fit(X, y)
    theirs = LogisticRegression().fit(X, y)
    np.testing.assert_array_equal(ours.predict(X), y, strict=True)
    np.testing.assert_array_equal(ours.classes_[ours.predict_proba(X).argmax(axis=1)], y)
    np.testing.assert_allclose(ours.weights_, theirs.coef_, atol=0.02)
    assert ours.summary_["classes"] == [str(label) for label in theirs.classes_]
    assert ours.predict_table(X).predicted.tolist() == y.tolist()


def test_every_column_is_a_feature_under_its_own_name(X, sheet):
    names = ["y", "group", "id", "NA", " a", "a", "A", "007", "7", "=1+1", "a,b", "mean", "é\n"]
    frame = pd.DataFrame(X[:, : len(names)], columns=names)
    fitted = Regressor(decay=1).fit(frame, sheet.dose, groups=sheet.subject)
    assert list(fitted.feature_names_in_) == list(fitted.result_.maps["weights"].index) == names
    expected = Ridge().fit(frame, sheet.dose)
    np.testing.assert_allclose(fitted.weights_[0], expected.coef_, atol=1e-6)
    np.testing.assert_allclose(fitted.predict(frame), expected.predict(frame), atol=1e-6)


def test_a_range_goes_by_wavelengths(X, sheet):
    spectra = pd.DataFrame(X, columns=range(900, 1020, 2))
    fitted = Regressor(prep="range=910:920").fit(spectra, sheet.dose)
    assert fitted.weights_.shape == (1, 6)
    with pytest.raises(ValueError, match="same order"):
        fitted.predict(spectra.iloc[:, ::-1])


def test_groups_stay_whole_and_apart(X, sheet):
    groups = np.repeat(["a", "A", "NA", "07", "7", ""], 4)
    fitted = Regressor().fit(X, sheet.dose, groups=groups)
    assert fitted.summary_["groups"] == fitted.summary_["folds"] == 6
    assert set(fitted.result_.predictions.groupby(groups).fold.nunique()) == {1}
    with pytest.raises(ValueError, match="missing"):
        fitted.fit(X, sheet.dose, groups=[None, *groups[1:]])
    with pytest.raises(TypeError, match="group"):
        Regressor(options={"group": "none"}).fit(X, sheet.dose, groups=groups)


def test_groups_reach_the_fit(X, sheet):
    folds, groups = GroupKFold(2), {"groups": sheet.subject}
    search = GridSearchCV(Regressor(), {"decay": [1e6, 1]}, cv=folds)
    pipeline = make_pipeline(StandardScaler(), Classifier())
    with sklearn.config_context(enable_metadata_routing=True):
        search.fit(X, sheet.dose, **groups)
        done = cross_validate(
            pipeline, X, sheet.state, cv=folds, params=groups, return_estimator=True
        )
    assert [fitted[-1].summary_["groups"] for fitted in done["estimator"]] == [3, 3]
    assert search.best_params_ == {"decay": 1}
    assert search.best_estimator_.summary_["groups"] == 6


def test_groups_that_do_not_arrive_get_a_warning(X, sheet):
    folds, groups = GroupKFold(2), {"groups": sheet.subject}
    with pytest.warns(UserWarning, match="splitter alone"):
        cross_validate(Regressor(), X, sheet.dose, cv=folds, **groups)
    with pytest.warns(UserWarning, match="splitter alone"):
        GridSearchCV(Regressor(), {"decay": [1]}, cv=folds).fit(X, sheet.dose, **groups)
    with warnings.catch_warnings(action="error"):
        cross_validate(Regressor(), X, sheet.dose, cv=folds, params=groups, **groups)
        cross_validate(Regressor(), X, sheet.dose, cv=2)


def test_folds_that_cut_groups_get_a_warning(X, sheet):
    quick, groups = Regressor(permutations=0), {"groups": np.arange(24) % 6}
    with sklearn.config_context(enable_metadata_routing=True):
        # The estimator takes the groups, so scikit-learn does not object that KFold ignores them.
        with pytest.warns(UserWarning, match="folds cut the groups"):
            cross_validate(quick, X, sheet.dose, cv=2, params=groups)
        with pytest.warns(UserWarning, match="folds cut the groups"):
            GridSearchCV(quick, {"decay": [1]}, cv=2).fit(X, sheet.dose, **groups)
        search = GridSearchCV(quick, {"decay": [1]}, cv=GroupKFold(3))
        with warnings.catch_warnings(record=True, action="always") as caught:
            cross_validate(search, X, sheet.dose, cv=GroupKFold(2), params=groups)
    assert not [warning for warning in caught if "scikit-learn" in str(warning.message)]


def test_an_index_in_another_order_is_refused(frame, sheet):
    described = sheet.set_index("id")
    for X, y, groups, name in [
        (frame, described.dose[::-1], None, "y"),
        (frame[:20], described.dose[4:], None, "y"),
        (frame, described.dose, described.subject[::-1], "groups"),
        (frame.reset_index(drop=True), sheet.dose.sort_values(), None, "y"),
    ]:
        with pytest.raises(ValueError, match=f"the index of {name} is in another order"):
            Regressor().fit(X, y, groups)
    # As after train_test_split, and a transformer that drops the index.
    fitted = Regressor().fit(frame[4:].reset_index(drop=True), sheet.dose[4:])
    assert fitted.summary_["cv"]["r2"] > 0.9


def test_a_pickle_works_in_another_process(X, sheet, temporary):
    fitted = Regressor("kernel").fit(X, sheet.dose)
    expected, saved = fitted.predict_table(X + 0.1), pickle.dumps((fitted, X + 0.1))
    del fitted
    assert not list(temporary.iterdir())
    script = (
        "import pickle, sys; fitted, X = pickle.load(sys.stdin.buffer);"
        "pickle.dump(fitted.predict_table(X), sys.stdout.buffer)"
    )
    found = subprocess.check_output([sys.executable, "-c", script], input=saved)
    pd.testing.assert_frame_equal(pickle.loads(found), expected)


def test_a_sample_with_too_many_gaps_gets_no_class(X, sheet):
    fitted = Classifier().fit(X, sheet.state)
    X[1, :50] = np.nan
    with pytest.raises(sigspace.Error, match="sample 1 has no prediction"):
        fitted.predict(X)
    assert fitted.predict_table(X).predicted.isna().tolist() == [k == 1 for k in range(24)]
    assert fitted.alarm(X)[1]
