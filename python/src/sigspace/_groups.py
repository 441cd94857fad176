"""Notice when scikit-learn's cross-validation and an estimator disagree about groups.

scikit-learn tells an estimator nothing of its caller, so only the stack can show that.
"""

import traceback
from collections.abc import Iterator
from typing import Any

import numpy as np

UNROUTED = (
    "scikit-learn gave the groups to its splitter alone, so this fit tunes on folds that cut them, "
    "and its summary_ is optimistic; call sklearn.set_config(enable_metadata_routing=True)"
)
CUT = (
    "scikit-learn's folds cut the groups, so its scores are optimistic; "
    "give it a splitter that keeps them whole, such as cv=GroupKFold()"
)


def warning(arrived: bool) -> str | None:
    """Return what is wrong, if anything, with a fit at which groups have or have not arrived."""
    test = None
    for variables in _callers():
        test = variables.get("test", test)  # the samples that a fold holds out
        for name, groups in [*(variables.get("params") or {}).items(), *variables.items()]:
            if name.rpartition("__")[2] == "groups" and groups is not None:
                if test is not None and _cuts(groups, test):
                    return CUT
                if not arrived:
                    return UNROUTED
                test = None  # a further caller numbers the samples in its own way
    return None


def _callers() -> Iterator[dict[str, Any]]:
    """Give the variables of each function of cross-validation that is running, innermost first."""
    for frame, _ in traceback.walk_stack(None):
        if frame.f_globals.get("__name__", "").startswith("sklearn.model_selection."):
            yield dict(frame.f_locals)


def _cuts(groups: Any, test: Any) -> bool:
    values = np.asarray(groups, dtype=object)
    return not set(values[test].flat).isdisjoint(np.delete(values, test).flat)
