"""Turn a call's values into the program's arguments."""

import csv
import io
import numbers
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

# These flags are given once for each item. Any other takes its items between commas.
REPEATED = {"atlas", "block", "mesh", "sbatch", "where"}
# These name columns, where a user of scikit-learn is apt to give their values.
COLUMNS = {"by", "confound", "folds", "group", "target"}


def is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def items(value: object) -> list[Any]:
    """Return the items of a collection. Anything else, such as a matrix or a frame, is one."""
    if value is None:
        return []
    if isinstance(value, Iterable) and not is_path(value):
        shape = getattr(value, "shape", None)
        kind = getattr(getattr(value, "dtype", None), "kind", "")
        if not hasattr(value, "to_filename") and (
            shape is None or len(shape) == 1 and kind in ("O", "U", "T")
        ):
            return list(value)
    return [value]


def _is_word(value: object) -> bool:
    return isinstance(value, str | numbers.Number)


class Arguments:
    """Words for the program. What is in memory goes to files in a folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def word(self, value: object) -> str:
        if isinstance(value, str | os.PathLike):
            return os.fsdecode(value)
        if isinstance(value, numbers.Number):
            return str(value)
        from . import _inputs

        return str(_inputs.write(value, self.folder))

    def flags(self, options: Mapping[str, object]) -> list[str]:
        """Join each value to its flag, so that one that starts with a dash stays a value."""
        return [
            f"--{name.replace('_', '-')}={word}"
            for name, value in options.items()
            for word in self._values(name, value)
        ]

    def _values(self, name: str, value: object) -> list[str]:
        if type(value).__name__ in ("bool", "bool_"):  # Python's or NumPy's
            return [str(value).lower()]
        if name == "block" and isinstance(value, Mapping):
            return [f"{key}={word}" for key in value for word in self._values(name, value[key])]
        if isinstance(value, Mapping):
            raise TypeError(f"{name} takes no dictionary; write it as for the command line")
        listed = items(value)
        if name in COLUMNS and (hasattr(value, "iloc") or not all(map(_is_word, listed))):
            raise TypeError(
                f"{name} cannot be this {type(value).__name__}; "
                "put each sample's value in a column of samples, and give its name"
            )
        words = [self.word(item) for item in listed]
        if name in REPEATED or not listed or listed[0] is value:
            return words
        line = io.StringIO()
        csv.writer(line).writerow(words)
        return [line.getvalue().removesuffix("\r\n")]
