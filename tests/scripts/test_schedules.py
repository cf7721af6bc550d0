"""Schedules and observations as other programs write them, and their archives as other programs read them."""

import h5py
import numpy as np
import pytest

NAN = float("nan")
COLUMNS = {
    "ID": [4, 4, 4, 2, 2],
    "TIME": [0, 0, 1.5, 1, 2],
    "AMT": [NAN, 10, NAN, 30, NAN],
    "CMT": [2, 2, 2, 2, 2],
    "DV": [0, NAN, 1, NAN, 0.1],
}
TEXT = "\n".join(",".join(map(str, row)) for row in [COLUMNS, *zip(*COLUMNS.values(), strict=True)])
RUN = "run dosed.c --time 0:2 --set k=1 --rtol 1e-10 -o out.h5"


def assert_results():
    values = np.array([[0, 0.5 * np.exp(-1.5)], [1.5 * np.exp(-1), NAN]])
    with h5py.File("out.h5") as archive:
        assert archive["id"][:].tolist() == [4, 2]
        np.testing.assert_allclose(archive["observed/value"], values, rtol=1e-8)
        np.testing.assert_allclose(archive["misfit"], [(values[0, 1] - 1) ** 2, (values[1, 0] - 0.1) ** 2])


def test_one_pipe_serves_both_options(shoal):
    with shoal.start(f"{RUN} --observe /dev/stdin:conc --schedule /dev/stdin", stdin=-1) as run:
        assert "2 actions and 3 observations for 2 ids" in run.communicate(TEXT)[1]
    assert_results()
    listing = shoal("info out.h5").stdout
    assert "Schedule      2 rows\nObservations  3 rows" in listing and "/observed/value" in listing


def test_an_id_with_a_zero_byte_is_refused(shoal, tmp_path):
    (tmp_path / "doses.csv").write_bytes(b"id,time,target,add\n\x001,0,depot,1\n1,1,depot,2\n")
    shoal.refuses(
        f"run pharmacokinetics --time 0:2 -o out.h5 --schedule {tmp_path}/doses.csv", saying="zero byte"
    )


def test_the_rows_may_be_in_hdf5(shoal):
    with h5py.File("rows.h5", "w") as rows:
        for name, values in COLUMNS.items():
            rows[f"study/{name}"] = values
    shoal(f"{RUN} --schedule rows.h5 --observe rows.h5:/study:conc")
    assert_results()
    with h5py.File("rows.h5", "r+") as rows:
        rows["study/CMT"][3] = 9
    shoal.refuses(f"{RUN} --overwrite --schedule rows.h5", saying="index 3 of 'CMT': CMT is 9")


def test_xarray_opens_every_group(shoal, tmp_path):
    xarray = pytest.importorskip("xarray")
    pytest.importorskip("h5netcdf")
    (tmp_path / "rows.csv").write_text(TEXT)
    shoal(f"{RUN} --schedule rows.csv --observe rows.csv:conc")
    with xarray.open_datatree("out.h5", engine="h5netcdf") as tree:
        assert tree["observed/value"].dims == ("trajectory", "observation")
        assert tree["misfit"].dims == ("trajectory",)
        assert tree["provenance/schedule/amount"].values.tolist() == [10, 30]
        assert tree["provenance/observations/precedes"].values.tolist() == [1, 2, 3]
