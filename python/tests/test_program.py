import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import sigspace

unix = pytest.mark.skipif(os.name != "posix", reason="it needs modes, signals or named pipes")


def test_errors_keep_their_messages_and_leave_nothing(X, sheet, temporary):
    for options, message in [
        ({"target": "weight"}, 'no column is named "weight"'),
        ({"target": "dose", "modle": "pls"}, "unknown flag: --modle"),
    ]:
        with pytest.raises(sigspace.Error, match=message) as _kept:
            sigspace.fit(X, samples=sheet, group="subject", **options)
        assert not list(temporary.iterdir())


def test_an_error_names_no_folder_that_is_gone(X, sheet):
    with pytest.raises(sigspace.Error, match=r"^table\.csv: no column"):
        sigspace.fit(X, samples=sheet, target="weight")


def test_values_in_place_of_a_column_get_a_remedy(X, sheet):
    for groups in (sheet.subject, np.arange(24) // 4):
        with pytest.raises(TypeError, match="group cannot be this .* a column of samples"):
            sigspace.fit(X, samples=sheet, target="dose", group=groups)


@unix
def test_files_are_private_and_go_with_their_result(X, temporary):
    result = sigspace.pca(X)
    (folder,) = temporary.iterdir()
    assert folder.stat().st_mode & 0o077 == result.save("saved").path.stat().st_mode & 0o077 == 0
    tables = result.tables
    del result
    assert len(tables["scores"]) == 24
    del tables
    assert not folder.exists()


@unix
def test_an_interrupt_stops_the_program(X, sheet, temporary, monkeypatch):
    started = []

    class Watched(subprocess.Popen):
        def communicate(self):
            started.append(self)
            threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
            return super().communicate()

    monkeypatch.setattr(subprocess, "Popen", Watched)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job lacks it
    with pytest.raises(KeyboardInterrupt) as _kept:
        sigspace.fit(X, samples=sheet, target="dose", group="none", model="net", permutations=9999)
    signal.signal(signal.SIGINT, before)
    assert started[0].poll() not in (None, 0)
    assert not list(temporary.iterdir())


def test_the_variable_names_the_program(monkeypatch):
    monkeypatch.setenv("SIGSPACE", sys.executable)
    assert sigspace.program() == sys.executable
    monkeypatch.setenv("SIGSPACE", "absent")
    with pytest.raises(FileNotFoundError, match="SIGSPACE is 'absent'"):
        sigspace.program()


@pytest.mark.skipif("site-packages" not in sigspace.__file__, reason="no wheel is installed")
def test_the_wheel_finds_its_own_program(monkeypatch):
    monkeypatch.delenv("SIGSPACE", raising=False)
    monkeypatch.setenv("PATH", "")
    assert Path(sigspace.program()).parent.samefile(Path(sys.executable).parent)
    said = subprocess.check_output([sigspace.program(), "--version"], text=True).split()[-1]
    assert said.split("-")[0] in sigspace.__version__


def test_the_import_is_light():
    script = "import sigspace, sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"sklearn", "nibabel", "pandas", "numpy"} & set(modules)
