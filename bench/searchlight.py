"""Time the searchlight beside nilearn's and an expert's, and compare their mean scores.

PEERS and SCRATCH are as for jobs.py. The peer's script is searchlight.py.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path

import nibabel
import numpy as np
from jobs import build, measure, prepare

SEARCH = (
    "searchlight x.nii --samples samples.csv --mask mask.nii --target y --task classify"
    " --group subject --folds subject --radius 9"
)
EVERY = 100  # nilearn visits one sphere in so many, and its time is scaled up


def volume(path: Path) -> np.ndarray:
    return np.asarray(nibabel.Nifti1Image.from_filename(path).dataobj)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", type=lambda path: Path(path).resolve())
    parser.add_argument("scratch", type=lambda path: Path(path).resolve())
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1)
    args = parser.parse_args()
    binary, folder, out = build(args.scratch), prepare("trials", args), args.scratch / "result"
    peer = [sys.executable, str(args.peers / "searchlight.py"), "."]
    for permutations in (1000, 0):
        shutil.rmtree(out, ignore_errors=True)
        option = f"--permutations={permutations}"
        ours = measure([str(binary), *SEARCH.split(), option, f"--out={out}"], folder, watch=False)
        expert = measure([*peer, "expert", option], folder, watch=False)
        planted = volume(next(out.glob("score.*")))[volume(folder / "planted.nii") > 0].mean()
        if abs(planted - json.loads(expert.output)["planted"]) > 1e-3:
            sys.exit(f"in the planted ball sigspace scores {planted}; the expert {expert.output!r}")
        ratio = expert.seconds / ours.seconds
        print(f"{permutations:5} permutations: {ours.seconds:.2f} s; the expert {ratio:.1f}×")
    usual = measure([*peer, "usual", f"--every={EVERY}"], folder, watch=False)
    print(
        f"nilearn, without permutations: {json.loads(usual.output)['seconds'] / ours.seconds:.0f}×"
    )


if __name__ == "__main__":
    main()
