"""The Python package gives the bits of the command, in memory and in archives, on the backend under test."""

import warnings

import h5py
import numpy as np
import pytest
from binding import DECAY, ON, command, pytestmark  # noqa: F401

import shoal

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
