"""What the Python package takes and how it refuses, on the backend under test."""

import ctypes
import warnings

import numpy as np
import pytest
from binding import DECAY, ON, SOURCE, command, pytestmark, quick_cpu_kernels  # noqa: F401

import shoal
from shoal import _abi, _library

xarray = pytest.importorskip("xarray")
pandas = pytest.importorskip("pandas")
networkx = pytest.importorskip("networkx")
sparse = pytest.importorskip("scipy.sparse")

RANDOM = np.random.default_rng(7)
FRIENDS = networkx.Graph([("dee", "cy"), ("ann", "bob"), ("bob", "cy"), ("cy", "ann"), ("eve", "eve")])
WEALTH = pandas.DataFrame({"name": ["dee", "ann", "eve", "bob", "cy"], "w": RANDOM.random(5)})
GAMES = {"time": (0, 3), "exchange_every": 1, "n": 2}


def links_of(network, model="random_split", options=GAMES):
    """The matrix of weights, from row to column, that the library sums `couple` over."""
    solver = shoal.Solver(model, network=network, directed=True, **options)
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


def test_a_table_of_edges_is_a_network():
    warnings.filterwarnings("ignore", "network: read")
    graph = networkx.DiGraph(RANDOM.normal(size=(9, 9)) * (RANDOM.random((9, 9)) < 0.6))
    edges = networkx.to_pandas_edgelist(graph).assign(length=3)[["length", "target", "weight", "source"]]
    links = links_of(edges.sample(frac=1, random_state=1), "kuramoto", {"time": (0, 1)})
    assert (links == networkx.to_numpy_array(graph)).all()
    with pytest.raises(shoal.UsageError, match="'source' and 'target'"):
        links_of(networkx.to_pandas_adjacency(graph))


def test_an_agent_table_whose_index_is_out_of_order_is_not_misread():
    shuffled = pandas.DataFrame({"w": [3.0, 1.0, 2.0]}).sort_values("w")
    for table in shuffled, {"w": shuffled.w}:
        with pytest.raises(shoal.InputError, match="ids"):
            shoal.Solver("yard_sale", network="complete:3", agent_table=table, **GAMES, **ON).run()
    named = WEALTH.sort_values("w")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        ends = [
            shoal.Solver("yard_sale", network=FRIENDS, agent_table=table, **GAMES, **ON).run().state_end
            for table in (WEALTH, named)
        ]
    xarray.testing.assert_identical(*ends)


def test_a_data_array_can_force_a_run():
    warnings.filterwarnings("ignore", "force_rate: read")
    path = xarray.DataArray([0, 2, 0], {"time": [0, 0.5, 1]})
    end = shoal.run(DECAY, set={"rate": 0}, force={"rate": path}, time=(0, 1), **ON).state_end
    assert float(end.sel(state_component="x")) == pytest.approx(np.exp(-1), rel=1e-5)


def test_data_under_another_heading_are_not_a_perfect_fit_without_a_word():
    with pytest.warns(shoal.Notice, match="ignored 'x'; no column is called 'value'"):
        shoal.Solver(DECAY, observe=({"time": [1], "x": [0.4]}, "x"))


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
        ({"table": {"x": WEALTH.w, "rate": WEALTH.w.sort_values()}}, shoal.UsageError, "different indexes"),
        ({"observe": ({"time": {0: 0.5}, "value": {0: 1}}, "x")}, shoal.UsageError, "not a dict"),
        ({"force": {"rate": xarray.DataArray([1, 2])}}, shoal.UsageError, "times as its coordinate"),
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
