"""Tables and networks as other programs write them, through the command."""

from pathlib import Path

import h5py
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
import xarray

RHO = np.array([28.5, 0.001, 21.0])
SIGMA = np.array([10, -2, 7])
RUN = "run lorenz --time 0:0.1 --overwrite -o out.h5 --table"


def inputs():
    with h5py.File("out.h5") as archive:
        return dict(zip(archive["input"].asstr(), archive["inputs"][:].T.tolist(), strict=True))


def write(datasets, **options):
    with h5py.File("table.h5", "w", **options) as file:
        for path, data in datasets.items():
            file[path] = data


RECORDS = np.rec.fromarrays([SIGMA.astype(">i2"), [b"a", b"b", b"c"], RHO], names="sigma,id,rho")


@pytest.mark.parametrize(
    ("datasets", "options"),
    [
        ({"rho": RHO, "sigma": SIGMA, "note": "text", "image": np.eye(2)}, {}),
        ({"runs/first/RHO": RHO, "runs/first/sigma": SIGMA.astype("f4"), "other": [1]}, {}),
        ({"runs": RECORDS}, {}),
        ({"rho": RHO[None, :], "sigma": SIGMA[:, None]}, {"userblock_size": 512}),
    ],
)
def test_hdf5_layouts(shoal, datasets, options):
    write(datasets, **options)
    shoal(RUN, "table.h5")
    assert inputs() == {"rho": RHO.tolist(), "sigma": SIGMA.tolist()}


def test_one_of_several_hdf5_tables(shoal):
    write({"a/rho": RHO, "b": RECORDS[:2]})
    shoal.refuses(RUN, "table.h5", saying="both /a and /b")
    shoal(RUN, "table.h5:/b")
    assert inputs() == {"rho": RHO[:2].tolist(), "sigma": SIGMA[:2].tolist()}


@pytest.mark.parametrize(
    ("datasets", "saying"),
    [
        ({"rho": RHO, "sigma": SIGMA[:2]}, "'sigma' has 2 rows, but 'rho' has 3"),
        ({"rho": [1, np.nan]}, "index 1 of 'rho' is not a number"),
        ({"rho": np.eye(2)}, "not a one-dimensional"),
        ({"rho": [b"1"]}, "does not hold one number"),
        ({"rho": np.zeros(0)}, "no rows"),
        ({"rh0": RHO}, "did you mean 'rho'"),
        ({}, "neither a group of datasets"),
    ],
)
def test_hdf5_faults(shoal, datasets, saying):
    write(datasets)
    shoal.refuses(RUN, "table.h5", saying=saying)


def test_hdf5_through_a_pipe(shoal):
    write({"rho": RHO})
    image = (shoal.folder / "table.h5").read_bytes()
    for content, status in [(image, 0), (image[:-20], 1)]:
        with shoal.start(RUN, "/dev/stdin", stdin=-1) as process:
            process.stdin.buffer.write(content)
            said = process.communicate()[1]
        assert process.returncode == status, said
    assert "truncated" in said
    assert inputs() == {"rho": RHO.tolist()}


FORCED = "run lorenz --time 0:2 --overwrite -o out.h5 --force"
PACKED = {"dtype": "int16", "scale_factor": 0.25, "_FillValue": -9999}


def force():
    with h5py.File("out.h5") as archive:
        return [archive[f"provenance/force/rho/{name}"][:].tolist() for name in ("times", "values")]


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_netcdf_is_unpacked_and_its_missing_values_are_refused(shoal, engine):
    pytest.importorskip(engine.replace("cdf4", "CDF4"))

    def save(values, encoding):
        data = xarray.Dataset({"rho": ("time", values)}, {"time": pd.date_range("2020-01-01", periods=3)})
        data.to_netcdf("data.nc", engine=engine, encoding={"rho": encoding})

    for encoding in (
        PACKED,
        PACKED | {"add_offset": 10},
        PACKED | {"dtype": "int8", "_Unsigned": "true", "_FillValue": -1},
    ):
        save([14.5, 28, 50], encoding)
        shoal(RUN, "data.nc")
        assert inputs() == {"rho": [14.5, 28, 50]}
    assert "counts days since 2020-01-01" in shoal(FORCED, "rho=table:data.nc").stderr
    assert force() == [[0, 1, 2], [14.5, 28, 50]]
    for encoding in PACKED, {"_FillValue": -9999}, {"dtype": "f4", "missing_value": 1e20, "_FillValue": None}:
        save([14.5, np.nan, 3], encoding)
        shoal.refuses(FORCED, "rho=table:data.nc", saying="which marks a missing value")


def test_netcdf_observations_and_grids(shoal):
    pytest.importorskip("netCDF4")
    data = xarray.Dataset({"value": ("time", [14.5, np.nan])}, {"time": [0.0, 0.1]})
    data.to_netcdf("data.nc", encoding={"value": PACKED})
    shoal("run lorenz --time 0:0.1 --set x=4.5 --observe data.nc:x -o out.h5")
    with h5py.File("out.h5") as archive:
        assert archive["misfit"][0] == 100
    xarray.Dataset(coords={"rho": RHO, "sigma": SIGMA}).to_netcdf("grid.nc")
    shoal.refuses(RUN, "grid.nc", saying="two axes of a grid")


def test_a_heading_that_resembles_a_name_is_skipped_with_columns(shoal):
    Path("bolus.c").write_text(
        "#include <shoal/model.h>\nSHOAL_STATES(x);\nSHOAL_PARAMS(amt, θ);\n"
        "void rhs(real t, const State *s, const Params *p, State *d) { d->x = p->amt; }\n"
    )
    Path("doses.csv").write_bytes("DOSE,CMT,θ,note\n5,1,0.5,".encode() + b"caf\xe9\n")
    run = "run bolus.c --backend cpu --time 0:1 -o out.h5 --table doses.csv"
    shoal.refuses(run, saying="--columns")
    shoal(run, "--columns amt,-,θ,-")
    assert inputs() == {"amt": [5], "θ": [0.5]}
    Path("doses.csv").write_bytes("amt,θ,note\n6,1.5,".encode() + b"caf\xe9\n")
    shoal(run, "--overwrite")
    assert inputs() == {"amt": [6], "θ": [1.5]}


def test_columns_name_a_sample_without_a_header_and_the_members_of_a_record(shoal):
    np.savetxt("sample.txt", np.c_[SIGMA, RHO, RHO], fmt="%.8e")
    shoal.refuses(RUN, "sample.txt", saying="--columns")
    shoal(RUN, "sample.txt --columns sigma,-,rho")
    assert inputs() == {"rho": RHO.tolist(), "sigma": SIGMA.tolist()}
    write({"runs": RECORDS})
    shoal(RUN, "table.h5 --columns beta,-,x")
    assert inputs() == {"x": RHO.tolist(), "beta": SIGMA.tolist()}
    shoal.refuses(RUN, "table.h5 --columns beta,x", saying="has 3 columns")


def test_names_with_spaces_from_networkx(shoal):
    run = "run random_split --time 0:1 --exchange-every 1 --network women.txt -o out.h5"
    for data in True, False:
        nx.write_edgelist(nx.davis_southern_women_graph(), "women.txt", data=data)
        shoal.refuses(run, saying="could have names with spaces")
    nx.write_edgelist(nx.davis_southern_women_graph(), "women.txt", delimiter="\t")
    assert "32 agents and 89 links" in shoal(run).stderr


def test_numpy_text(shoal):
    np.savetxt("table.txt", np.c_[RHO, SIGMA], header="rho sigma")
    assert "read 3 rows of rho, sigma" in shoal(RUN, "table.txt").stderr
    assert inputs() == {"rho": RHO.tolist(), "sigma": SIGMA.tolist()}


def test_one_network_in_three_forms(shoal):
    upper = np.triu(np.random.default_rng(1).random((12, 12)) < 0.5, 1)
    matrix = (upper | upper.T).astype(float)
    np.savetxt("edges.txt", np.argwhere(matrix) + 1)
    scipy.io.mmwrite("sparse.mtx", scipy.sparse.coo_matrix(matrix))
    scipy.io.mmwrite("dense.mtx", matrix)
    ids = np.random.default_rng(2).permutation(12) + 1
    write({"id": ids, "w": 10.0 * ids})
    states = []
    for network in ["edges.txt", "sparse.mtx", "dense.mtx"]:
        done = shoal(
            "run random_split --time 0:5 --exchange-every 1 --save 2 --overwrite -o out.h5",
            "--agent-table table.h5 --network",
            network,
        )
        assert f"12 agents and {upper.sum()} links" in done.stderr
        with h5py.File("out.h5") as archive:
            states.append(archive["state"][0, :, :, 0].tolist())
    assert states[0][0] == [10.0 * agent for agent in range(1, 13)] != states[0][1]
    assert states[0] == states[1] == states[2]


@pytest.mark.parametrize("dtype", ["S4", h5py.string_dtype()])
def test_named_agents_in_hdf5(shoal, dtype):
    (shoal.folder / "edges.csv").write_text("source,target\ncy,bob\nbob,ann\n")
    write({"name": np.array(["cy", "ann", "bob"], dtype=dtype), "w": [3, 1, 2]})
    shoal(
        "run random_split --time 0:1 --exchange-every 1 --save 2 -o out.h5",
        "--network edges.csv --agent-table table.h5",
    )
    with h5py.File("out.h5") as archive:
        assert list(archive["agent"].asstr()) == ["ann", "bob", "cy"]
        assert archive["state"][0, 0, :, 0].tolist() == [1, 2, 3]
