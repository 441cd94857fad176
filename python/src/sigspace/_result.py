"""What a command returns."""

import errno
import html
import json
import os
import reprlib
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ._scratch import Scratch

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
StrPath = str | os.PathLike[str]
MAP_EXTENSIONS = (".dscalar.nii", ".pscalar.nii", ".func.gii", ".nii.gz", ".mgz", ".npy", ".csv")


class Files(Mapping[str, T]):
    """Files by name, each read when it is first asked for."""

    def __init__(self, paths: dict[str, Path], read: Callable[[Path], T], owner: object) -> None:
        self._paths, self._read, self._owner = paths, read, owner  # which keeps the files
        self._values: dict[str, T] = {}

    def __getitem__(self, name: str) -> T:
        if name not in self._paths:
            raise KeyError(f"{name!r} is none of {list(self)}")
        if name not in self._values:
            self._values[name] = self._read(self._paths[name])
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)

    def __repr__(self) -> str:
        return f"<{', '.join(self)}>"


class Result:
    """The folder that a command wrote. A notebook shows its report.

    Unless the command was given `out`, the folder is temporary and goes with this object.
    """

    def __init__(self, path: Path, scratch: Scratch | None = None, account: str = "") -> None:
        self.path = path
        self._scratch, self._account = scratch, account

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What was read, fitted and scored, as in summary.json. `predict` has none."""
        path = self.path / "summary.json"
        return dict(json.loads(path.read_bytes())) if path.exists() else {}

    @cached_property
    def tables(self) -> Mapping[str, "pd.DataFrame"]:
        """The tables, by the names of their files: "predictions", "regions" and so on."""
        from ._outputs import read_table

        if "pairs" in self.summary:  # of compare, which writes no table
            import pandas as pd

            return {"pairs": pd.DataFrame(self.summary["pairs"])}
        maps = self._map_files().values()
        paths = {path.stem: path for path in sorted(self.path.glob("*.csv")) if path not in maps}
        read = partial(read_table, classified="classes" in self.summary)
        return Files(paths, read, self._scratch)

    @cached_property
    def maps(self) -> Mapping[str, Any]:
        """The maps, by the names of their files: "weights", "pattern" and so on.

        They are nibabel images for scans and surfaces, frames for tables, and else arrays.
        """
        from ._outputs import read_map

        return Files(self._map_files(), read_map, self._scratch)

    @property
    def predictions(self) -> "pd.DataFrame":
        """The predictions of new samples, or those of a fit for its held-out samples."""
        return self.tables["predictions"]

    @property
    def report(self) -> str | None:
        """The report as HTML, if there is one."""
        path = self.path / "report.html"
        return path.read_text(encoding="utf-8") if path.exists() else None

    def save(self, folder: StrPath) -> "Result":
        """Copy the result to a new folder, which appears whole or not at all, and return that."""
        target = Path(folder).absolute()
        if os.path.lexists(target):
            raise FileExistsError(errno.EEXIST, "it exists; name a new folder", str(folder))
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".saving-", dir=target.parent) as staging:
            Path(shutil.copytree(self.path, Path(staging, "result"))).rename(target)
        return Result(target, account=self._account)

    def _map_files(self) -> dict[str, Path]:
        return {
            path.name.removesuffix(extension): path
            for path in sorted(self.path.iterdir())
            for extension in MAP_EXTENSIONS
            if path.name.endswith(extension)
            and path.name.partition(".")[0] in (self.summary.get("maps") or ())
        }

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        if self._account:
            return self._account
        if len(self.tables) == 1:
            return repr(*self.tables.values())
        brief = (f"{key:13} {reprlib.repr(value)}" for key, value in self.summary.items())
        return "\n".join(brief)

    def _repr_html_(self) -> str | None:
        if (report := self.report) is None:
            return None
        # Without allow-same-origin, the page's scripts cannot reach the notebook.
        return (
            f'<iframe sandbox="allow-scripts allow-downloads" srcdoc="{html.escape(report)}" '
            'title="sigspace report" style="width: 100%; height: 800px; border: 0"></iframe>'
        )

    def __reduce__(self) -> tuple[Any, ...]:
        if self._scratch is None:
            return Result, (self.path, None, self._account)
        files = {
            path.relative_to(self.path).as_posix(): path.read_bytes()
            for path in self.path.rglob("*")
            if path.is_file()
        }
        return _restore, (files, self._account)


def _restore(files: dict[str, bytes], account: str) -> Result:
    scratch = Scratch()
    folder = scratch.path / "result"
    folder.mkdir(mode=0o700)  # which save keeps, since there may be samples in it
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return Result(folder, scratch, account)


def load(folder: StrPath) -> Result:
    """Open a result that was saved, or that the command line wrote."""
    path = Path(folder).absolute()
    if not any((path / name).exists() for name in ("summary.json", "predictions.csv")):
        raise FileNotFoundError(errno.ENOENT, "it holds no result of sigspace", str(folder))
    return Result(path)
