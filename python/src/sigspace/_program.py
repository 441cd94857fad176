"""Find the program, and run it."""

import functools
import os
import shutil
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

NAME = "sigspace.exe" if os.name == "nt" else "sigspace"


class Error(ValueError):
    """The program refused a job, or could not finish it. The message is the program's."""


def program() -> str:
    """Return the program's path: from the variable SIGSPACE, else the wheel's own, else PATH."""
    if named := os.environ.get("SIGSPACE"):
        found, fault = shutil.which(named), f"SIGSPACE is {named!r}, which is no program"
    else:
        found, fault = _installed() or shutil.which(NAME), "the program sigspace is not on PATH"
    if found is None:
        raise FileNotFoundError(
            f"{fault}; set SIGSPACE to its path, or install the wheel for this platform"
        )
    return found


@functools.cache
def _installed() -> str | None:
    """Find the wheel's program, which is not on PATH unless its environment is active."""
    from importlib.metadata import distributions

    site = Path(__file__).parent.parent
    for wheel in distributions(name="sigspace", path=[str(site)]):
        listed = [str(file.locate()) for file in wheel.files or () if file.name == NAME]
        # pip's --target moves the scripts after it has listed them.
        return shutil.which(listed[0] if listed else site / "bin" / NAME)
    return None


def run(arguments: Iterable[str]) -> tuple[str, str]:
    """Return what the program wrote to standard output and to standard error."""
    with subprocess.Popen(
        [program(), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            output, notes = (text.decode(errors="replace") for text in process.communicate())
        except BaseException:
            _stop(process)
            raise
    if process.returncode != 0:
        message = notes.strip().removeprefix("sigspace: ")
        raise Error(message or f"the program ended with status {process.returncode}")
    return output, notes


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Let the program clear up. Ctrl-C may have reached it too, and a second signal ends it."""
    try:
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.5)
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
    finally:
        process.kill()
        process.wait()
