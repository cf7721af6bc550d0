"""`shoal plot`: the kind it picks, the numbers it draws, and what it refuses."""

import os
import shutil
import sys
import time
import tracemalloc
import warnings
from pathlib import Path

import h5py
import numpy as np
import pytest
from matplotlib.colors import to_hex

from shoal import UsageError
from shoal.plot import archive, command, picture, request, rows

# x = exp(-rate t), unless gain is set: then x' = gain x^2 - rate x can blow up.
DECAY = "named_parts.c --time 0:1 --rtol 1e-9 --keep x,energy"
RUNS = {
    "paths": f"{DECAY} --sweep rate=0:1:101 --save 11",
    "curve": f"{DECAY} --sweep rate=0.01:10:50:log",
    "grid": f"{DECAY} --sweep rate=0:1:9 --sweep x=1:2:12",
    "shard": f"{DECAY} --sweep rate=0:1:9 --sweep x=1:2:12 --shard 1/3",
    "samples": f"{DECAY} --sample rate=uniform:0:1 --sample x=uniform:1:2 -n 300",
    "failing": f"{DECAY} --set rate=0 --sweep gain=-1,0.5,0.6,2,4 --save 11",
    "ends": f"{DECAY} --sweep t1=0.1:1:10",
    "records": "named_parts.c --time 0:9 --sweep rate=1:2:20 --record low:2",
    "moments": "gbm --time 0:1 --dt 0.1 --sweep mu=0:1:8 -n 100 --save 3 --keep none --stats",
    "counted": "gbm --time 0:1 --dt 0.1 -n 1000 --save 3 --keep none --histogram x=1:3:4",
    "repeats": "gbm --time 0:1 --dt 0.1 -n 1000",
    "wealth": "random_split --network ring:20:2 --time 0:9 --exchange-every 1 -n 30 --save 4"
    " --population w:gini",
    "doses": f"{DECAY} --schedule doses.csv --observe levels.csv --save 11",
    "levels": f"{DECAY} --schedule doses.csv --observe levels.csv --sweep rate=0:2:21",
    "lorenz": "lorenz --time 0:1 --save 3",
    "slopes": f"{DECAY} --observe pooled.csv:x --sweep rate=0:2:21 --save 11 --sensitivity rate",
    "fit": f"{DECAY} --observe pooled.csv:x --sweep rate=0:2:21",
}
# With them, x = (1 + dose) exp(-rate t). The ids have another order in each.
FILES = {
    "doses.csv": "id,time,target,add\nann,0,x,1\nbob,0,x,2\ncy,0,x,3\n",
    "levels.csv": "id,time,name,value,sigma\nbob,0.5,x,1.5,0.25\nann,1,x,0.7,0.1\nbob,0.25,energy,2,1\n"
    "bob,0.75,x,,\n",
    "pooled.csv": "time,value\n0.5,0.6\n1,0.4\n",
}


@pytest.fixture(scope="module")
def made(module_shoal):
    for name, text in FILES.items():
        (module_shoal.folder / name).write_text(text)

    def make(name):
        path = module_shoal.folder / f"{name}.h5"
        if not path.exists():
            module_shoal("run", RUNS[name], "-o", path, status=3 if name == "failing" else 0)
        return path

    return make


def drawn(path, words=""):
    with archive.open_file(path) as file, warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)
        asked = request.parse([str(path), "-o", "unused.png", *words.split()])
        kind, figure = picture.compose(asked, archive.Archive(file))
    return kind, figure.axes[0]


def line(axes, label):
    return next(each for each in axes.lines if each.get_label() == label).get_data()


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("paths", "trajectories"),
        ("curve", "response"),
        ("grid", "map"),
        ("samples", "response"),
        ("records", "bifurcation"),
        ("moments", "trajectories"),
        ("counted", "histogram"),
        ("repeats", "histogram"),
        ("wealth", "population"),
        ("doses", "trajectories"),
        ("levels", "observed"),
        ("fit", "response"),
    ],
)
def test_each_archive_gets_its_kind_and_any_other_is_drawn_or_refused(made, name, kind):
    assert drawn(made(name))[0] == kind
    for other in request.KINDS:
        try:
            axes = drawn(made(name), f"--kind {other}")[1]
        except UsageError:
            assert other != kind
        else:
            assert axes.has_data()
            assert axes.get_ylabel()
            assert any(panel.get_xlabel() for panel in axes.figure.axes)


def test_the_median_of_a_sweep(made):
    t, median = line(drawn(made("paths"))[1], "median")
    np.testing.assert_allclose(median, np.exp(-0.5 * t), rtol=1e-6)


def test_a_response_at_a_chosen_time_and_on_a_log_sweep(made):
    axes = drawn(made("paths"), "--at 0.52 --show energy")[1]
    rate, energy = axes.lines[0].get_data()
    np.testing.assert_allclose(energy, np.exp(-rate), rtol=1e-6)
    assert (axes.get_ylabel(), axes.get_xscale()) == ("energy at t = 0.5", "linear")
    assert drawn(made("curve"))[1].get_xscale() == "log"


def test_a_map_has_its_axes_the_right_way_round(made):
    expected = np.linspace(1, 2, 12)[:, None] * np.exp(-np.linspace(0, 1, 9))
    for words, values, across in (("", expected, "rate"), ("-y rate", expected.T, "initial x")):
        axes = drawn(made("grid"), f"--show x {words}")[1]
        np.testing.assert_allclose(axes.collections[0].get_array().ravel(), values.ravel(), rtol=1e-6)
        assert axes.get_xlabel() == across


def test_a_slice_of_a_grid_and_of_a_shard(made):
    for name in ("grid", "shard"):
        axes = drawn(made(name), "--show x --where rate=0.49")[1]
        start, end = axes.lines[0].get_data()
        np.testing.assert_allclose(end, start * np.exp(-0.5), rtol=1e-6)
        assert "rate = 0.5" in axes.get_title("left")


def test_a_range_applies_to_the_quantity(made):
    assert drawn(made("grid"), "--range -1:3")[1].collections[0].get_clim() == (-1, 3)
    assert drawn(made("paths"), "--range -1:3")[1].get_ylim() == (-1, 3)
    assert drawn(made("repeats"), "--range -1:3")[1].get_xlim() == (-1, 3)


def test_trajectories_with_their_own_ends_show_their_end_states(made):
    axes = drawn(made("ends"), "--show x")[1]
    t1, end = axes.lines[0].get_data()
    np.testing.assert_allclose(end, np.exp(-t1), rtol=1e-6)
    assert axes.get_ylabel() == "final x"


def test_a_map_of_samples(made):
    dots = drawn(made("samples"), "--show x -x rate -y x")[1].collections[0]
    rate, start = dots.get_offsets().T
    np.testing.assert_allclose(dots.get_array(), start * np.exp(-rate), rtol=1e-6)


def test_event_times_and_records(made):
    rate, when = drawn(made("records"), "--show low_time")[1].lines[0].get_data()
    np.testing.assert_allclose(when, np.log(2) / rate, rtol=1e-4)
    recorded = drawn(made("records"), "--show x")[1].lines[0].get_ydata()
    np.testing.assert_allclose(recorded[np.isfinite(recorded)], [0.5] * 20)


def test_statistics_alone_give_curves_and_densities(made):
    with h5py.File(made("moments")) as file:
        assert (
            drawn(made("moments"), "-x mu")[1].lines[0].get_ydata().tolist()
            == file["stats/mean"][:, -1, 0].tolist()
        )
    axes = drawn(made("counted"))[1]
    with h5py.File(made("repeats")) as file:
        counts = np.histogram(file["state_end"][:], 4, (1, 3))[0]
    np.testing.assert_allclose(axes.patches[0].get_data().values, counts / 1000 / 0.5)
    assert "above the range" in axes.get_title("left")


def dots(axes):
    return next(each for each in axes.collections if each.get_label() == "data").get_offsets().tolist()


def test_data_lie_over_the_paths_of_their_names_and_ids(made):
    data = f"--data {made('doses').parent / 'levels.csv'}"
    upper = drawn(made("doses"), data)[1]
    assert [(axes.get_ylabel(), dots(axes)) for axes in upper.figure.axes] == [
        ("x", [[0.5, 1.5], [1, 0.7]]),
        ("energy", [[0.25, 2]]),
    ]
    bob = next(each for each in upper.lines if each.get_label() == "id = bob")
    assert to_hex(upper.collections[0].get_edgecolors()[0]) == bob.get_color()
    one = drawn(made("doses"), f"{data} --where id=bob --show x")[1]
    assert dots(one) == [[0.5, 1.5]] and one.lines[0].get_ydata()[0] == 3
    assert one.collections[1].get_segments()[0].tolist() == [[0.5, 1.25], [0.5, 1.75]]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (
            "ID,TIME,AMT,EVID,MDV,DV\n1,0,5,1,1,0\n1,0.5,.,0,0,2\n1,0.7,.,0,1,9\n1,0.8,.,2,0,9\n2,1,.,0,0,3",
            "utf-8",
        ),
        ("# a title\r\n#ID  TIME AMT DV\r\n1 0 5 0\r\n  1 0.5 0 2\r\n1 0.6 0 .\r\n2 1 . 3\r\n", "utf-8"),
        ("C,ID,TIME,DV\nC,1,0,9\n.,1,0.5,2\n.,2,1,3\n", "utf-8-sig"),
        ("Time (h);value [\u00b5g]\n0,5;2\n\n1;3 # late\n", "utf-16"),
    ],
)
def test_the_layouts_of_data(made, tmp_path, text, encoding):
    (tmp_path / "data").write_bytes(text.encode(encoding))
    axes = drawn(made("paths"), f"--data {tmp_path / 'data'}:x")[1]
    assert (axes.get_ylabel(), dots(axes)) == ("x", [[0.5, 2], [1, 3]])
    assert drawn(made("paths"), f"--data {tmp_path / 'data'}")[1].get_ylabel() == "energy"


@pytest.mark.parametrize(
    ("text", "words", "saying"),
    [
        ("time,value\n1,2\n2,high\n", "", "line 3, column value: 'high'"),
        ("time,value\n1,2,3\n", "", "line 2: 3 cells"),
        ("time,value\n,2\n", "", "line 2: a point needs"),
        ("a,b\n1,2\n", "", "no header"),
        ("TIME,AMT,DV\n0,1,.\n", "", "no measured value"),
        ("TIME,CMT,DV\n0,1,1\n1,2,1\n", "", "differ in CMT"),
        ("time,name,value\n1,enrgy,2\n", "", "did you mean 'energy'?"),
        ("time,name,value\n1,energy,2\n", "--show x", "energy, which is not shown"),
        ("id,time,name,value\nbob,1,x,2\n", "--where id=ann", "no value for an id in view"),
        ("time,value\n1,2\n", "--where id=bbo", "did you mean 'bob'?"),
        ("time,value\n1,2\n", "--kind histogram", "--data does not apply"),
    ],
)
def test_bad_data_get_one_line(made, tmp_path, capsys, text, words, saying):
    (tmp_path / "data").write_text(text)
    asked = ["--data", str(tmp_path / "data"), *words.split()]
    assert command.main([str(made("doses")), "-o", str(tmp_path / "out.png"), *asked]) in (1, 2)
    (error,) = capsys.readouterr().err.splitlines()
    assert saying in error


def test_data_without_a_name_need_one_where_there_is_a_choice(made):
    with pytest.raises(request.UsageError, match="pooled.csv:NAME"):
        drawn(made("lorenz"), f"--data {made('doses').parent / 'pooled.csv'}")


def test_the_model_at_the_observations(made):
    axes = drawn(made("levels"))[1]
    t, median = line(axes, "model")
    assert t.tolist() == [1, 0.5, 0.75]
    np.testing.assert_allclose(median, np.array([2, 3, 3]) * np.exp(-t), rtol=1e-6)
    np.testing.assert_allclose(axes.collections[0].get_segments()[0][:, 1], 2 * np.exp([-1.9, -0.1]), 1e-6)
    assert dots(axes) == [[1, 0.7], [0.5, 1.5]]


def test_the_misfit_of_one_id_is_a_response(made):
    rate, misfit = drawn(made("levels"), "--where id=ann")[1].lines[0].get_data()
    np.testing.assert_allclose(misfit, ((2 * np.exp(-rate) - 0.7) / 0.1) ** 2, rtol=1e-5)


def test_failures_are_marked_and_counted(made):
    axes = drawn(made("failing"))[1]
    np.testing.assert_allclose(line(axes, "failed")[0], [0.5, 0.25], rtol=1e-3)
    assert axes.get_ylim()[1] < 3  # the sound paths end by 2.5, and a failed one passes 5
    assert "2 of 5 failed" in axes.get_title("left")
    assert line(drawn(made("failing"), "-x gain --samples 2")[1], "failed")[0].tolist() == [2, 4]


def test_labels_reach_axes_keys_and_captions(made):
    labels = "--label rate=k --label x=u --label t=time"
    axes = drawn(made("paths"), f"--show x {labels}")[1]
    assert (axes.get_xlabel(), axes.get_ylabel(), axes.figure.axes[-1].get_ylabel()) == ("time", "u", "k")
    axes = drawn(made("grid"), f"--show x --where rate=0.5 {labels}")[1]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("initial u", "u at t = 1")
    assert axes.get_title("left") == "k = 0.5"


@pytest.mark.parametrize(
    "options",
    [
        f"{DECAY} --sweep rate=0:1:1e6 --dt-max 1e-3",
        "gbm --time 0:1 --dt 1e-3 --sweep mu=0:1:1e4 -n 100 --keep none --stats",
    ],
)
def test_an_unfinished_archive_is_drawn_as_far_as_it_has_come(shoal, tmp_path, options):
    partial = tmp_path / "a.h5.partial"
    with shoal.start("run", options, "--batch 200 -o a.h5") as run:
        while run.poll() is None and "success" not in shoal("info", partial, status=None).stdout:
            time.sleep(0.02)
        run.terminate()
    shoal.refuses("plot a.h5 -o a.png", saying="a.h5.partial can be drawn")
    axes = drawn(partial, "--show x")[1]
    assert "unfinished" in axes.get_title("left")
    inputs, x = axes.lines[0].get_data()
    assert np.isnan(x[-1]) and x[0] == pytest.approx(1, abs=0.2) and inputs[-1] == 1


def test_a_huge_archive_is_sampled(made, tmp_path):
    """Its 260 GB of states are never written, so they take no room."""
    path = shutil.copy(made("repeats"), tmp_path)
    with h5py.File(path, "r+") as file:
        count = 1 << 25
        for name in ("count", "repeats", "trajectories"):
            file.attrs[name] = count
        del file["state"], file["status"], file["time"]
        file["time"] = np.arange(1000.0)
        file.create_dataset("status", (count,), "u1", fillvalue=1)
        state = file.create_dataset("state", (count, 1000, 1), "f8", fillvalue=2)
        for dimension, label in zip(state.dims, ("trajectory", "time", "component")):
            dimension.label = label
    tracemalloc.start()
    axes = drawn(Path(path))[1]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3e8
    assert "4,000 of 33,554,432 trajectories" in axes.get_title("left")
    assert set(line(axes, "median")[1]) == {2}


def test_chosen_rows_are_read_as_numpy_would(monkeypatch):
    monkeypatch.setattr(rows, "GAP_BYTES", 500)
    monkeypatch.setattr(rows, "BLOCK_BYTES", 3000)
    random = np.random.default_rng(1)
    data = random.random((500, 6, 3))
    for _ in range(50):
        chosen = random.integers(-20, 520, (random.integers(0, 30), 2))
        inside = ((chosen >= 0) & (chosen < 500))[..., None]
        expected = np.where(inside, data[chosen % 500, 1::2, 2], np.nan)
        np.testing.assert_array_equal(rows.read_rows(data, chosen, slice(1, 6, 2), 2), expected)


@pytest.mark.parametrize(
    ("words", "saying", "status"),
    [
        ("-o out.jpg", ".png, .svg or .pdf", 2),
        ("-o out.png --kind phse", "did you mean 'phase'?", 2),
        ("-o out.png --show enrgy", "did you mean 'energy'?", 2),
        ("-o out.png --where rat=1", "did you mean 'rate'?", 2),
        ("-o out.png --label rat=k", "did you mean 'rate'?", 2),
        ("-o out.png --kind map", "two inputs", 2),
        ("-o out.png --kind trajectories -x rate", "-x does not apply", 2),
        ("-o out.png --size 4", "WxH", 2),
        ("-o nowhere/out.png", "cannot write nowhere/out.png", 1),
    ],
)
def test_bad_requests_get_one_line(made, tmp_path, monkeypatch, capsys, words, saying, status):
    monkeypatch.chdir(tmp_path)
    assert command.main([str(made("paths")), *words.split()]) == status
    (error,) = capsys.readouterr().err.splitlines()
    assert saying in error
    assert os.listdir() == []


def test_files_that_are_no_archives(made, tmp_path, capsys):
    whole = made("paths").read_bytes()
    (tmp_path / "cut.h5").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "text.h5").write_text("x,y\n")
    h5py.File(tmp_path / "other.h5", "w").close()
    with h5py.File(shutil.copy(made("paths"), tmp_path / "newer.h5"), "r+") as file:
        file.attrs["format_version"] = 2
    faults = {
        "cut": "truncated",
        "text": "not a Shoal",
        "other": "not a Shoal",
        "newer": "newer",
        "absent": "No such",
    }
    for name, saying in faults.items():
        assert command.main([str(tmp_path / f"{name}.h5"), "-o", str(tmp_path / "out.png")]) == 1
        assert saying in capsys.readouterr().err


def test_the_command_writes_each_format_and_text_stays_text(shoal, made):
    python = {"SHOAL_PYTHON": sys.executable}
    title = r"$5 \frac or $6_"
    shoal("plot", made("curve"), f"-o out.svg --title '{title}'", env=python)
    assert f">{title}<" in Path("out.svg").read_text()
    for name, magic in (("out.png", b"\x89PNG"), ("out.pdf", b"%PDF")):
        assert command.main([str(made("curve")), "-o", name]) == 0
        assert Path(name).read_bytes().startswith(magic)


def test_it_says_how_to_get_what_is_missing(shoal, made):
    Path("h5py.py").write_text("raise ImportError")
    hidden = {"SHOAL_PYTHON": sys.executable, "PYTHONPATH": str(Path.cwd())}
    shoal.refuses("plot", made("curve"), "-o out.png", saying="pip install matplotlib h5py", env=hidden)
    shoal.refuses("plot", made("curve"), "-o out.png", saying="apt install", env={"SHOAL_PYTHON": "./absent"})


def test_sensitivities_are_quantities(made):
    kind, axes = drawn(made("slopes"), "--kind trajectories --show dx/drate --where rate=1")
    t, slope = axes.lines[0].get_data()
    assert axes.get_ylabel() == "dx/drate"
    assert slope == pytest.approx(-t * np.exp(-t), abs=1e-7)
    kind, axes = drawn(made("slopes"), "--show dmisfit/drate")
    rate, slope = axes.lines[0].get_data()
    exact = sum(
        -2 * t * np.exp(-rate * t) * (np.exp(-rate * t) - value) for t, value in ((0.5, 0.6), (1, 0.4))
    )
    assert kind == "response" and slope == pytest.approx(exact, abs=1e-7)
