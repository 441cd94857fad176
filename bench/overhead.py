"""Time a fit on 300 × 50,000 through Python, beside the command on the same values in a file.

Run this with a Python that has the package. The two take turns, and the medians are shown.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

import sigspace

FIT = "fit x.npy --samples samples.csv --target y --group subject --no-report --quiet"


def measure(job: Callable[[], object]) -> tuple[float, float]:
    """Return the seconds on the clock, and those of the processors with any child's."""
    start, used = time.perf_counter(), sum(os.times()[:4])
    _result = job()  # removing it is no part of the fit
    return time.perf_counter() - start, sum(os.times()[:4]) - used


def jobs(folder: Path) -> dict[str, Callable[[], object]]:
    x = np.random.default_rng(0).standard_normal((300, 50_000))
    sheet = pd.DataFrame({"id": range(300), "y": x[:, :100].sum(axis=1)})
    sheet["subject"] = sheet.id // 3
    frame = pd.DataFrame(x, columns=[f"gene{j}" for j in range(x.shape[1])])
    np.save(folder / "x.npy", x)
    sheet.to_csv(folder / "samples.csv", index=False)
    regressor = sigspace.Regressor

    def command() -> None:
        out = f"--out={tempfile.mkdtemp(dir=folder)}/result"
        arguments = [sigspace.program(), *FIT.split(), out]
        subprocess.run(arguments, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    def fit(data: object) -> sigspace.Result:
        return sigspace.fit(
            data, samples=sheet, target="y", group="subject", no_report=True, quiet=True
        )

    return {
        "the command": command,
        "fit(path)": lambda: fit(folder / "x.npy"),
        "fit(array)": lambda: fit(x),
        "fit(frame)": lambda: fit(frame),
        "Regressor(array)": lambda: regressor().fit(x, sheet.y, sheet.subject),
        "Regressor(frame)": lambda: regressor().fit(frame, sheet.y, sheet.subject),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder:
        named = jobs(Path(folder))
        turns = [[measure(job) for job in named.values()] for _ in range(1 + runs)][1:]
    medians = [
        [statistics.median(kind) for kind in zip(*job, strict=True)]
        for job in zip(*turns, strict=True)
    ]
    print(f"{'':18}  clock   more    CPU   more  (seconds)")
    for name, (clock, cpu) in zip(named, medians, strict=True):
        more, more_cpu = clock - medians[0][0], cpu - medians[0][1]
        print(f"{name:18} {clock:6.2f} {more:+6.2f} {cpu:6.2f} {more_cpu:+6.2f}")


if __name__ == "__main__":
    main()
