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
    if isinstance(sheet := options.get("samples"), pd.Series | Mapping):
        sheet = pd.DataFrame(sheet)
    sheet = options["samples"] = _flattened(sheet)
    parts = items(data := _flattened(data))
    if isinstance(blocks := options.get("block"), Mapping):
        blocks = {name: _flattened(block) for name, block in blocks.items()}
        for block in blocks.values():
            _check_order(block, options)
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
    _check_order(parts[0], options)
    if sheet is None and (count := _count(parts[0], options)):
        sheet = pd.DataFrame(index=range(count))
    if isinstance(sheet, pd.DataFrame) and not isinstance(parts[0], pd.DataFrame):
        options["samples"] = _numbered(sheet, options, first_id)
    return files


def _flattened(frame: Any) -> Any:
    """Make columns of an index's levels, so that one such as the subject is seen and can group."""
    if not isinstance(frame, pd.DataFrame) or frame.index.nlevels == 1 or _inputs.is_matrix(frame):
        return frame
    levels = frame.index.to_frame(index=False).astype("string")
    distinct = [level for _, level in levels.items() if level.is_unique]
    ids = pd.Index(distinct[0] if distinct else levels.fillna("").agg("/".join, axis=1))
    named = [name for name in frame.index.names if name not in (None, ids.name, *frame.columns)]
    return pd.concat([levels[named].set_axis(ids), frame.set_axis(ids)], axis=1)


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


def _check_order(data: object, options: Mapping[str, Any]) -> None:
    """Rows without ids pair by position, which would mislabel a frame that was sorted."""
    sheet = options["samples"]
    if not isinstance(data, pd.DataFrame) or sheet is None or _inputs.is_matrix(data):
        return
    by_position, frames = _inputs.ids_of(data) is None, [data]
    if isinstance(sheet, pd.DataFrame):
        if len(data) != len(sheet) or data.index.equals(sheet.index):
            return
        starts_with_target = not set(sheet.columns[:1]).isdisjoint(items(options.get("target")))
        by_position |= starts_with_target and not (_inputs.has_ids(sheet) or options.get("id"))
        frames.append(sheet)
    numbers = [frame.index for frame in frames if not _inputs.has_ids(frame)]
    in_order = len(numbers) < 2 and all(index.is_monotonic_increasing for index in numbers)
    if by_position and (not in_order or _inputs.is_reordered(data, frames[-1])):
        raise ValueError(
            "the data and the sheet share no ids, and their indexes suggest different orders; "
            "give both ids with set_index or rename_axis or, if their rows are in the same order, "
            "use reset_index(drop=True)"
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
