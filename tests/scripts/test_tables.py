"""Tables and networks as other programs write them, through the command."""

import h5py
import numpy as np
import pytest
import scipy.io
import scipy.sparse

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
