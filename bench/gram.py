"""Time the Gram kernel beside OpenBLAS (NumPy's x @ x.T), on the same cores and shapes.

Rates count samples·(samples + 1)·features operations. sigspace's also includes finding
and subtracting the feature means; NumPy's does not. Run it with OPENBLAS_CORETYPE unset.
"""

import re
import subprocess
import timeit
from pathlib import Path

import numpy as np

FEATURES = {28: 147_030, 200: 200_000, 1000: 200_000}  # as in BenchmarkGram
ROUNDS = 5


def sigspace_rate(precision: str, samples: int) -> float:
    pattern = f"^BenchmarkGram$/^{precision}$/^samples={samples}$"
    output = subprocess.run(
        [
            "go",
            "test",
            "./internal/gram",
            "-run=^$",
            f"-bench={pattern}",
            "-benchtime=3x",
            f"-count={ROUNDS}",
        ],
        cwd=Path(__file__).resolve().parent.parent,
        check=True,
        capture_output=True,
        text=True,
    ).stdout
    return max(map(float, re.findall(r"([\d.]+) GFLOP/s", output)))


def openblas_rate(precision: str, samples: int) -> float:
    x = np.random.default_rng(0).standard_normal((samples, FEATURES[samples])).astype(precision)
    seconds = min(timeit.repeat(lambda: x @ x.T, number=3, repeat=ROUNDS)) / 3
    return float((samples + 1) * x.size / seconds / 1e9)


def main() -> None:
    print("precision samples  sigspace  OpenBLAS  (GFLOP/s, best round)")
    for precision in ("float32", "float64"):
        for samples in FEATURES:
            ours, theirs = sigspace_rate(precision, samples), openblas_rate(precision, samples)
            print(f"{precision:9}{samples:8}{ours:10.0f}{theirs:10.0f}{ours / theirs:7.2f}×")


if __name__ == "__main__":
    main()
