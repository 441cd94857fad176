"""Learn from few, very wide samples: brain scans, spectra, gene expression.

Each function runs the command of its name, and `Regressor` and `Classifier` are
estimators for scikit-learn. All computing is done by the program sigspace.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._commands import (
    add,
    compare,
    demo,
    evaluate,
    export,
    fit,
    inspect,
    pca,
    predict,
    regions,
    searchlight,
    subspace,
)
from ._program import Error, program
from ._result import Result, load

if TYPE_CHECKING:
    from ._estimators import Classifier, Regressor
else:

    def __getattr__(name: str) -> object:
        # scikit-learn takes longer to import than most fits take to run.
        if name in ("Classifier", "Regressor"):
            return getattr(import_module("._estimators", __name__), name)
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Classifier",
    "Error",
    "Regressor",
    "Result",
    "add",
    "compare",
    "demo",
    "evaluate",
    "export",
    "fit",
    "inspect",
    "load",
    "pca",
    "predict",
    "program",
    "regions",
    "searchlight",
    "subspace",
]
