"""Write arrays, frames and images as files for the program."""

# nibabel's constructors have no annotations.
# mypy: allow-untyped-calls

import json
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


@dataclass(frozen=True)
class Features:
    """A matrix of which every column is a feature, whatever its name."""

    values: NDArray[Any]
    names: list[str]


def write(value: object, parent: Path) -> Path:
    """Write a value to a new folder in parent, and return its file."""
    folder = Path(tempfile.mkdtemp(prefix="", dir=parent))
    if isinstance(value, Features):
        return _write_labelled(value.values, folder, columns=value.names, all_features=True)
    if isinstance(value, pd.DataFrame):
        return _write_text(value, folder)
    if hasattr(value, "to_filename"):
        return _write_image(value, folder)
    if isinstance(value, np.ma.MaskedArray):
        value = np.ma.filled(value.astype(float), np.nan)
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise TypeError(
            f"sigspace cannot read this {type(value).__name__}; "
            "give a path, a nibabel image, a dense array of numbers or a data frame"
        )
    np.save(folder / "array.npy", array)
    return folder / "array.npy"


def write_data(frame: object, parent: Path) -> Path:
    """Write samples. The numbers of a frame do not become text, which would take seconds."""
    if not isinstance(frame, pd.DataFrame) or is_matrix(frame):
        return write(frame, parent)
    numeric = np.array([dtype.kind in "biuf" for dtype in frame.dtypes], dtype=bool)
    numbers = frame if numeric.all() else frame.loc[:, numeric]
    text = frame.loc[:, ~numeric]
    for name, column in text.items():
        if pd.api.types.infer_dtype(column) in ("floating", "mixed-integer-float", "mixed"):
            raise TypeError(f"column {name!r} holds objects; convert it with pandas.to_numeric")
    single = set(numbers.dtypes) == {np.dtype("float32")}
    return _write_labelled(
        numbers.to_numpy(dtype="float32" if single else "float64", na_value=np.nan),
        Path(tempfile.mkdtemp(prefix="", dir=parent)),
        columns=[str(name) for name in numbers.columns.tolist()],
        ids=ids_of(frame),
        text={str(name): _cells(column) for name, column in text.items()},
    )


def is_matrix(frame: pd.DataFrame) -> bool:
    """Report whether a frame has the names of nodes along both sides, as a connectome does."""
    return has_ids(frame) and frame.index.equals(frame.columns)


def has_ids(frame: "pd.DataFrame | pd.Series[Any]") -> bool:
    """An index of whole numbers without a name only counts the rows."""
    return frame.index.name is not None or not pd.api.types.is_integer_dtype(frame.index)


def is_reordered(frame: pd.DataFrame, other: "pd.DataFrame | pd.Series[Any]") -> bool:
    """Report whether two indexes hold the same samples at different places."""
    ours, theirs = frame.index.tolist(), other.index.tolist()
    if len(ours) != len(theirs) or frame.index.equals(other.index):
        return False
    if has_ids(frame) and has_ids(other):
        return not set(ours).isdisjoint(theirs)
    return set(ours) == set(theirs)  # row numbers may overlap by chance


def ids_of(frame: pd.DataFrame) -> list[str] | None:
    """Return the index, or else a first column of ids, where read_csv leaves them."""
    if has_ids(frame):
        return [str(label) for label in frame.index.astype(str)]  # dates as to_csv has them
    if not frame.columns.empty and (first := frame.iloc[:, 0]).is_unique:
        if first.dtype.kind == "O" or re.search(r"(?i)(^|[ _.])id$", str(first.name)):
            return _cells(first)
    return None


def _cells(column: "pd.Series[Any]") -> list[str]:
    return ["" if gap else str(cell) for cell, gap in zip(column, column.isna(), strict=True)]


def _write_labelled(values: NDArray[Any], folder: Path, **labels: object) -> Path:
    np.save(folder / "frame.npy", values)
    (folder / "frame.labels.json").write_text(json.dumps(labels))
    return folder / "frame.npy"


def _write_text(frame: pd.DataFrame, folder: Path) -> Path:
    path = folder / "table.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("sep=,\n")  # a cell may hold any other separator
        frame.to_csv(file, index=has_ids(frame), lineterminator="\r\n")
    return path


def stem(path: object) -> str:
    """Return the name of a file without its folder and an image's extension."""
    return re.sub(r"(?i)(\.(nii|hdr|img|gii|mgh|mgz))?(\.gz)?$", "", Path(str(path)).name)


def _write_image(image: Any, folder: Path) -> Path:
    import nibabel

    name = stem(image.get_filename() or "image")  # by which a sheet may know it
    if isinstance(image, nibabel.GiftiImage):
        extension = ".gii"
    else:
        values = np.asanyarray(image.dataobj)
        if isinstance(image, nibabel.Cifti2Image):
            image = nibabel.Cifti2Image(values, image.header, image.nifti_header)
        elif isinstance(image, nibabel.MGHImage):
            values = values.astype("float32")
            image = nibabel.MGHImage(values, image.affine, image.header)
        else:
            values = values.view("uint8") if values.dtype == bool else values
            kind = nibabel.Nifti2Image if max(values.shape) >= 1 << 15 else nibabel.Nifti1Image
            image = kind(values, image.affine, image.header, dtype=values.dtype)
        # A header's narrower type would round the values.
        image.set_data_dtype(values.dtype)
        extension = ".mgh" if isinstance(image, nibabel.MGHImage) else ".nii"
    path = folder / (name + extension)
    # Unlike to_filename, this leaves the caller's image as it was.
    with path.open("wb") as file:
        image.to_stream(file)
    return path
