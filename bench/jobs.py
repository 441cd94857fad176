"""Time whole sigspace jobs beside two Python peers, alternately, and compare answers.

PEERS is a folder with workloads.py, which writes the simulated inputs, and peers.py,
which does each job as the usual tool and as an expert would. Run this with a Python
that has their libraries. Inputs are kept in SCRATCH for the next run.
"""

import argparse
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
FIT = "fit --samples samples.csv --target y --task regress --group subject --folds fold --no-report"
SLOW = 5  # seconds beyond which one run of the usual tool tells enough
# These two make OpenBLAS use an older, slower kernel.
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
}


@dataclass(frozen=True)
class Job:
    workload: str
    task: str
    arguments: str
    peers: tuple[str, ...] = ("usual", "expert")
    permutations: int = 0


JOBS = {
    "pet-ridge": Job("pet", "ridge", f"{FIT} --mask mask.nii.gz"),
    "pet-net": Job(
        "pet", "net", f"{FIT} --mask mask.nii.gz --model net --hidden 3 --decay 0.06", ("usual",)
    ),
    "vbm-ridge": Job("vbm", "ridge", f"{FIT} --mask mask.nii.gz"),
    "omics-ridge": Job("omics", "ridge", f"{FIT} x.csv"),
    "omics-permutations": Job("omics", "ridge", f"{FIT} x.csv", ("expert",), 5000),
    "matrix-ridge": Job("matrix", "ridge", f"{FIT} x.npy"),
    "matrix-pca": Job("matrix", "pca", "pca x.npy --components 10 --no-report"),
    "cohort-ridge": Job("cohort", "ridge", f"{FIT} x.npy"),
    "cohort-permutations": Job("cohort", "ridge", f"{FIT} x.npy", ("expert",), 1000),
}


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float  # peak private memory: resident, less mapped files
    output: bytes


def private_kilobytes(pid: int) -> int:
    found = re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) if found else 0


def measure(command: list[str], folder: Path, watch: bool) -> Run:
    """Run a command. Watching its memory takes time, so such a run is not one to time."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(
        command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        while watch and process.poll() is None:
            peak = max(peak, private_kilobytes(process.pid))
            time.sleep(max(0.001, (time.perf_counter() - start) / 200))
        output, _ = process.communicate()
    if process.returncode != 0:
        sys.exit(f"failed in {folder}: {' '.join(command)}")
    return Run(time.perf_counter() - start, peak / 1024, output)


def build(scratch: Path) -> Path:
    binary = scratch / "sigspace"
    subprocess.run(["go", "build", "-o", binary, "./cmd/sigspace"], cwd=REPOSITORY, check=True)
    return binary


def prepare(workload: str, args: argparse.Namespace) -> Path:
    folder: Path = args.scratch / f"{workload}-seed{args.seed}-scale{args.scale:g}"
    if not (folder / "samples.csv").exists():
        options = [f"--seed={args.seed}", f"--scale={args.scale}"]
        script = args.peers / "workloads.py"
        subprocess.run([sys.executable, script, folder, workload, *options], check=True)
    return folder


def compare(name: str, job: Job, binary: Path, args: argparse.Namespace) -> dict[str, float]:
    """Print one job's rows, and return how many times longer each peer took."""
    folder, out = prepare(job.workload, args), args.scratch / "result"
    commands = {"sigspace": [str(binary), *job.arguments.split(), "--out", str(out)]}
    for peer in (peer for peer in job.peers if peer in args.against):
        commands[peer] = [sys.executable, str(args.peers / "peers.py"), ".", job.task, peer]
    if job.task != "pca":
        for command in commands.values():
            command.append(f"--permutations={job.permutations}")
    runs: dict[str, list[Run]] = {tool: [] for tool in commands}
    for turn in range(1 + args.runs):  # the first also warms the cache
        for tool, command in commands.items():
            if turn == 0 or runs[tool][0].seconds < SLOW or tool != "usual":
                if tool == "sigspace":
                    shutil.rmtree(out, ignore_errors=True)
                runs[tool].append(measure(command, folder, watch=turn == 0))

    summary = json.loads((out / "summary.json").read_text())
    if job.task == "pca":
        key, ours = "variance", summary["variance"][0]
    else:
        key, ours = "r2", summary["cv"]["r2"]
    # The networks differ in their start and their loss, so they need not agree.
    tolerance = {"ridge": 0.01, "pca": 1e-5 * ours, "net": math.inf}[job.task]
    # The best run, since one that follows another tool may pay for its freed memory.
    seconds = {tool: min(run.seconds for run in runs[tool][1:] or runs[tool]) for tool in runs}
    for tool in runs:
        answer = ours if tool == "sigspace" else json.loads(runs[tool][0].output)[key]
        # The usual tool tunes on single samples, so with few subjects it may differ.
        if abs(answer - ours) > tolerance and tool == "expert":
            sys.exit(f"{name}: {tool} gives {answer}, and sigspace {ours}")
        megabytes = max(run.megabytes for run in runs[tool])
        ratio = seconds[tool] / seconds["sigspace"]
        figures = f"{seconds[tool]:8.3f} s{ratio:7.1f}×{megabytes:7.0f} MB{answer:12.4f}"
        print(f"{name:21}{tool:9}{figures}", flush=True)
    return {tool: seconds[tool] / seconds["sigspace"] for tool in runs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", type=lambda path: Path(path).resolve())
    parser.add_argument("scratch", type=lambda path: Path(path).resolve())
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--against", nargs="*", default=["usual", "expert"])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1)
    args = parser.parse_args()
    binary = build(args.scratch)
    ratios = [compare(name, JOBS[name], binary, args) for name in args.jobs]
    for peer in args.against:
        if against := [job[peer] for job in ratios if peer in job]:
            print(f"geometric mean against {peer}: {statistics.geometric_mean(against):.1f}×")


if __name__ == "__main__":
    main()
