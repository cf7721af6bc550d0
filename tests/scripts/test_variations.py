"""Random tables, schedules, observations and weighted networks, as pandas, NumPy, R and NetworkX save them.

Each file must give exactly what was saved, or be refused. SHOAL_VARIATIONS sets the count of each kind.
"""

import csv
import ctypes as c
import math
import os
import random
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

TRIALS = int(os.environ.get("SHOAL_VARIATIONS", "600"))
INPUT_ERROR = 3
PARAMS = ["ka", "k", "volume", "lag", "period", "dose", "weight", "scaled"]
SLOTS = [*PARAMS, "gut", "central", "w"]
COMPONENTS = ["gut", "central", "w", "conc"]
NAMINGS = [
    lambda i: i,
    lambda i: i + 1,
    lambda i: 7 * i + 3,
    lambda i: f"s{i}",
    lambda i: f"#{i}" if i % 3 else f"n{i}",
    lambda i: f"Ann Lee{i}",
    lambda i: f"site {i}",
    lambda i: f"Lee, A{i}",
    lambda i: f"Zoë{i}",
]

pytestmark = pytest.mark.skipif(
    bool(os.environ.get("SHOAL_SANITIZE")), reason="Python cannot load a sanitized library"
)


def structure(**members):
    return type("Structure", (c.Structure,), {"_fields_": list(members.items())})


Real, Count = c.c_double, c.c_int64
Action = structure(target=Count, set=c.c_bool, numbers=Real * 5, order=Count)
Observation = structure(component=Count, numbers=Real * 3, order=Count)
Force = structure(count=Count, times=c.POINTER(Real), values=c.POINTER(Real), held=c.c_bool)
Network = structure(
    kind=c.c_int,
    agents=Count,
    numbers=Real * 3,
    offsets=c.POINTER(Count),
    neighbours=c.POINTER(c.c_int32),
    labels=c.POINTER(c.c_char_p),
)


class Reader:
    """One solver at a time, through the C API: a process for each file would take minutes."""

    def __init__(self, bin_dir, model):
        self.library = c.CDLL(str(bin_dir.parent / "lib" / "libshoal.so"))
        self.library.shoal_error_message.restype = c.c_char_p
        self.model, self.solver = c.c_void_p(), c.c_void_p()
        assert self.library.shoal_model_load(os.fsencode(model), None, c.byref(self.model)) == 0

    def accepts(self, **options):
        self.library.shoal_solver_free(self.solver)
        assert self.library.shoal_solver_create(self.model, c.byref(self.solver)) == 0
        for name, value in {"time": "0:1", **options}.items():
            code = self.library.shoal_solver_set_option(
                self.solver, name.replace("_", "-").encode(), value.encode()
            )
            assert code in (0, INPUT_ERROR), self.library.shoal_error_message()
            if code:
                return False
        return True

    def get(self, what, *arguments):
        arguments = [Count(each) if isinstance(each, int) else each for each in arguments]
        return getattr(self.library, f"shoal_solver_get_{what}")(self.solver, *arguments) == 0

    def points(self, names):
        params = (Real * len(PARAMS))()
        found = []
        while self.get("start", len(found), 0, params, None, None):
            found.append([params[PARAMS.index(name)] for name in names])
        return found

    def rows(self, what, kind, describe):
        rows, count = c.POINTER(kind)(), Count()
        found = []
        while self.get(what, len(found), c.byref(rows), c.byref(count)):
            found.append([describe(rows[i]) for i in range(count.value)])
        return found

    def force(self):
        path = Force()
        self.get("force", 0, 0, 0, c.byref(path))
        return path.times[: path.count], path.values[: path.count]

    def links(self):
        net = Network()
        assert self.get("network", 0, c.byref(net))
        names = [net.labels[i].decode() if net.labels else str(i) for i in range(net.agents)]
        return {
            frozenset((names[i], names[j]))
            for i in range(net.agents)
            for j in net.neighbours[net.offsets[i] : net.offsets[i + 1]]
        }


def numbers(rng, count):
    """Positive, and of few digits, so that every format keeps them."""
    scale = rng.choice([1, 1, 2, 8, 1000])
    return [
        rng.randint(1, rng.choice([5, 3000])) / scale if scale > 1 else rng.randint(1, 9)
        for _ in range(count)
    ]


def as_pandas(rng, frame, header=True):
    separator = rng.choice(",,;\t |")
    frame.to_csv(
        "file",
        sep=separator,
        header=header,
        index=header and rng.random() < 0.4,
        decimal=rng.choice(".," if separator != "," else "."),
        quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL]),
        na_rep=rng.choice(["", "NA", "."]),
        float_format=rng.choice([None, "%.6e", "%.3f"]),
        lineterminator=rng.choice(["\n", "\r\n"]),
        encoding=rng.choice(["utf-8", "utf-8-sig", "utf-16", "latin-1"]),
    )


def as_r(rng, frame):
    """write.table, of a whole frame or of some rows of one."""
    separator, quote = rng.choice(" ,\t;"), rng.choice(['"', ""])
    row_names = rng.choice([None, range(1, 99), range(1, 99), range(2, 300, 3), [f"r{i}" for i in range(99)]])
    lines = [[f"{quote}{name}{quote}" for name in frame.columns]]
    for i, row in enumerate(frame.itertuples(index=False)):
        cells = [
            f"{quote}{x}{quote}" if isinstance(x, str) else "NA" if pd.isna(x) else f"{x:.10g}" for x in row
        ]
        lines.append([f"{quote}{row_names[i]}{quote}", *cells] if row_names else cells)
    Path("file").write_text("".join(separator.join(line) + "\n" for line in lines))


def as_numpy(rng, frame):
    frame = frame.select_dtypes("number")
    header, comments = (
        rng.choice([" ", ",", ", ", "\t"]).join(frame.columns),
        rng.choice(["# ", "# ", "#", ""]),
    )
    np.savetxt(
        "file",
        frame,
        rng.choice(["%.18e", "%.10g"]),
        rng.choice([" ", ",", ", ", "\t", ";"]),
        "\n",
        header,
        "",
        comments,
    )


def as_printed(rng, frame):
    Path("file").write_text(frame.to_string(index=rng.random() < 0.5, float_format=str) + "\n")


def save(rng, frame, *more_writers):
    columns = list(frame.columns)
    if rng.random() < 0.5:
        rng.shuffle(columns)
    rng.choice([as_pandas, as_pandas, as_r, as_printed, *more_writers])(rng, frame[columns])


def try_table(rng, reader):
    names, count, naming = (
        rng.sample(PARAMS[:7], rng.randint(1, 4)),
        rng.choice([2, 3, 10, 70]),
        rng.choice(NAMINGS),
    )
    frame = pd.DataFrame({name: numbers(rng, count) for name in names})
    expected = frame.to_numpy().tolist()
    if rng.random() < 0.4:
        frame.insert(0, rng.choice(["id", "run", "note"]), [naming(i) for i in range(count)])
    options = {}
    if rng.random() < 0.25:
        options["columns"] = ",".join(name if name in names else "-" for name in frame.columns)
        as_pandas(rng, frame.rename(columns=lambda name: f"col_{name}"), header=rng.random() < 0.5)
    else:
        save(rng, frame, as_numpy)
    return (reader.points(names), expected) if reader.accepts(**options, table="file") else None


def save_by_subject(rng, rows, subjects):
    frame = pd.DataFrame([row for subject in rows for row in subject]).dropna(axis="columns", how="all")
    if subjects > 1:
        naming = rng.choice(NAMINGS)
        frame.insert(0, "id", [naming(i) for i, subject in enumerate(rows) for _ in subject])
    save(rng, frame)


def try_schedule(rng, reader):
    def action():
        time, amount, duration, every = numbers(rng, 4)
        if rng.random() < 0.3:
            return {"time": time, "target": "k", "add": None, "set": amount}
        row = {"time": time, "target": rng.choice(["gut", "central"]), "add": amount}
        return row | rng.choice([{}, {"duration": duration}, {"every": every, "count": 3}])

    def planned(row):
        amount = row["add"] or row["set"]
        rest = [row.get("duration", 0), row.get("every", 0), row.get("count", 1)]
        return [SLOTS.index(row["target"]), "set" in row, row["time"], amount, *rest]

    rows = [[action() for _ in range(rng.randint(2, 4))] for _ in range(rng.choice([1, 2, 5]))]
    save_by_subject(rng, rows, len(rows))
    if not reader.accepts(schedule="file"):
        return None
    found = reader.rows("schedule", Action, lambda row: [row.target, row.set, *row.numbers])
    return found, [[planned(row) for row in subject] for subject in rows]


def try_observations(rng, reader):
    def observation():
        time, value, sigma = numbers(rng, 3)
        row = {
            "time": time,
            "name": rng.choice(COMPONENTS),
            "value": value,
            "sigma": sigma if weighted else None,
        }
        return row | ({"value": None, "sigma": None} if rng.random() < 0.2 else {})

    weighted = rng.random() < 0.5
    rows = [[observation() for _ in range(rng.randint(2, 4))] for _ in range(rng.choice([1, 2, 5]))]
    save_by_subject(rng, rows, len(rows))
    if not reader.accepts(observe="file"):
        return None
    found = reader.rows(
        "observations",
        Observation,
        lambda row: [row.component, *(None if math.isnan(x) else x for x in row.numbers)],
    )
    return found, [
        [[COMPONENTS.index(row["name"]), row["time"], row["value"], row["sigma"] or 1] for row in subject]
        for subject in rows
    ]


def try_force(rng, reader):
    count = rng.choice([2, 3, 30])
    times, values = list(range(count)), numbers(rng, count)
    when, what = rng.choice(["t", "time", "day", "Date", "Time (s)"]), rng.choice(["value", "k", "T", "Mean"])
    dates = pd.date_range("2020-02-20", periods=count).strftime(
        rng.choice(["%Y-%m-%d", "%Y-%m-%dT%H:%M:%SZ"])
    )
    frame = pd.DataFrame({when: list(dates) if when == "Date" else times, what: values})
    if rng.random() < 0.4:
        frame["Uncertainty"] = numbers(rng, count)
    save(rng, frame)
    choice = rng.choice(["", f":time={when},value={what}"])
    return (
        (reader.force(), (times, values))
        if reader.accepts(time=f"0:{count - 1}", force=f"k=table:file{choice}")
        else None
    )


def try_network(rng, reader):
    size, seed = rng.choice([4, 5, 12, 40]), rng.randrange(10**6)
    graph = rng.choice([nx.cycle_graph(size), nx.path_graph(size), nx.barabasi_albert_graph(size, 2, seed)])
    graph = nx.relabel_nodes(graph, rng.choice(NAMINGS))
    nx.set_edge_attributes(
        graph, dict(zip(graph.edges, numbers(rng, len(graph.edges)), strict=True)), "weight"
    )
    headings = rng.choice([("source", "target"), ("from", "to"), ("u", "v")])
    frame, way = nx.to_pandas_edgelist(graph, *headings), rng.randrange(6)
    if way < 2:
        [nx.write_edgelist, nx.write_weighted_edgelist][way](graph, "file", delimiter=rng.choice("  ,\t"))
    elif way == 2:
        as_pandas(rng, frame, header=False)
    else:
        save(rng, frame)
    if not reader.accepts(network="file", exchange_every="1"):
        return None
    return reader.links(), {frozenset(map(str, link)) for link in graph.edges}


@pytest.mark.parametrize("trial", [try_table, try_schedule, try_observations, try_force, try_network])
def test_no_variation_is_misread(shoal, bin_dir, source_dir, trial):
    reader = Reader(
        bin_dir, "random_split" if trial is try_network else source_dir / "tests" / "models" / "dosed.c"
    )
    read, misread = 0, []
    for seed in range(TRIALS):
        outcome = trial(random.Random(seed), reader)
        read += outcome is not None
        if outcome and outcome[0] != outcome[1]:
            misread.append(f"seed {seed}: {Path('file').read_bytes()[:150]!r}")
    print(f"{trial.__name__}: {read} of {TRIALS} read, {len(misread)} of them wrongly")
    assert not misread, "\n".join(misread[:25])
    assert read > 0.6 * TRIALS
