"""Pair samples in memory with the rows of their sheet."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from . import _inputs
from ._arguments import is_path, items

FILE_COLUMN = "temporary file"


def write(data: Any, options: dict[str, Any], folder: Path, first_id: int) -> list[str]:
    """Return the data's files, and set the options that tie them to the sheet.

    Samples that nothing names are numbered from first_id, and not called after temporary files.
    """
    if isinstance(data, pd.Series) and data.dtype.kind in "biuf":  # a row of a frame
        data = data.to_frame().T
    sheet, parts = options.get("samples"), items(data)
    if isinstance(sheet, pd.Series | Mapping):
        sheet = options["samples"] = pd.DataFrame(sheet)
    if isinstance(blocks := options.get("block"), Mapping):
        for block in blocks.values():
            _check_order(block, sheet)
        options["block"] = {
            name: _inputs.write_data(block, folder) if isinstance(block, pd.DataFrame) else block
            for name, block in blocks.items()
        }
    if all(map(is_path, parts)):
        if not (parts or blocks or options.get("files")) and isinstance(sheet, pd.DataFrame):
            _find_from_working_folder(sheet, options)
        return [os.fsdecode(part) for part in parts]
    if parts[0] is not data and not hasattr(parts[0], "to_filename"):
        if not isinstance(parts[0], pd.DataFrame):  # rows, or matrices
            parts = [data := np.asarray(parts)]
        elif len(parts) > 1 and not all(map(_inputs.is_matrix, parts)):
            raise TypeError("join the frames into one with pandas.concat")
    files = [str(_inputs.write_data(part, folder)) for part in parts]
    if len(parts) > 1:
        sheet = _numbered(_read(sheet, len(parts)), options, first_id)
        _check_files(parts, sheet)
        options["samples"] = sheet.assign(**{FILE_COLUMN: files})
        options["files"] = f"{{{FILE_COLUMN}}}"
        return []
    _check_order(data, sheet)
    if sheet is None and (count := _count(parts[0], options)):
        sheet = pd.DataFrame(index=range(count))
    if isinstance(sheet, pd.DataFrame) and not isinstance(parts[0], pd.DataFrame):
        options["samples"] = _numbered(sheet, options, first_id)
    return files


def _find_from_working_folder(sheet: pd.DataFrame, options: dict[str, Any]) -> None:
    """The files that a sheet names lie beside it, and a frame lies nowhere."""
    column = options.get("id") or sheet.index.name
    if column is None and not _inputs.has_ids(sheet):
        column = sheet.columns[0]
    options["files"] = f"{{{column or 'id'}}}"


def _count(value: Any, options: Mapping[str, Any]) -> int | None:
    """Return the number of samples in an image or an array, where its shape leaves no doubt."""
    shape: tuple[int, ...] = getattr(value, "shape", ())
    if hasattr(value, "affine"):
        return int(np.prod(shape[3:]))
    if not isinstance(value, np.ndarray) or "samples_in" in options or not shape:
        return None
    if len(shape) == 1:
        return 1
    is_rows = len(shape) == 2 and shape[0] != shape[1]
    return shape[0] if is_rows or len(shape) == 3 and shape[1] == shape[2] else None


def _read(sheet: Any, rows: int) -> pd.DataFrame:
    if sheet is None:
        return pd.DataFrame(index=range(rows))
    if is_path(sheet):
        separator = "\t" if str(sheet).endswith(".tsv") else ","
        sheet = pd.read_csv(sheet, sep=separator, dtype=str, keep_default_na=False)
    if len(sheet) != rows:
        raise ValueError(
            f"the list has {rows} samples, and the sheet {len(sheet)} rows; "
            "give it one row for each, in order"
        )
    return pd.DataFrame(sheet)


def _numbered(sheet: pd.DataFrame, options: dict[str, Any], first_id: int) -> pd.DataFrame:
    """Give a sheet ids, unless it has some."""
    if _inputs.has_ids(sheet) or options.get("id"):
        return sheet
    if "id" in sheet.columns and sheet["id"].is_unique:
        options["id"] = "id"
        return sheet
    if not sheet.columns.empty:
        first = sheet.iloc[:, 0]
        if first.is_unique and first.dtype.kind == "O" and first.name != options.get("target"):
            return sheet
    name = "row" if "id" in sheet.columns else "id"
    return sheet.set_axis(pd.RangeIndex(first_id, first_id + len(sheet), name=name))


def _check_order(data: object, sheet: object) -> None:
    """Rows without ids pair by position, which would mislabel a frame that was sorted."""
    if not isinstance(data, pd.DataFrame) or not isinstance(sheet, pd.DataFrame):
        return
    if _inputs.ids_of(data) is None and not _inputs.has_ids(sheet):
        if len(data) == len(sheet) and not data.index.equals(sheet.index):
            raise ValueError(
                "the data and the sheet have no ids, and their indexes differ; give both ids "
                "with set_index or, if their rows are in the same order, reset_index(drop=True)"
            )


def _check_files(images: list[Any], sheet: pd.DataFrame) -> None:
    """Images pair with rows by position, which the names of their files must not contradict."""
    stems = [_inputs.stem(getattr(image, "get_filename", str)()) for image in images]
    for name, column in sheet.reset_index(allow_duplicates=True).items():
        listed = [_inputs.stem(cell) for cell in column]
        if listed != stems and sorted(listed) == sorted(stems):
            raise ValueError(
                f"column {name!r} of the sheet names the images in another order; "
                "put them in its order, or give their paths"
            )
