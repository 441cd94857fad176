"""Estimators for scikit-learn."""

# scikit-learn has no annotations.
# mypy: allow-subclassing-any

import warnings
from collections.abc import Mapping
from typing import Any, Self, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import (  # type: ignore[import-untyped]
    BaseEstimator,
    ClassifierMixin,
    RegressorMixin,
)
from sklearn.utils.multiclass import check_classification_targets  # type: ignore[import-untyped]
from sklearn.utils.validation import (  # type: ignore[import-untyped]
    check_consistent_length,
    check_is_fitted,
    check_X_y,
    validate_data,
)

from . import _commands, _groups, _labels
from ._inputs import Features, is_reordered
from ._program import Error

Matrix = ArrayLike | pd.DataFrame
NUMBERS = {"dtype": [np.float64, np.float32], "ensure_all_finite": "allow-nan"}
# Three samples are the fewest that leave two to tune on when one is held out.
TRAINING = {**NUMBERS, "ensure_min_samples": 3}


class Estimator(BaseEstimator):
    """What the regressor and the classifier share."""

    # With metadata routing, groups arrive without being asked for.
    __metadata_request__fit = {"groups": True}

    def __init__(
        self,
        model: str = "ridge",
        *,
        prep: str | None = None,
        decay: float | None = None,
        effective_parameters: float | None = None,
        hidden: int | None = None,
        components: int | None = None,
        l1_ratio: float | None = None,
        max_features: int | None = None,
        standardise: bool | None = None,
        folds: int | None = None,
        repeats: int | None = None,
        permutations: int | None = None,
        seed: int = 0,
        threads: int | None = None,
        memory: str | None = None,
        report: bool = False,
        options: Mapping[str, object] | None = None,
    ) -> None:
        self.model = model
        self.prep = prep
        self.decay = decay
        self.effective_parameters = effective_parameters
        self.hidden = hidden
        self.components = components
        self.l1_ratio = l1_ratio
        self.max_features = max_features
        self.standardise = standardise
        self.folds = folds
        self.repeats = repeats
        self.permutations = permutations
        self.seed = seed
        self.threads = threads
        self.memory = memory
        self.report = report
        self.options = options

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "result_")

    @property
    def weights_(self) -> NDArray[np.float64]:
        """The maps of weights × the prepared features. `summary_["maps"]` names the maps."""
        return self._map("weights")

    @property
    def pattern_(self) -> NDArray[np.float64]:
        """How each feature varies with the model's output, in the shape of `weights_`."""
        return self._map("pattern")

    def predict_table(self, X: Matrix) -> pd.DataFrame:
        """Return the predictions with their intervals or probabilities, and the alarm."""
        return self._table(X, alarm=True)

    def alarm(self, X: Matrix) -> NDArray[np.bool_]:
        """Say which samples are unlike the training ones, so that no prediction can be trusted."""
        table = self._table(X, alarm=True)
        if "novel" not in table:
            raise Error("the model has no alarm for these samples; give all of their features")
        novel = table["novel"].astype("boolean").fillna(True).to_numpy(dtype=bool)
        return novel[:: len(self._targets)]

    def _validate(self, X: Matrix, y: ArrayLike, groups: object, **checks: bool) -> tuple[Any, Any]:
        for name in ("result_", "summary_"):  # a failed fit must not leave the last one's
            self.__dict__.pop(name, None)
        _check_order(X, y=y, groups=groups)
        # Names that are numbers, such as wavelengths, count too, though not for scikit-learn.
        self._names = [str(name) for name in X.columns.tolist()] if _is_frame(X) else None
        validate_data(self, _header(X), y, skip_check_array=True)
        values, y = check_X_y(_unlabelled(X), y, estimator=self, **TRAINING, **checks)
        self.n_features_in_ = values.shape[1]
        if self._names is None and hasattr(self, "feature_names_in_"):
            self._names = list(self.feature_names_in_)
        return values, y

    def _data(self, values: NDArray[Any]) -> object:
        return values if self._names is None else Features(values, self._names)

    def _fit(self, X: Any, targets: dict[str, Any], groups: ArrayLike | None, task: str) -> None:
        sheet = pd.DataFrame(targets, index=pd.RangeIndex(1, len(X) + 1, name="id"))
        if groups is not None:
            check_consistent_length(X, groups)
            sheet["group"] = _labels.group_cells(groups)
        if warning := _groups.warning(arrived=groups is not None):
            warnings.warn(warning, stacklevel=3)
        parameters = {name: getattr(self, name) for name in Estimator().get_params()}
        del parameters["options"], parameters["report"]
        self._targets = list(targets)
        self.result_ = _commands.fit(
            self._data(X),
            samples=sheet,
            samples_in="rows",
            target=self._targets,
            task=task,
            group="none" if groups is None else "group",
            no_report=not self.report,
            quiet=True,
            **{name: value for name, value in parameters.items() if value is not None},
            **(self.options or {}),
        )
        self.summary_ = self.result_.summary

    def _table(self, X: Matrix, alarm: bool) -> pd.DataFrame:
        """Return a row for each sample and target, under X's index."""
        check_is_fitted(self)
        values = validate_data(self, X, reset=False, **NUMBERS)
        if _is_frame(X) and self._names not in (None, [str(name) for name in X.columns.tolist()]):
            raise ValueError("X must have the columns that it had in fit, in the same order")
        table = _commands.predict(
            self.result_,
            self._data(values),
            samples_in="rows",
            no_alarm=not alarm,
            no_report=True,
            quiet=True,
            threads=self.threads,
            memory=self.memory,
        ).predictions
        table = table.iloc[np.argsort(pd.factorize(table["id"])[0], kind="stable")]
        index = X.index if _is_frame(X) else pd.RangeIndex(len(values))
        return table.drop(columns="id").set_axis(index.repeat(len(self._targets)))

    def _predictions(self, X: Matrix) -> pd.DataFrame:
        table = self._table(X, alarm=False)
        if "flag" in table:
            flags = table["flag"].dropna()
            raise Error(
                f"sample {flags.index[0]} has no prediction: {flags.iloc[0]}; "
                "predict_table gives those of the others"
            )
        return table

    def _map(self, name: str) -> NDArray[np.float64]:
        check_is_fitted(self)
        if name not in self.result_.maps:
            raise AttributeError(f"the model has no {name}; see result_.maps")
        values = self.result_.maps[name]
        return np.asarray(values.T if _is_frame(values) else values)


def _check_order(X: Matrix, **others: object) -> None:
    """scikit-learn pairs rows by position, which their indexes must not contradict."""
    for name, other in others.items():
        if _is_frame(X) and isinstance(other, pd.Series | pd.DataFrame) and is_reordered(X, other):
            raise ValueError(
                f"the index of {name} is in another order than that of X; "
                f"give {name}.loc[X.index] or, to pair them by position, {name}.to_numpy()"
            )


def _header(X: Matrix) -> Matrix:
    """Give scikit-learn the names as objects: it reads pandas' own strings slowly, one by one."""
    return X.iloc[:1].set_axis(X.columns.astype(object), axis=1) if _is_frame(X) else X


def _unlabelled(X: Matrix) -> Any:
    """Spare scikit-learn its look at each column, which takes as long as the fit."""
    plain = _is_frame(X) and set(X.dtypes) <= {np.dtype("float64"), np.dtype("float32")}
    return np.asarray(X) if plain else X


def _is_frame(value: object) -> TypeGuard[pd.DataFrame]:
    return isinstance(value, pd.DataFrame)


class Regressor(RegressorMixin, Estimator):
    """Learn one continuous target or several, and validate the model while fitting it.

    The parameters are the flags of `sigspace fit`, and what is None is tuned or has the
    program's default. `options` takes any further flag, and `report` makes the report.

    Attributes:
        summary_: What was fitted, with the held-out scores under "cv".
        result_: The whole result, with its tables, maps and report.
    """

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def fit(self, X: Matrix, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit and validate. Samples of one group, such as a subject, are held out together."""
        values, numbers = self._validate(X, y, groups, multi_output=True, y_numeric=True)
        numbers = np.asarray(numbers, dtype=float)
        self._target_shape = numbers.shape[1:]
        names = [f"y{k}" for k in range(numbers.shape[1])] if self._target_shape else ["y"]
        columns = numbers.reshape(len(numbers), -1).T
        self._fit(values, dict(zip(names, columns, strict=True)), groups, "regress")
        return self

    def predict(self, X: Matrix) -> NDArray[np.float64]:
        """Return the predicted values. This does not run the `alarm`."""
        predicted = self._predictions(X)["predicted"].to_numpy(dtype=float, copy=True)
        return predicted.reshape(-1, *self._target_shape)


class Classifier(ClassifierMixin, Estimator):
    """Learn classes, and validate the model while fitting it.

    The parameters and attributes are those of `Regressor`, and `classes_`.
    """

    def fit(self, X: Matrix, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit and validate. Samples of one group, such as a subject, are held out together."""
        values, labels = self._validate(X, y, groups)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        self._cells = _labels.cells(self.classes_)
        self._fit(values, {"y": [self._cells[code] for code in codes]}, groups, "classify")
        texts = dict(zip(self._cells, map(str, self.classes_), strict=True))
        self.summary_ = _labels.restored(self.summary_, texts)
        return self

    def predict(self, X: Matrix) -> NDArray[Any]:
        """Return the classes. If they differed in size, these need not be the most probable."""
        codes = pd.Index(self._predictions(X)["predicted"]).map(self._cells.index)
        return np.asarray(self.classes_[codes])

    def predict_proba(self, X: Matrix) -> NDArray[np.float64]:
        """Return calibrated probabilities, with a column for each of `classes_`."""
        table = self._predictions(X)
        return table[[f"p_{cell}" for cell in self._cells]].to_numpy(dtype=float, copy=True)

    def predict_table(self, X: Matrix) -> pd.DataFrame:
        """Return the predicted classes with their probabilities, and the alarm."""
        table = super().predict_table(X)
        labels = dict(zip(self._cells, self.classes_, strict=True))
        table["predicted"] = table["predicted"].map(labels)
        return table.rename(columns={f"p_{cell}": f"p_{label}" for cell, label in labels.items()})
