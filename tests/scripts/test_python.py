"""The Python package: keywords in, Datasets out, and the bits of the command, on the backend under test."""

import copy
import ctypes
import gc
import pickle
import runpy
import tracemalloc
import warnings

import h5py
import numpy as np
import pytest
from binding import DECAY, ON, command, pytestmark  # noqa: F401

import shoal
from shoal import _abi, _library

xarray = pytest.importorskip("xarray")
pandas = pytest.importorskip("pandas")
networkx = pytest.importorskip("networkx")
sparse = pytest.importorskip("scipy.sparse")

RANDOM = np.random.default_rng(7)
POINTS = pandas.DataFrame({"rate": RANDOM.random(5), "q[1]": RANDOM.normal(size=5) * 1e-30})
PATIENTS = pandas.DataFrame({"id": ["bob", "ann, jr", "bob"], "cl": RANDOM.uniform(2, 6, 3)})
DOSES = pandas.DataFrame(
    {
        "id": ["ann, jr", "bob"],
        "time": ["lag", 1 / 3],
        "target": "depot",
        "add": [100, 0.1],
        "every": [8, None],
    }
)
SAMPLES = pandas.DataFrame(
    {"id": ["bob", "bob", "ann, jr"], "time": [2, 5.5, 9], "value": [0.1, None, 2 / 3]}
)
NONMEM = pandas.DataFrame(
    {
        "ID": [7.0, 7, 7, 3, 3],
        "TIME": [0, 0, 4, 0, 2],
        "AMT": [None, 50, None, 80, None],
        "CMT": 2,
        "DV": [0, None, 1, None, 2],
        "EVID": [0, 1, 0, 1, 0],
    }
)
PATH = pandas.DataFrame({"time": [0, 0.3, 10], "value": RANDOM.random(3)})
FRIENDS = networkx.Graph([("dee", "cy"), ("ann", "bob"), ("bob", "cy"), ("cy", "ann"), ("eve", "eve")])
WEALTH = pandas.DataFrame({"name": ["dee", "ann", "eve", "bob", "cy"], "w": RANDOM.random(5)})
CLUB = networkx.DiGraph(np.triu(networkx.to_numpy_array(networkx.karate_club_graph())) / 7)
FILES = {
    "points": POINTS,
    "patients": PATIENTS,
    "doses": DOSES,
    "samples": SAMPLES,
    "nonmem": NONMEM,
    "path": PATH,
    "friends": networkx.to_pandas_edgelist(FRIENDS),
    "wealth": WEALTH,
    "club": networkx.to_pandas_edgelist(CLUB),
}
GAMES = {"time": (0, 3), "exchange_every": 1, "n": 2}

# Each has a model, the command's options, and the same as keywords.
RUNS = {
    "grid": (
        DECAY,
        "--sweep x=1,3 --sweep rate=0.1:2:4:log --sample gain=normal:0:0.01 -n 3 --seed 18446744073709551615"
        " --set q=1 --set q[2]=3 --time 0:4 --save 5 --record low:2 --record high:1:skip=1 --from 0.1"
        " --summary x:min,mean --stats --histogram x=0:1:4 --atol 1e-7 --atol x=1e-10 --common-noise",
        {
            "sweep": [{"x": (1, 3)}, "rate=0.1:2:4:log"],
            "sample": {"gain": ("normal", 0, 0.01)},
            "repeats": 3,
            "seed": 2**64 - 1,
            "set": {"q": np.array([1, 1, 3])},
            "time": (0, 4),
            "save": np.int64(5),
            "record": {"low": 2, "high": (1, "skip=1")},
            "from_": 0.1,
            "summary": {"x": ["min", "mean"]},
            "stats": True,
            "histogram": {"x": (0, 1, 4)},
            "atol": [1e-7, {"x": 1e-10}],
            "common_noise": True,
            "fast": False,
            "dt": None,
        },
    ),
    "table": (
        DECAY,
        "--table points.csv --set q=2 --force gain=table:path.csv --time 0:1 --save-at 0.1,0.7 --stops 0.5"
        " --keep x,energy --precision f32",
        {
            "table": POINTS,
            "set": {"q": 2},
            "force": {"gain": (PATH.time, PATH.value)},
            "time": (0, 1),
            "save_at": np.array([0.1, 0.7]),
            "stops": [0.5],
            "keep": ["x", "energy"],
            "precision": "f32",
        },
    ),
    "study": (
        "pharmacokinetics",
        "--table patients.csv --schedule doses.csv --observe samples.csv:concentration --set lag=0.5"
        " --force ka=table:path.csv --time 0:10 --save 3 --sensitivity vc,depot,cl",
        {
            "table": PATIENTS.set_index("id"),
            "schedule": DOSES,
            "observe": (SAMPLES, "concentration"),
            "set": {"lag": 0.5},
            "force": {"ka": PATH.set_index("time").value},
            "time": (0, 10),
            "save": 3,
            "sensitivity": ["vc", "depot", "cl"],
        },
    ),
    "nonmem": (
        "pharmacokinetics",
        "--schedule nonmem.csv --observe nonmem.csv:concentration --time 0:5",
        {"schedule": NONMEM, "observe": (NONMEM, "concentration"), "time": (0, 5)},
    ),
    "shard": (
        "gbm",
        "--sweep mu=0,1,2 -n 50 --shard 1/2 --dt 0.1 --time 0:1 --stats",
        {"sweep": {"mu": range(3)}, "n": 50, "shard": (1, 2), "dt": 0.1, "time": (0, 1), "stats": True},
    ),
    "moments": (
        "gbm",
        "-n 1e3 --dt 0.1 --time 0:1 --stats --keep none",
        {"n": 1e3, "dt": 0.1, "time": "0:1", "stats": True, "keep": "none"},
    ),
    "graph": (
        "random_split",
        "--network friends.csv --agent-table wealth.csv --population w:gini --time 0:3"
        " --exchange-every 1 -n 2",
        {"network": FRIENDS, "agent_table": WEALTH, "population": {"w": "gini"}, **GAMES},
    ),
    "coupled": (
        "kuramoto",
        "--network club.csv --directed --agent-sample theta=uniform:0:6 --population r:mean"
        " --summary r_mean:max --time 0:1 --save 3",
        {
            "network": networkx.to_scipy_sparse_array(CLUB),
            "agent_sample": {"theta": "uniform:0:6"},
            "population": {"r": "mean"},
            "summary": {"r_mean": "max"},
            "time": (0, 1),
            "save": 3,
        },
    ),
}


def results_in(path):
    """The arrays that have a row for each trajectory or point, as h5py reads them."""
    found = {}

    def note(name, item):
        is_data = isinstance(item, h5py.Dataset) and not item.is_scale and not name.startswith("provenance")
        if is_data and item.size:
            found[name] = item[...]

    with h5py.File(path) as file:
        file.visititems(note)
    return found


@pytest.mark.parametrize("name", RUNS)
def test_memory_and_archives_have_the_bits_of_the_command(command, name):
    model, words, keywords = RUNS[name]
    warnings.filterwarnings("ignore", "(agent_table|force_ka): read")
    for stem, frame in FILES.items():
        frame.to_csv(f"{stem}.csv", index=False)
    command("run", model, words, "-o command.h5")
    run = shoal.run(model, **keywords, **ON)

    seen = set()
    for path, expected in results_in("command.h5").items():
        parts = path.split("/")
        parameter = {"parameter": parts.pop(1)} if parts[0] == "sensitivity" else {}
        values = run["_".join(parts)].sel(parameter).values
        assert values.tobytes() == expected.astype(values.dtype).tobytes(), path
        seen.add("_".join(parts))
    assert seen == set(run.data_vars)

    xarray.testing.assert_identical(run, shoal.open("command.h5"))
    xarray.testing.assert_identical(run, shoal.run(model, output="python.h5", **keywords, **ON))


def links_of(network):
    """The matrix of weights, from row to column, that the library sums `couple` over."""
    solver = shoal.Solver("random_split", network=network, directed=True, **GAMES)
    incoming, weights = _abi.Network(), _abi.Doubles()
    get_links = _library.lib.library.shoal_solver_get_links
    assert get_links(solver._handle, ctypes.c_int64(0), ctypes.byref(incoming), ctypes.byref(weights)) == 0
    offsets = incoming.offsets[: incoming.agents + 1]
    values = weights[: offsets[-1]] if weights else np.ones(offsets[-1])
    return sparse.csc_array((values, incoming.neighbours[: offsets[-1]], offsets), (9, 9)).toarray()


@pytest.mark.parametrize("kind", ["Graph", "DiGraph", "MultiGraph", "MultiDiGraph"])
def test_networks_keep_their_weights_and_direction(kind):
    graph = getattr(networkx, kind)()
    graph.add_weighted_edges_from(RANDOM.integers(0, 8, (40, 3)).tolist())
    graph.add_edge(2, 7)
    graph.add_nodes_from(range(9))
    expected = networkx.to_numpy_array(graph, range(9))
    named = networkx.relabel_nodes(graph, dict(enumerate("abcdefghi")))
    for network in (graph, named, expected, sparse.csc_matrix(expected), sparse.coo_array(expected)):
        assert (links_of(network) == expected).all()


def test_coordinates_name_the_right_values():
    rates, starts, ends = RANDOM.random(40), RANDOM.random(30), {"id": [9, 4], "q": [[1, 2, 3], [6, 7, 8]]}
    sweep = {"rate": rates, "x": starts}
    run = shoal.run(DECAY, table=ends, sweep=sweep, n=2, time=(0, 1), save=4, sensitivity="rate,x", **ON)
    assert run.state.dims == ("id", "rate", "x", "repeat", "time", "component")
    assert (run.rate == rates).all() and (run.x == starts).all()
    decay = np.exp(-run.rate * run.time)
    assert abs(run.state.sel(component="x") - run.x * decay).max() < 1e-5
    slopes = run.sensitivity_state.sel(component="x")
    assert abs(slopes.sel(parameter="x") - decay).max() < 1e-5
    assert abs(slopes.sel(parameter="rate") + run.time * run.x * decay).max() < 1e-5
    assert (run.state_end.sel(id=4, state_component="q[0]") == 6).all()


SOURCE = """#include <shoal/model.h>
SHOAL_STATES(x);
SHOAL_PARAMS(input, status);
void rhs(real t, const State *s, const Params *p, State *d) { d->x = SCALE * p->input + p->status; }
"""


def test_source_text_with_macros_and_names_that_the_dataset_has(command):
    options = {"sweep": {"input": [1, 2], "status": [10]}, "time": (0, 1), "defines": {"SCALE": 3}, **ON}
    run = shoal.run(SOURCE, **options)
    assert run.state_end.dims == ("input_", "status_", "state_component")
    assert run.state_end.values.ravel() == pytest.approx([13, 16])
    xarray.testing.assert_identical(run, shoal.run(SOURCE, output="a.h5", **options))
    with pytest.raises(shoal.ModelError, match=r"model\.c:4:.*SCALE"):
        shoal.Model(SOURCE)


def test_every_option_of_the_library_is_a_keyword(command):
    listed = [
        line.split()[0] for line in command("run --help").stdout.splitlines() if line.startswith("  --")
    ]
    text = shoal.options()
    for name in set(listed) - {"--overwrite", "--resume", "--help"}:
        keyword = name.strip("-,").replace("-", "_")
        assert f"  {keyword} = " in text or f"  {keyword}_ = " in text
    solver = shoal.Solver("lorenz")
    switches = [line.split()[0] for line in text.splitlines() if line.endswith(" = True")]
    solver.set(**dict.fromkeys(switches, True))
    solver.set(**dict.fromkeys(switches, False), time=(0, 1), **ON)
    xarray.testing.assert_identical(solver.run(), shoal.run("lorenz", time=(0, 1), **ON))


@pytest.mark.parametrize(
    ("options", "error", "saying"),
    [
        ({"rtoll": 1}, shoal.UsageError, "did you mean 'rtol'"),
        ({"rate": 1}, shoal.UsageError, "set={'rate'"),
        ({"rtol": -1}, shoal.UsageError, "--rtol -1"),
        ({"rtol": True}, shoal.UsageError, "True does not fit"),
        ({"stats": "no"}, shoal.UsageError, "True or False"),
        ({"n": 2.5}, shoal.UsageError, "2.5"),
        ({"method": "rk4\0"}, shoal.UsageError, "zero byte"),
        ({"set": {"rat": 1}}, shoal.UsageError, "rate"),
        ({"set": {"rate": [1, 2]}}, shoal.UsageError, "a sweep or a table"),
        ({"set": {"q": [1, 2]}}, shoal.UsageError, "3 elements"),
        ({"sweep": {"rate": [1, np.nan]}}, shoal.UsageError, "index 1 is not a number"),
        ({"sweep": {"rate": np.ma.array([1, 2], mask=[0, 1])}}, shoal.UsageError, "index 1"),
        ({"sweep": {"rate": [1j]}}, shoal.UsageError, "real numbers"),
        ({"sweep": {"rate": np.ones((2, 2))}}, shoal.UsageError, "one dimension"),
        ({"sweep": {"rate": []}}, shoal.UsageError, "number of values"),
        ({"table": {"rate": [1], "x": [1, 2]}}, shoal.UsageError, "differ in length"),
        ({"table": {"rate": [1]}, "set": {"rate": 2}}, shoal.UsageError, "given twice"),
        ({"table": {"rate": [1, 2], "id": ["a", None]}}, shoal.UsageError, "id of row 1 is missing"),
        ({"table": {"q": [1, 2, 3]}}, shoal.UsageError, r"the shape \(rows, 3\)"),
        ({"table": {"speed": [1]}}, shoal.UsageError, "no column"),
        ({"table": pandas.DataFrame([[1, 2]], columns=["x", "x"])}, shoal.UsageError, "same name"),
        ({"table": "absent.csv"}, OSError, "absent.csv"),
        ({"schedule": {"time": [0], "target": "y", "add": 1}}, shoal.InputError, "^schedule.*line 2"),
        ({"force": {"rate": ([0, 1], [1])}}, shoal.UsageError, "one length"),
        ({"network": np.ones((2, 3))}, shoal.UsageError, "square"),
        ({"sweep": {"rate": "0:1:4e9"}, "n": 1000}, MemoryError, "no room"),
        ({"resume": True}, shoal.UsageError, "output="),
    ],
)
def test_errors_name_their_cause(options, error, saying):
    with pytest.raises(error, match=saying):
        shoal.run(DECAY, time=(0, 1), **options, **ON)


def test_notices_and_failures_are_warnings_at_the_callers_line():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        run = shoal.run(DECAY, table={"gain": [0, 4], "colour": "red"}, time=(0, 1), **ON)
    assert [(w.category, w.filename) for w in caught] == [
        (shoal.Notice, __file__),
        (shoal.FailureWarning, __file__),
    ]
    assert "colour" in str(caught[0].message) and "1 of 2 trajectories failed" in str(caught[1].message)
    assert run.status.flag_meanings.split()[int(run.status[0])] == "success" and run.status[1] > 2


def test_a_reused_solver_gives_what_a_new_one_does():
    model = shoal.Model(DECAY)
    options = {"time": (0, 1), "save_every": 0.25, "set": {}, "sweep": {"x": [1, 2]}, **ON}
    solver = shoal.Solver(model, **options)
    changes = [
        ({}, {}),
        ({"set": {"rate": 2}}, {}),
        ({"sweep": {"x": [3, 4]}}, {}),
        ({"sweep": {"x": [3, 4, 5]}}, {}),
        ({"sweep": {"x": "1:2:3"}}, {}),
        ({"set": {"q": [1, 2, 3]}}, {"set": {"rate": 2, "q": [1, 2, 3]}}),
        ({"set": {"q": None}}, {"set": {"rate": 2}}),
        ({"table": {"gain": [0, -1]}}, {}),
        ({"table": {"gain": [-2, -3]}}, {}),
        ({"table": {"q[0]": [1, 2]}}, {}),
        ({"table": {"q[0]": [1, 2], "id": ["a", "b"]}}, {}),
        ({"table": {"q[0]": [1, 2], "id": ["c", "b"]}}, {}),
        ({"set": {"rate": 0.1}}, {}),
        ({"set": {"rate": 2.0}}, {}),
        ({"set": {"x": 3.0}}, {"sweep": None, "set": {"x": 3, "rate": 2}}),
        ({"set": {"x": None}}, {"set": {"rate": 2}}),
        ({"set": {"t1": 0.9}}, {"set": {"rate": 2, "t1": 0.9}}),
        ({"table": None, "save_every": 0.3}, {}),
    ]
    pairs = []
    for change, leaving in changes:
        solver.set(**change)
        options.update({**change, **leaving})
        pairs.append((solver.run(), shoal.run(model, **options)))
    solver.close()
    del solver, model
    gc.collect()
    for reused, new in pairs:
        xarray.testing.assert_identical(reused, new)


def test_windows_give_the_bits_of_one_run_with_stops():
    options = {"sweep": {"mu": [0, 1, 2]}, "n": 50, "dt": 0.1, "time": (0, 1), "save": 5, "stats": True, **ON}
    whole = shoal.run("gbm", stops=[0.25, 0.6], **options)
    solver = shoal.Solver("gbm", **options)
    first, _, last = map(solver.advance, [0.25, 0.6, 1])
    xarray.testing.assert_identical(last, whole)
    xarray.testing.assert_identical(first.state, whole.state.where(whole.time <= 0.25))
    assert (first.t_end == 0.25).all()


def test_states_and_values_change_between_windows():
    solver = shoal.Solver(DECAY, table={"rate": [1, 2, 3, 4]}, n=4, time=(0, 3), **ON)
    solver.set_states(np.tile([0.4, 1, 2, 3], (16, 1)))
    first = solver.advance(1).state_end
    with pytest.raises(shoal.UsageError, match="shape of state_end"):
        solver.set_states(first.values.reshape(4, 16))
    for dim in "repeat", "state_component":
        with pytest.raises(shoal.UsageError, match=f"labels along '{dim}'"):
            solver.set_states(first.isel({dim: slice(None, None, -1)}))
    solver.set_states((first / (1 + first.repeat)).T)
    solver.set(table={"rate": [4, 3, 2, 1]})
    second = solver.advance(2).state_end
    assert abs(second * (1 + second.repeat) / [0.4 * np.exp(-5), 1, 2, 3] - 1).max() < 1e-4
    with pytest.raises(shoal.UsageError):
        solver.set(method="rk4", dt=0.1)
        solver.advance(3)


def test_an_agent_table_whose_index_is_out_of_order_is_not_misread():
    shuffled = pandas.DataFrame({"w": [3.0, 1.0, 2.0]}).sort_values("w")
    with pytest.raises(shoal.InputError, match="ids"):
        shoal.Solver("yard_sale", network="complete:3", agent_table=shuffled, **GAMES, **ON).run()
    named = WEALTH.sort_values("w")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        ends = [
            shoal.Solver("yard_sale", network=FRIENDS, agent_table=table, **GAMES, **ON).run().state_end
            for table in (WEALTH, named)
        ]
    xarray.testing.assert_identical(*ends)


def test_each_dataset_and_array_is_its_own():
    solver = shoal.Solver("lorenz", sweep={"rho": [1, 2]}, time=(0, 1), **ON)
    first = solver.run()
    expected = first.copy(deep=True)
    first.state_end[:] = 0
    first.rho.attrs["units"] = first.attrs["model"] = first.status.attrs["flag_meanings"] = "changed"
    assert (first.state == expected.state).all()
    xarray.testing.assert_identical(solver.run(), expected)
    xarray.testing.assert_identical(pickle.loads(pickle.dumps(expected)), expected)
    plain = xarray.Dataset.from_dict(expected.to_dict(data="array"))
    assert plain.identical(expected) and plain.sizes == expected.sizes
    assert all(plain.indexes[dim].identical(expected.indexes[dim]) for dim in plain.dims)


def test_an_archive_is_read_lazily_and_any_selection_is_right(command, monkeypatch):
    options = {"sweep": {"rho": np.arange(50), "x": np.arange(40)}, "time": (0, 0.1), "save": 50, **ON}
    run = shoal.run("lorenz", sensitivity="rho,beta,y", **options)
    lazy = shoal.run("lorenz", sensitivity="rho,beta,y", output="a.h5", **options)
    tracemalloc.start()
    one = shoal.open("a.h5").state.sel(rho=28, x=3).values
    assert tracemalloc.get_traced_memory()[1] < run.state.nbytes / 5
    tracemalloc.stop()
    assert (one == run.state.sel(rho=28, x=3)).all()

    monkeypatch.setattr("shoal._archive.PIECE_BYTES", 50_000)
    monkeypatch.setattr("shoal._archive.GAP_BYTES", 5_000)
    for _ in range(40):
        key = {}
        for dim, size in run.sensitivity_state.sizes.items():
            start, stop = RANDOM.integers(-size, size, 2)
            choices = [slice(None), start, slice(start, stop, RANDOM.choice([1, 3, -2]))]
            key[dim] = [*choices, RANDOM.integers(-size, size, 4)][RANDOM.integers(4)]
        xarray.testing.assert_identical(lazy.isel(key), run.isel(key))
    pairs = {dim: xarray.DataArray([3, 1, -1], dims="pair") for dim in ("rho", "time")}
    xarray.testing.assert_identical(lazy.isel(pairs), run.isel(pairs))
    lazy.close()
    xarray.testing.assert_identical(pickle.loads(pickle.dumps(copy.deepcopy(lazy))), run)


def test_an_interrupted_archive_opens_and_resumes(command):
    reports = []

    def interrupt(done, total):
        reports.append((done, total))
        if done:
            raise KeyboardInterrupt

    ends = np.repeat([1, 1e9], 256)
    options = {"table": {"t1": ends, "rho": 28}, "time": (0, 1e9), "max_steps": 2e9, "batch": 256, **ON}
    with pytest.raises(KeyboardInterrupt):
        shoal.run("lorenz", output="a.h5", progress=interrupt, **options)
    with pytest.warns(shoal.Notice, match="unfinished"), shoal.open("a.h5.partial") as partial:
        assert (partial.status == (ends == 1)).all() and (partial.t_end.notnull() == (ends == 1)).all()
    reports.clear()
    with pytest.raises(KeyboardInterrupt):
        shoal.run("lorenz", output="a.h5", resume=True, progress=interrupt, **options)
    assert reports == [(256, 512)]


def test_an_archive_is_replaced_only_on_request(command):
    old = shoal.run("lorenz", time=(0, 1), output="a.h5", **ON)
    with pytest.raises(shoal.Error, match="exists"):
        shoal.run("lorenz", time=(0, 2), output="a.h5", **ON)
    assert shoal.run("lorenz", time=(0, 2), output="a.h5", overwrite=True, **ON).t_end == 2
    assert old.t_end == 1


def test_a_run_continues_an_archive(command):
    first = shoal.run(
        "lorenz", table={"rho": [1, 2]}, sweep={"x": [1, 2, 3]}, time=(0, 1), output="a.h5", **ON
    )
    second = shoal.run("lorenz", continue_="a.h5", time=(1, 2), save=2, **ON)
    assert second.state.dims == first.state.dims
    assert (second.state.sel(time=1) == first.state.sel(time=1)).all()


def test_a_damaged_archive_is_refused(command):
    shoal.Solver("lorenz", n=4, time=(0, 1), **ON).write("a.h5")
    with h5py.File("a.h5", "r+") as file:
        del file["time"]
    with pytest.raises(shoal.InputError, match="damaged"):
        shoal.open("a.h5")


def test_validation_passes_an_honest_archive_and_fails_a_changed_one(command):
    if "without SUNDIALS" in command("validate --help", status=None).stderr:
        pytest.skip("built without SUNDIALS")
    shoal.Solver(SOURCE, defines={"SCALE": 3}, sweep={"input": [1, 2]}, time=(0, 1), **ON).write("a.h5")
    with pytest.raises(shoal.Error, match="not a built-in"):
        shoal.validate("a.h5")
    for choice in ({"model": SOURCE}, {"model": shoal.Model(SOURCE, {"SCALE": 3})}, {"trust_model": True}):
        passed = shoal.validate("a.h5", sample="all", reference="arkode", **choice)
        assert passed and passed.verdict == "pass" and passed.passed == 2
    with h5py.File("a.h5", "r+") as file:
        file["state"][1, 0, 0] = 7
    failed = shoal.validate("a.h5", trust_model=True)
    assert not failed and failed.verdict == "fail"
    assert (failed.worst[0].trajectory, failed.worst[0].archived) == (1, 7)
    assert failed.worst[0].reference == pytest.approx(6)


def test_the_sobol_example_finds_the_exact_indices(source_dir):
    """The exposure is dose * bioavailability / cl, a product of two independent factors."""
    pytest.importorskip("SALib")
    warnings.filterwarnings("ignore", "using the CPU")
    found = runpy.run_path(source_dir / "examples" / "sobol.py")["indices"]["integral"]
    means, squares = np.array([np.log(4) / 6, 0.75]), np.array([1 / 16, 7 / 12])
    first = (squares - means**2) * means[::-1] ** 2 / (squares.prod() - means.prod() ** 2)
    assert found["S1"] == pytest.approx([0, first[0], 0, first[1]], abs=0.01)
    assert found["ST"] == pytest.approx([0, 1 - first[1], 0, 1 - first[0]], abs=0.01)


def test_the_fit_example_finds_the_optimum_of_the_closed_form(source_dir):
    from scipy.optimize import curve_fit

    def exact(t, ka, cl, vc):
        return 100 * ka / (ka * vc - cl) * (np.exp(-cl / vc * t) - np.exp(-ka * t))

    found = runpy.run_path(source_dir / "examples" / "fit.py")
    best, covariance = curve_fit(exact, found["times"], found["data"], [1, 3, 25], found["sigma"], True)
    assert found["fit"].x == pytest.approx(best, rel=1e-5)
    assert found["errors"] == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-3)
