"""A function for each command.

`data` is a path, a nibabel image, an array or a data frame, or a list of paths or of images.
The options are the command's flags, with _ for -, and the program checks them.
"""

import json
import os
import re
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ._arguments import Arguments, is_path, items
from ._program import Error, run
from ._result import Result, StrPath, load
from ._scratch import Scratch


def fit(data: object = None, **options: object) -> Result:
    """Learn a target, score the model by nested cross-validation, and map its weights."""
    return _analyse("fit", [], data, options, has_model=True)


def pca(data: object = None, **options: object) -> Result:
    """Find principal components, and what they explain of new samples."""
    return _analyse("pca", [], data, options, has_model=True)


def subspace(data: object = None, **options: object) -> Result:
    """Find the few directions that a target depends on."""
    return _analyse("subspace", [], data, options, has_model=True)


def searchlight(data: object = None, **options: object) -> Result:
    """Map where a target can be predicted, sphere by sphere."""
    return _analyse("searchlight", [], data, options)


def regions(data: object = None, **options: object) -> Result:
    """Rank the regions of an atlas, or gene sets, by how well each predicts."""
    return _analyse("regions", [], data, options)


def evaluate(result: StrPath, data: object = None, **options: object) -> Result:
    """Score a result's model on a labelled cohort."""
    return _analyse("evaluate", [result], data, options)


def add(result: StrPath, data: object = None, **options: object) -> Result:
    """Fit and validate a result again with further samples, and return the new result."""
    return _analyse("add", [result], data, options, has_model=True)


def demo(**options: object) -> Result:
    """Repeat a PET study on simulated scans, from files to the alarm."""
    return _analyse("demo", [], None, options)


def predict(result: StrPath, data: object = None, **options: object) -> Result:
    """Predict new samples, and say which are unlike the training ones, in `predictions`."""
    with _new_result(create=True) as new:
        if not options.get("no_report"):
            options.setdefault("report", new.path / "report.html")
        table = _call("predict", [result], data, options)
        (new.path / "predictions.csv").write_bytes(table.encode())
    return new


def inspect(data: object = None, **options: object) -> Result:
    """Say what sigspace understands from the data, in `summary`, without learning anything."""
    return _summarised(_call("inspect", [], data, {**options, "json": True}))


def compare(*results: StrPath | Mapping[str, StrPath], **options: object) -> Result:
    """Test whether results on the same samples and folds differ. A dictionary names them."""
    named: list[tuple[str, StrPath]] = []
    for result in results:
        if isinstance(result, Mapping):
            named += result.items()
        else:
            unnamed = isinstance(result, Result) and result._scratch
            named.append((f"result {len(named) + 1}" if unnamed else os.fspath(result), result))
    names = {os.fspath(result): name for name, result in named if os.fspath(result) != name}
    try:
        found = _call("compare", [result for _, result in named], None, {**options, "json": True})
    except Error as error:
        raise Error(_renamed(str(error), names)) from None
    quoted = {_in_json(path): _in_json(name) for path, name in names.items()}
    return _summarised(_renamed(json.dumps(json.loads(found)), quoted))


def export(result: StrPath, to: StrPath, **options: object) -> Path:
    """Write a result's model as ONNX, for other programs to predict with, and return the file."""
    _call("export", [result], None, {**options, "to": to})
    return Path(to)


def _in_json(text: object) -> str:
    return json.dumps(str(text))[1:-1]


def _renamed(text: str, names: Mapping[str, str]) -> str:
    if not names:
        return text
    paths = "|".join(map(re.escape, names))
    return re.sub(rf"(?<![\w/.-])({paths})(?![\w/-])", lambda path: str(names[path[0]]), text)


@contextmanager
def _new_result(create: bool) -> Iterator[Result]:
    """Give a temporary result. A traceback would keep that of a failed job, so remove it."""
    scratch = Scratch()
    try:
        if create:
            (scratch.path / "result").mkdir()
        yield Result(scratch.path / "result", scratch)
    except BaseException:
        scratch.remove()
        raise


def _summarised(summary: str) -> Result:
    with _new_result(create=True) as new:
        (new.path / "summary.json").write_bytes(summary.encode())
    return _warned(new)


def _warned(result: Result) -> Result:
    """Warn, at the caller's line, of the reasons to distrust a score."""
    package = os.path.dirname(__file__)
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        frame, level = frame.f_back, level + 1
    grave = [worry["text"] for worry in result.summary.get("worries", ()) if worry["gravity"] > 2]
    for warning in dict.fromkeys([*grave, *result.summary.get("warnings", ())]):
        warnings.warn(warning, stacklevel=level)
    return result


def _analyse(
    command: str,
    results: Sequence[StrPath],
    data: object,
    options: dict[str, Any],
    has_model: bool = False,
) -> Result:
    """Run a command that writes a folder."""
    data = _listed(data)
    out = options.get("out")
    # A model finds its samples by their way from its folder, so neither may be temporary.
    if has_model and options.get("embed") is None and (out is None or _in_memory(data, options)):
        options["embed"] = True
    first_id = 1 + sum(load(result).summary.get("samples", 0) for result in results)
    if out is not None:
        account = _call(command, results, data, options, first_id)
        return _warned(Result(Path(out).absolute(), account=account.rstrip()))
    with _new_result(create=False) as new:
        account = _call(command, results, data, {**options, "out": new.path}, first_id)
        new._account = re.sub(r"(?m)^Result .*\n", "", account).rstrip()
        return _warned(new)


def _listed(data: object) -> object:
    """An iterator, such as that of Path.glob, could be looked at only once."""
    return list(data) if isinstance(data, Iterator) else data


def _in_memory(data: object, options: Mapping[str, Any]) -> bool:
    blocks = options.get("block")
    parts = [data, *blocks.values()] if isinstance(blocks, Mapping) else [data]
    return not all(is_path(item) for part in parts for item in items(part))


def _call(
    command: str,
    results: Sequence[StrPath],
    data: object,
    options: dict[str, Any],
    first_id: int = 1,
) -> str:
    """Run a command, pass its notes on, and return its output."""
    data, scratch = _listed(data), Scratch()
    try:
        sheet = options.get("samples")
        if _in_memory(data, options) or not (sheet is None or is_path(sheet)):
            from . import _samples

            files = _samples.write(data, options, scratch.path, first_id)
        else:
            files = [os.fspath(file) for file in items(data)]
        flags = Arguments(scratch.path).flags(options)
        folders = [os.fspath(result) for result in results]
        output, notes = run([command, *flags, "--", *folders, *files])
    except Error as error:
        # The files' folders are of no use to the reader, since they are gone.
        raise Error(re.sub(rf"{re.escape(str(scratch.path))}\W\w+\W", "", str(error))) from None
    finally:
        scratch.remove()
    print(notes, end="", file=sys.stderr)
    return output
