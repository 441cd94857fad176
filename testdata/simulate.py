"""Writes the simulated studies of the walk-throughs. It needs NumPy and nibabel."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from nibabel.nifti1 import Nifti1Image
from numpy.typing import NDArray

Array = NDArray[np.float64]


def write_table(path: Path, rows: Iterable[Iterable[object]], separator: str = ",") -> None:
    path.write_text("".join(separator.join(map(str, row)) + "\n" for row in rows))


def scans(folder: Path, random: np.random.Generator) -> None:
    """Patients have lower values in both temporal lobes. One new scan has a hot spot."""
    affine = np.array([[8, 0, 0, -68], [0, 8, 0, -84], [0, 0, 8, -52], [0, 0, 0, 1]])
    x, y, z = np.mgrid[-68:69:8, -84:85:8, -52:53:8]
    depth = 1 - np.sqrt((x / 64) ** 2 + (y / 80) ** 2 + (z / 50) ** 2)
    anatomy = 90 + 70 * np.exp(-(((depth - 0.2) / 0.25) ** 2))

    def bump(at_x: int, at_y: int, at_z: int) -> Array:
        return np.asarray(np.exp(-((x - at_x) ** 2 + (y - at_y) ** 2 + (z - at_z) ** 2) / 300))

    def smooth_noise() -> Array:
        noise = random.normal(size=x.shape)
        for axis in range(3):
            noise = (np.roll(noise, 1, axis) + 2 * noise + np.roll(noise, -1, axis)) / 6**0.5
        return np.asarray(noise)

    def person(patient: bool) -> Array:
        loss = random.normal(16 if patient else 0, 4)
        return np.asarray(
            anatomy + 4 * smooth_noise() - loss * (bump(-44, -12, -12) + bump(44, -12, -12))
        )

    def save(name: str, volumes: list[Array]) -> None:
        values = np.stack([volume * (depth > 0) for volume in volumes], axis=-1).squeeze()
        Nifti1Image(values.round().astype(np.uint8), affine).to_filename(folder / name)  # type: ignore[no-untyped-call]

    volumes, sheet = [], [["id", "subject", "diagnosis", "cohort"]]
    for number in range(1, 51):
        subject, patient, first = f"s{number:02}", number % 2 == 0, number <= 30
        brain = person(patient)
        for visit in "ab" if first else "a":
            volumes.append(brain + random.normal(0, 3, x.shape))
            sheet.append(
                [
                    subject + visit,
                    subject,
                    "patient" if patient else "control",
                    "first" if first else "second",
                ]
            )
    save("scans.nii.gz", volumes)
    write_table(folder / "scans.csv", sheet)
    save("mask.nii.gz", [np.ones(x.shape)])
    save("new_normal.nii.gz", [person(True) + random.normal(0, 3, x.shape)])
    save(
        "new_artefact.nii.gz", [person(True) + random.normal(0, 3, x.shape) + 80 * bump(20, 44, 12)]
    )


def spectra(folder: Path, random: np.random.Generator) -> None:
    """Protein absorbs at 2050 and 2180 nm. One new sample has a foreign band at 1650 nm."""
    axis = np.arange(1100, 2500, 10)

    def bands(width: int, *centres: int) -> Array:
        return np.asarray(sum(np.exp(-0.5 * ((axis - centre) / width) ** 2) for centre in centres))

    def spectrum(protein: float, water: float, foreign: float = 0) -> list[str]:
        absorbed = 0.004 * protein * bands(25, 2050, 2180) + 0.015 * water * bands(45, 1450, 1940)
        absorbed += random.normal(0.3, 0.02) * bands(70, 1200, 1560, 2100, 2320) + foreign * bands(
            20, 1650
        )
        scattered = random.normal(1, 0.15) * (0.2 + axis / 5000 + absorbed) + random.normal(0, 0.05)
        return [f"{value:.4f}" for value in scattered + random.normal(0, 0.001, axis.size)]

    header = ["id", *map(str, axis)]
    table, sheet = [header], [["id", "protein", "batch", "harvest"]]
    for batch in range(1, 31):
        level, water = random.normal(12, 1.3), random.normal(13, 1)
        for part in "ab":
            name, protein = f"w{batch:02}{part}", random.normal(level, 0.8)
            table.append([name, *spectrum(protein, water)])
            sheet.append(
                [
                    name,
                    f"{random.normal(protein, 0.15):.1f}",
                    str(batch),
                    "first" if batch <= 20 else "second",
                ]
            )
    write_table(folder / "spectra.csv", table)
    write_table(folder / "samples.csv", sheet)
    write_table(
        folder / "new.csv",
        [header, ["clean", *spectrum(12.5, 13)], ["tainted", *spectrum(12.5, 13, 0.03)]],
    )


def expression(folder: Path, random: np.random.Generator) -> None:
    """Genes 1 to 10, of the first set, are higher in responders. One new biopsy is degraded."""
    genes = [f"g{number:03}" for number in range(1, 301)]
    base = random.normal(4, 1, len(genes))

    def person(responds: bool) -> Array:
        return (
            base
            + random.normal(0, 0.3, base.size)
            + random.normal(0.7 * responds, 0.15) * (np.arange(base.size) < 10)
        )

    def counts(levels: Array, noise: float = 0.2) -> NDArray[np.int64]:
        depth = random.normal(0, 0.6)
        return random.poisson(np.exp(levels + depth + random.normal(0, noise, base.size)))

    columns, sheet = [], [["id", "patient", "response", "cohort"]]
    for number in range(1, 51):
        patient, responds, first = f"p{number:02}", number % 2 == 0, number <= 30
        levels = person(responds)
        for biopsy in "ab" if first else "a":
            columns.append(counts(levels))
            sheet.append(
                [
                    patient + biopsy,
                    patient,
                    "yes" if responds else "no",
                    "first" if first else "second",
                ]
            )
    write_table(
        folder / "counts.csv",
        zip(
            ["gene", *genes],
            *([row[0], *c] for row, c in zip(sheet[1:], columns, strict=True)),
            strict=True,
        ),
    )
    write_table(folder / "biopsies.csv", sheet)
    new = ["sound", *counts(person(True))], ["degraded", *counts(person(True), noise=0.9)]
    write_table(folder / "new.csv", zip(["gene", *genes], *new, strict=True))
    write_table(
        folder / "sets.gmt",
        ([f"set_{i + 1}", "simulated", *genes[30 * i : 30 * i + 30]] for i in range(10)),
        "\t",
    )


for name, simulate in {"scans": scans, "wheat": spectra, "counts": expression}.items():
    study = Path(__file__).parent / f"simulated-{name}"
    study.mkdir(exist_ok=True)
    simulate(study, np.random.default_rng(0))
