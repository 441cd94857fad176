"""Temporary folders."""

import os
import shutil
import tempfile
import weakref
from pathlib import Path


class Scratch:
    """A folder that only its owner can enter, and that lasts no longer than this object."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="sigspace-"))
        self.remove = weakref.finalize(self, _remove, self.path, os.getpid())


def _remove(path: Path, owner: int) -> None:
    if os.getpid() == owner:  # and not a fork of it
        shutil.rmtree(path, ignore_errors=True)
