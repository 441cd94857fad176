"""Time every command, model and step of preparation with its default settings.

The simulated samples have 20,000 features: latent factors under noise, two per subject.
"""

import argparse
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
from jobs import build

FEATURES = 20_000
INPUT = "x.npy --samples samples.csv"
FIT = f"fit {INPUT} --group subject --out out --target"
MODELS = ("ridge", "pls", "kernel", "sparse", "auto", "net")
STEPS = ("log", "snv", "savgol=17:2:1", "zscore=run", "scale", "msc", "top=50")
COMMANDS = {
    "inspect": f"inspect {INPUT}",
    **{f"fit {model}": f"{FIT} y --model {model}" for model in MODELS},
    "fit logistic": f"{FIT} kind --model logistic",
    "fit, 4 classes": f"{FIT} quarter",
    "fit --confound": f"{FIT} y --confound age",
    **{f"fit {step}": f"{FIT} y --prep {step}" for step in STEPS},
    "pca": f"pca {INPUT} --group subject --out out",
    "pca sanger": f"pca {INPUT} --method sanger --components 5 --out out",
    "pca --ssm": f"pca {INPUT} --group subject --ssm --target kind --out out",
    "subspace": f"subspace {INPUT} --group subject --target kind --out out",
    "predict": f"predict first {INPUT}",
    "add": f"add first {INPUT} --where run=0 --out out",
}


def simulate(folder: Path, samples: int) -> None:
    rng = np.random.default_rng(samples)
    factors = rng.standard_normal((samples, 10), dtype=np.float32)
    loadings = rng.standard_normal((10, FEATURES), dtype=np.float32)
    x = 30 + factors / np.arange(1, 11, dtype=np.float32) @ loadings
    x += rng.standard_normal(x.shape, dtype=np.float32) + np.sin(np.arange(FEATURES, dtype="f4"))
    y = factors[:, 1] + factors[:, 4] + 0.5 * rng.standard_normal(samples)
    quarters = 4 * y.argsort().argsort() // samples
    rows = [
        f"s{i},{y[i]},{'ab'[q // 2]},q{q},{i // 2},{i // 2 % 5},{rng.uniform(20, 80)}\n"
        for i, q in enumerate(quarters)
    ]
    folder.mkdir(parents=True, exist_ok=True)
    np.save(folder / "x.npy", x)
    (folder / "samples.csv").write_text("id,y,kind,quarter,subject,run,age\n" + "".join(rows))


def seconds(command: list[str], folder: Path, limit: float) -> str:
    shutil.rmtree(folder / "out", ignore_errors=True)
    start = time.perf_counter()
    try:
        subprocess.run(command, cwd=folder, check=True, timeout=limit, stdout=subprocess.PIPE)
    except subprocess.TimeoutExpired:
        return f"> {limit:g}"
    return f"{time.perf_counter() - start:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=lambda path: Path(path).resolve())
    parser.add_argument("--samples", type=int, nargs="+", default=[30, 300, 3000])
    parser.add_argument("--only", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    parser.add_argument("--limit", type=float, default=300, help="seconds for one command")
    args = parser.parse_args()
    sigspace = [str(build(args.scratch)), "--quiet"]
    folders = [args.scratch / f"sweep-{samples}" for samples in args.samples]
    for folder, samples in zip(folders, args.samples, strict=True):
        simulate(folder, samples)
        if {"predict", "add"} & set(args.only):
            first = f"{FIT} y --where run!=0 --no-report --force".replace("out out", "out first")
            seconds(sigspace + first.split(), folder, args.limit)
    print("| Seconds |", " | ".join(f"{samples:,} samples" for samples in args.samples), "|")
    for name in args.only:
        command = sigspace + COMMANDS[name].split()
        cells = [seconds(command, folder, args.limit) for folder in folders]
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
