import html
import os
import pickle
import re
import shutil
import subprocess
from pathlib import Path

import nibabel
import numpy as np
import pandas as pd
import pytest

import sigspace

STUDY = {"target": "dose", "group": "subject"}
REPOSITORY = Path(__file__).parents[2]


@pytest.fixture
def expected(frame, sheet):
    """Fit by the command line, on text files."""
    frame.to_csv("genes.csv")
    sheet.to_csv("sheet.csv", index=False)
    command = "fit genes.csv --samples sheet.csv --target dose --group subject --out expected"
    subprocess.run([sigspace.program(), *command.split()], check=True)
    return sigspace.load("expected")


def test_every_form_of_data_gives_the_commands_result(X, frame, scans, sheet, expected):
    volumes = nibabel.four_to_three(scans)
    for name, volume in zip(sheet.id, volumes, strict=True):
        volume.to_filename(f"{name}.nii")
    forms = {
        "paths": (Path("genes.csv"), "sheet.csv"),
        "a path and a frame": ("genes.csv", sheet),
        "an array": (X, sheet),
        "lists": (X.tolist(), sheet.to_dict("list")),
        "a frame in another order": (frame[::-1], "sheet.csv"),
        "ids in a column": (frame.reset_index()[::-1], sheet.set_index("id")),
        "one frame with everything": (sheet.join(frame, on="id"), None),
        "a sheet without ids": (frame, sheet[["dose", "subject"]]),
        "a 4-D image": (scans, "sheet.csv"),
        "a list of images": (volumes, "sheet.csv"),
        "files that a frame names": (None, sheet.assign(id=sheet.id + ".nii")),
    }
    for form, (data, samples) in forms.items():
        found = sigspace.fit(data, samples=samples, no_report=True, **STUDY).predictions
        assert found.id.str.removesuffix(".nii").tolist() == sheet.id.tolist(), form
        np.testing.assert_allclose(found.predicted, expected.predictions.predicted, err_msg=form)


def test_frames_and_text_tables_serve_each_others_models(frame, sheet, expected):
    result = sigspace.fit(frame, samples=sheet, **STUDY)
    pd.testing.assert_frame_equal(result.maps["weights"], expected.maps["weights"])
    assert sigspace.predict(result, frame.iloc[3]).predictions.id.tolist() == ["003"]
    pd.testing.assert_frame_equal(
        sigspace.predict(expected, frame.iloc[:, ::-1]).predictions,
        sigspace.predict(result, "genes.csv").predictions,
        atol=1e-3,
    )


def test_rows_in_doubtful_order_are_refused(frame, scans, sheet):
    shuffled = frame.reset_index(drop=True)[::-1]
    sheet.to_csv("sheet.csv", index=False)
    numbered = frame.set_axis(range(101, 125))
    for data, samples in [
        (shuffled, sheet),
        (shuffled, "sheet.csv"),
        (shuffled, sheet.set_index("id")),
        (numbered, sheet.set_axis(numbered.index.rename("number"))[::-1]),
        (frame, sheet[["dose", "subject"]].sort_values("dose")),
    ]:
        with pytest.raises(ValueError, match="different orders"):
            sigspace.fit(data, samples=samples, **STUDY)
        with pytest.raises(ValueError, match="different orders"):
            sigspace.fit(block={"a": data, "b": data}, samples=samples, **STUDY)
    for name, volume in zip(sheet.id, nibabel.four_to_three(scans), strict=True):
        volume.to_filename(f"{name}.nii")
    images = [nibabel.load(f"{name}.nii") for name in sheet.id[::-1]]
    with pytest.raises(ValueError, match="another order"):
        sigspace.fit(images, samples=sheet, **STUDY)
    with pytest.raises(sigspace.Error, match="subject"):
        sigspace.fit(sheet.join(frame, on="id"), target="dose")


def test_the_levels_of_an_index_describe_the_samples(frame, sheet, expected):
    index = pd.MultiIndex.from_arrays([sheet.subject, sheet.index % 4], names=["subject", "visit"])
    frame, doses = frame.set_axis(index), sheet.dose.set_axis(index)
    with pytest.raises(sigspace.Error, match='"subject" has repeats'):
        sigspace.fit(frame.assign(dose=doses), target="dose")
    found = sigspace.fit(frame[::-1], samples=doses, no_report=True, **STUDY).predictions
    assert found.id[:2].tolist() == ["a/0", "a/1"]
    np.testing.assert_allclose(found.predicted, expected.predictions.predicted)


def test_dates_are_ids_and_columns_of_text_get_a_note(frame, sheet, capsys):
    days = pd.date_range("2020", periods=24)
    frame = frame.set_axis(days).assign(gene7=["<LOD", *frame.gene7[1:].astype(str)])
    result = sigspace.fit(frame[::-1], samples=sheet.set_axis(days), no_report=True, **STUDY)
    assert result.summary["features"] == 59 and result.summary["cv"]["r2"] > 0.9
    assert 'held text: "gene7"' in capsys.readouterr().err


def test_an_image_keeps_values_that_its_header_cannot_hold(scans):
    scans.set_data_dtype("int16")
    sigspace.inspect(scans, dump="values.npy")
    np.testing.assert_array_equal(np.load("values.npy").T, scans.dataobj.reshape(60, 24, order="F"))
    assert scans.get_data_dtype() == "int16" and scans.get_filename() is None


def test_maps_are_images_that_outlive_their_result(scans, sheet):
    inside = np.arange(60).reshape(3, 4, 5) < 40
    mask = nibabel.Nifti1Image(inside.astype("uint8"), scans.affine)
    atlas = nibabel.Nifti1Image((1 + inside).astype("uint8"), scans.affine)
    weights = sigspace.fit(scans, samples=sheet, mask=mask, **STUDY).maps["weights"]
    np.testing.assert_array_equal(weights.get_fdata() != 0, inside)
    np.testing.assert_array_equal(weights.affine, scans.affine)
    search = {"samples": sheet, "permutations": 9, **STUDY}
    assert sigspace.searchlight(scans, radius=3, **search).maps["score"].shape == (3, 4, 5)
    names = pd.DataFrame({"index": [1, 2], "name": ["-outer", "inner"]})
    table = sigspace.regions(scans, atlas=atlas, atlas_names=names, **search).tables["regions"]
    assert dict(zip(table.region, table.features, strict=True)) == {"-outer": 20, "inner": 40}


def test_surfaces(X, sheet):
    cortex = nibabel.cifti2.BrainModelAxis.from_surface(np.arange(60), 60, "CortexLeft")
    cifti = nibabel.Cifti2Image(X, (nibabel.cifti2.ScalarAxis(sheet.id), cortex))
    arrays = [nibabel.gifti.GiftiDataArray(row.astype("float32")) for row in X]
    gifti = [nibabel.GiftiImage(darrays=[array]) for array in arrays]
    dense, plain = (sigspace.fit(d, samples=sheet, **STUDY).maps["weights"] for d in (cifti, gifti))
    np.testing.assert_allclose(dense.get_fdata()[0], plain.agg_data(), atol=1e-5)


def test_connectomes_and_blocks(X, frame, sheet):
    halves = X[:, :25].reshape(24, 5, 5)
    nodes = list("vwxyz")
    matrices = [pd.DataFrame(half + half.T, index=nodes, columns=nodes) for half in halves]
    weights = sigspace.fit(matrices, samples=sheet, edges=True, **STUDY).maps["weights"]
    assert list(weights.index) == list(weights.columns) == nodes
    blocks = {"genes": frame.iloc[:, :40], "rest": X[:, 40:]}
    maps = sigspace.fit(block=blocks, samples=sheet, **STUDY).maps
    assert (maps["weights.genes"].shape, maps["weights.rest"].shape) == ((40, 1), (1, 20))


def test_text_stays_text(frame, sheet):
    ids = ["=1+1", "-x", "@a,b", "007", "'q", "-1", *sheet.id[10:], "NA", "true", "1e3", "a;b"]
    sheet = sheet.assign(id=ids, state=sheet.state.map({"ill": "1", "well": "-w"}))
    frame = frame.set_axis(ids).rename(columns={"gene0": "1,2-diol", "gene1": "-b"})
    options = {"target": "state", "task": "classify", "exclude": ["1,2-diol", "-b"]}
    result = sigspace.fit(frame, samples=sheet, group="subject", **options)
    assert result.summary["features"] == 58
    assert result.predictions.id.tolist() == ids
    assert result.predictions.observed.tolist() == sheet.state.tolist()
    coded = sigspace.fit(frame, samples=sheet.replace("-w", "2"), group="subject", **options)
    assert set(coded.tables["training_fit"].observed) == {"1", "2"}


def test_paths_and_values_may_start_with_a_dash(frame, sheet):
    frame.to_csv("-genes.csv")
    sheet = sheet.rename(columns={"dose": "--force"})
    result = sigspace.fit("-genes.csv", samples=sheet, target="--force", group="subject", out="-o")
    assert result.summary["target"] == "--force"
    assert len(sigspace.predict("-o", "-genes.csv").predictions) == 24


@pytest.mark.parametrize("in_memory", [True, False])
def test_a_model_keeps_working_wherever_it_goes(frame, sheet, in_memory):
    frame.to_csv("genes.csv")
    data = frame if in_memory else "genes.csv"
    result = sigspace.fit(data, samples=sheet, model="kernel", **STUDY)
    expected = sigspace.predict(result, frame + 1).predictions
    result.save("far/away/saved")
    with pytest.raises(FileExistsError):
        result.save("far/away/saved")
    sigspace.fit(data, samples=sheet, model="kernel", out="kept", **STUDY)
    result = pickle.loads(pickle.dumps(result))
    for again in (result, sigspace.load("far/away/saved"), "kept"):
        pd.testing.assert_frame_equal(sigspace.predict(again, frame + 1).predictions, expected)


def test_the_commands_that_take_a_result(X, sheet):
    sheet = sheet.drop(columns="id")
    first = sigspace.fit(X[:16], samples=sheet[:16], **STUDY)
    tested = sigspace.evaluate(first, X[16:], samples=sheet[16:])
    predicted = sigspace.predict(first, X[16:]).predictions
    assert predicted.id.tolist() == list("12345678") and predicted.novel.dtype == bool
    np.testing.assert_allclose(tested.predictions.predicted, predicted.predicted)
    assert tested.summary["test"]["r2"] > 0.9
    grown = sigspace.add(first, X[16:], samples=sheet[16:])
    whole = sigspace.fit(X, samples=sheet, decay=1e4, **STUDY)
    (pair,) = sigspace.compare({"tuned": grown}, whole).tables["pairs"].itertuples()
    assert (pair.a, pair.b) == ("tuned", "result 2")
    assert pair.difference == pytest.approx(grown.summary["cv"]["r2"] - whole.summary["cv"]["r2"])
    assert sigspace.export(grown, "model.onnx").stat().st_size > 60 * 8


def test_the_other_analyses(X, sheet):
    assert sigspace.pca(X, components=2).maps["components"].shape == (2, 60)
    found = sigspace.subspace(X, samples=sheet, dimension=1, **STUDY)
    assert abs(found.tables["scores"].direction_1.corr(sheet.dose)) > 0.9
    assert "features      60" in repr(sigspace.inspect(X))
    assert sigspace.demo(no_report=True).tables["new_scans"].novel.tolist() == [False, True]


def test_the_report_is_shown_in_a_sandbox(expected):
    sandbox, page = re.fullmatch(
        '<iframe sandbox="([^"]*)" srcdoc="([^"<>]*)"[^<>]*></iframe>', expected._repr_html_()
    ).groups()
    assert "allow-same-origin" not in sandbox
    assert html.unescape(page) == expected.report


def test_the_manual_runs_as_written():
    shutil.copytree(REPOSITORY / "testdata", "testdata")
    page = (REPOSITORY / "docs/python.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"(?s)```python\n(.*?)```", page)), names)
    assert names["result"].summary["cv"]["r2"] > 0.9
    names.clear()


@pytest.mark.skipif(not os.environ.get("SIGSPACE_DATA"), reason="it needs the public data")
def test_real_scans():
    folder = Path(os.environ["SIGSPACE_DATA"], "haxby-slice")
    result = sigspace.fit(
        nibabel.load(folder / "bold.nii.gz"),
        samples=pd.read_csv(folder / "samples.csv"),
        mask=nibabel.load(folder / "mask.nii.gz"),
        where="label=face,house",
        prep="detrend=run,zscore=run",
        target="label",
        group="run",
    )
    assert result.summary["samples"] == 216 and result.summary["cv"]["accuracy"] > 0.98
    command = (
        "fit --samples samples.csv --mask mask.nii.gz --where label=face,house "
        "--prep detrend=run,zscore=run --target label --group run --no-report --out"
    )
    out = Path("by-command").absolute()
    subprocess.run([sigspace.program(), *command.split(), out], cwd=folder, check=True)
    assert result.summary["cv"] == sigspace.load(out).summary["cv"]
