import gc
import tempfile

import nibabel
import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """Give each test its own working and temporary folders, and leave nothing in the second."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.chdir(tmp_path)
    yield folder
    if list(folder.glob("sigspace-*")):
        gc.collect()
    assert not list(folder.glob("sigspace-*"))


@pytest.fixture
def sheet():
    """Describe 24 simulated samples of 6 subjects."""
    dose = np.random.default_rng(0).normal(size=24)
    return pd.DataFrame(
        {
            "id": [f"{k:03}" for k in range(24)],
            "dose": dose,
            "state": np.where(dose > np.median(dose), "ill", "well"),
            "subject": np.repeat(list("abcdef"), 4),
        }
    )


@pytest.fixture
def X(sheet):
    rng = np.random.default_rng(1)
    return rng.normal(size=(24, 60)) / 4 + np.outer(sheet.dose, rng.normal(size=60))


@pytest.fixture
def frame(X, sheet):
    return pd.DataFrame(X, index=sheet.id, columns=[f"gene{j}" for j in range(60)])


@pytest.fixture
def scans(X):
    return nibabel.Nifti1Image(X.T.reshape(3, 4, 5, 24), np.diag([2.0, 2, 2, 1]))
