"""Read a result's tables and maps."""

import csv
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

# Columns that are text even where every cell looks like a number.
NAMES = set("block centre feature flag fold group id map output region target unseen".split())
CLASSES = {"observed", "predicted"}
# The program puts an apostrophe before text, but not a number, that a spreadsheet would run.
FORMULA = re.compile(r"'(?=\s*[=+\-@])(?!\s*[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*$)")


def read_table(path: Path, named_by: int = 0, classified: bool = False) -> pd.DataFrame:
    """Read the program's CSV. The first named_by columns are text, and become the index."""
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = ([_unquoted(cell) for cell in row] for row in csv.reader(file))
    # Only a classifier has probabilities. A class may be called 1, NA or true.
    classified = classified or any(name.startswith("p_") for name in header)
    text = NAMES | CLASSES if classified else NAMES
    columns = [
        _column([row[at] for row in rows], is_text=at < named_by or not named_by and name in text)
        for at, name in enumerate(header)
    ]
    frame = pd.DataFrame(dict(enumerate(columns[named_by:]))).set_axis(header[named_by:], axis=1)
    if named_by:
        names = pd.MultiIndex.from_arrays(columns[:named_by], names=header[:named_by])
        frame.index = names if named_by > 1 else names.get_level_values(0)
    return frame


def _unquoted(cell: str) -> str:
    return cell[1:] if FORMULA.match(cell) else cell


def _column(cells: list[str], is_text: bool) -> Any:
    if not is_text:
        if set(cells) - {""} and set(cells) <= {"true", "false", ""}:
            flags = [cell == "true" if cell else None for cell in cells]
            return pd.Series(flags, dtype="boolean" if "" in cells else bool)
        for convert in (int, lambda cell: float(cell or "nan")):
            try:
                return np.array([convert(cell) for cell in cells])
            except ValueError:
                continue
    return pd.Series([cell or None for cell in cells])


def read_map(path: Path) -> Any:
    """Read a file of maps whole, since it may be removed while they are in use."""
    if path.suffix == ".npy":
        return np.load(path)
    if path.suffix == ".csv":
        # The matrices of several maps lie one below the other, after a column that names them.
        with path.open(encoding="utf-8") as file:
            stacked = file.readline().startswith("map,")
        return read_table(path, named_by=1 + stacked).astype(float)
    import nibabel

    image: Any = nibabel.load(path, mmap=False)
    return type(image).from_bytes(image.to_bytes())
