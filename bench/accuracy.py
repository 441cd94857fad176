"""Measure the command's scores on simulated studies: curved rules, blocks and raw counts."""

import argparse
import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jobs import build

COUNT_STEPS = (
    "logcpm",
    "log1p",
    "quantile",
    "pareto",
    "baseline=2",
    "emsc=2",
    "range=1:80+120:200,savgol=7:2:1",
)


def fit(
    binary: Path, blocks: list[np.ndarray], options: str, **sheet: np.ndarray
) -> dict[str, Any]:
    """Fit the sheet's column y, and return the summary."""
    folder, data = binary.parent, []
    for k, block in enumerate(blocks):
        np.save(folder / f"x{k}.npy", block.astype(float))
        data.append(f"--block=b{k}=x{k}.npy" if len(blocks) > 1 else f"x{k}.npy")
    pd.DataFrame(sheet).rename(index="s{}".format).to_csv(folder / "sheet.csv", index_label="id")
    common = "--samples sheet.csv --target y --permutations 0 --no-report --quiet --force --out out"
    command = [str(binary), "fit", *data, *common.split(), *options.split()]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return dict(json.loads((folder / "out/summary.json").read_text()))


def score(summary: dict[str, Any]) -> float:
    return float(summary["cv"]["r2" if "r2" in summary["cv"] else "balanced_accuracy"])


def mean(values: list[float]) -> str:
    return f"{np.mean(values):.3f} ± {np.std(values) / len(values) ** 0.5:.3f}"


def curved(binary: Path) -> None:
    for samples, factors in ((80, 3), (150, 10), (32, 3)):
        scores: dict[tuple[str, str], list[float]] = {}
        for draw in range(5):
            rng = np.random.default_rng(draw)
            z = rng.standard_normal((samples, factors))
            x = z @ rng.standard_normal((factors, 300)) + rng.standard_normal((samples, 300))
            a, b, noise = z[:, 0], z[:, 1], 0.3 * rng.standard_normal(samples)
            radius = np.hypot(a, b)
            targets = {
                "square": a * a + noise,
                "product": a * b + noise,
                "size of sum": abs(a + b) + noise,
                "sign of product": np.where(a * b > 0, "same", "other"),
                "ring": np.where(radius > np.median(radius), "outside", "inside"),
            }
            for name, y in targets.items():
                for model in ("net", "kernel"):
                    summary = fit(binary, [x], f"--model {model}", y=y)
                    scores.setdefault((model, name), []).append(score(summary))
        print(f"{samples} samples of {factors} factors")
        print(pd.Series({key: np.mean(draws) for key, draws in scores.items()}).unstack().round(2))


def noise_block(binary: Path) -> None:
    print("Studies of 100 in which noise weighs over 0.01, and in which the weights are equal")
    for samples, multiple in ((80, 1.5), (80, 0.5), (24, 1.5), (24, 0.5)):
        for width in (2, 50, 1000):
            weights = np.empty(100)
            for study in range(len(weights)):
                rng = np.random.default_rng(study)
                y, x = rng.standard_normal(samples), rng.standard_normal((samples, 50))
                x[:, :5] += multiple * y[:, None]
                summary = fit(binary, [x, rng.standard_normal((samples, width))], "", y=y)
                weights[study] = summary["blocks"][1]["weight"]
            print(samples, multiple, width, sum(weights > 0.01), sum(weights == 0.5))


def no_signal(binary: Path) -> None:
    subject = np.arange(48) // 2
    counts: dict[str, list[float]] = {step: [] for step in COUNT_STEPS}
    blocks = []
    for study in range(200):
        rng = np.random.default_rng(study)
        y = np.where(rng.permutation(24) < 8, "case", "control")[subject]
        sizes = rng.normal(3, 1, 200) + rng.normal(0, 0.5, (48, 1))
        x = rng.poisson(np.exp(sizes + rng.normal(0, 0.5, (24, 200))[subject]))
        for step, scores in counts.items():
            summary = fit(binary, [x], f"--group subject --prep {step}", y=y, subject=subject)
            scores.append(score(summary))
        y = np.where(rng.permutation(24) < 6, "case", "control")[subject]
        noise = [rng.standard_normal((48, width)) for width in (5, 50, 500)]
        blocks.append(fit(binary, noise, "--group subject --permutations 99", y=y, subject=subject))
    for step, scores in counts.items():
        print("Counts without signal,", step, mean(scores))
    significant = sum(summary["permutation_p"] <= 0.05 for summary in blocks)
    print("Blocks of noise", mean([score(summary) for summary in blocks]), significant, "of 200")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=lambda path: Path(path).resolve())
    binary = build(parser.parse_args().scratch)
    for measure in (curved, noise_block, no_signal):
        measure(binary)


if __name__ == "__main__":
    main()
