"""Write classes and groups so that the program keeps them apart, and in their order.

Its reader trims blanks, takes NA for a gap and 007 for 7, and ignores the case of groups.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

WORDS = re.compile(r"(?!(na|nan|null|inf|infinity)$)[a-z][\w.-]*( [\w.-]+)*", re.ASCII | re.I)
COUNT = re.compile(r"0|[1-9][0-9]{0,14}")


def natural(text: str) -> str:
    """Return a key that sorts as the program does, with s2 before s10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(30), text)


def cells(labels: Iterable[object]) -> list[str]:
    """Return a cell for each of some distinct labels: itself if all are safe, or else a code."""
    texts = [str(label) for label in labels]
    plain = all(WORDS.fullmatch(text) or COUNT.fullmatch(text) for text in texts)
    distinct = len({natural(text.lower()) for text in texts}) == len(texts)
    if plain and distinct and texts == sorted(texts, key=natural):
        return texts
    printable = ("".join(filter(str.isprintable, text)) for text in texts)
    return [normalize("NFC", f"[{k}] {text}").strip() for k, text in enumerate(printable)]


def group_cells(groups: Any) -> list[str]:
    """Return a cell for each sample."""
    values = np.asarray(groups, dtype=object)
    if values.ndim != 1:
        raise ValueError(f"groups has the shape {values.shape}; give one group for each sample")
    codes, levels = pd.factorize(values)
    if (codes < 0).any():
        raise ValueError("groups has missing values; give every sample a group")
    order = sorted(range(len(levels)), key=lambda k: natural(str(levels[k])))
    cell_of = dict(zip(order, cells(levels[order]), strict=True))
    return [cell_of[code] for code in codes.tolist()]


def restored(value: Any, labels: Mapping[str, str]) -> Any:
    """Return a summary, or a part of one, with the labels in place of their codes."""
    if isinstance(value, dict):
        return {labels.get(key, key): restored(item, labels) for key, item in value.items()}
    if isinstance(value, list):
        return [restored(item, labels) for item in value]
    return labels.get(value, value) if isinstance(value, str) else value
