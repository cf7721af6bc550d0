"""Archives as other programs see them, and files and disks that are not as they should be."""

import resource
import shutil
import subprocess

import h5py
import numpy as np
import pytest

KINDS = {
    "plain": "lorenz --time 0:1 --sweep rho=0:28:5 --sweep sigma=9,10,11 -n 2 --save 4",
    "events": "archived_spring.c --time 0:4 --sweep k=1:9:4 --sample push=normal:0:0.1 -n 9 --save 3"
    " --record centre:2 --summary x:max,mean --stats --histogram energy=0:4:5 --shard 0/2",
    "sensitivity": "lorenz96 -D N=4 --time 0:1 --sweep F=1:8:5 --save 3 --keep x[1] --observe levels.csv"
    " --sensitivity F,x[2]",
    "statistics": "gbm --time 0:1 --dt 0.125 --sweep mu=0,1 -n 25 --save 3 --keep none --stats"
    " --histogram x=0:4:8",
    "network": "yard_sale --time 0:6 --network towns.csv --exchange-every 1"
    " --agent-sample risk=uniform:0.1:0.5 -n 15 --save 3 --population w:gini --stats",
}
LARGE = "run lorenz --time 0:1 --sweep rho=0:28:2000 --save 100 -o large.h5"


@pytest.fixture(scope="module")
def archives(module_shoal):
    (module_shoal.folder / "towns.csv").write_text("source,target\nOslo,Malmö\nMalmö,Turku\n")
    (module_shoal.folder / "levels.csv").write_text("time,name,value\n0.5,x[0],1\n0.7,x[3],2\n")
    for name, options in KINDS.items():
        module_shoal(f"run {options} -o {name}.h5")
    module_shoal(f"run {KINDS['events'].replace('0/2', '1/2')} -o rest.h5")
    module_shoal("merge events.h5 rest.h5 --compress -o merged.h5")
    return module_shoal.folder


def open_in_xarray(path, engine="h5netcdf", **options):
    pytest.importorskip({"netcdf4": "netCDF4"}.get(engine, engine))
    return pytest.importorskip("xarray").open_dataset(path, engine=engine, **options)


def items_of(archive, kind):
    found = []
    archive.visititems(lambda name, item: found.append(item) if isinstance(item, kind) else None)
    return found


@pytest.mark.parametrize("name", [*KINDS, "merged"])
def test_every_axis_has_a_scale_in_h5py(archives, name):
    with h5py.File(archives / f"{name}.h5") as archive:
        for dataset in items_of(archive, h5py.Dataset):
            for axis, length in zip(dataset.dims, dataset.shape, strict=True):
                scale = dataset if dataset.is_scale else axis[0]
                assert scale == dataset.parent[axis.label]
                assert scale.shape == (length,)


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
@pytest.mark.parametrize("name", [*KINDS, "merged"])
def test_every_group_opens_with_labels_in_xarray(archives, name, engine):
    path = archives / f"{name}.h5"
    with h5py.File(path) as archive:
        groups = ["/", *(group.name for group in items_of(archive, h5py.Group))]
    for group in groups:
        with open_in_xarray(path, engine, group=group) as data:
            data.load()
            assert not any("phony" in axis for axis in data.dims)
            assert group.startswith("/provenance") or set(data.dims) <= set(data.coords)


@pytest.mark.skipif(not shutil.which("h5dump"), reason="h5dump is not installed")
@pytest.mark.parametrize("name", KINDS)
def test_h5dump_reads_it_all(archives, name):
    dump = subprocess.run(["h5dump", archives / f"{name}.h5"], capture_output=True, check=True)
    assert b"format_version" in dump.stdout and not dump.stderr


def test_labels_select_the_right_values(archives):
    with open_in_xarray(archives / "plain.h5") as data:
        assert (data.state.sel(component="x", time=0) == 1).all()
        assert data.status.attrs["flag_meanings"].split()[data.status.values[0]] == "success"
    with open_in_xarray(archives / "sensitivity.h5", group="sensitivity/x[2]") as data:
        assert (data.state.sel(component="x[1]", time=0) == 0).all()
        assert data.observed.dims == ("trajectory", "observation")
    with open_in_xarray(archives / "network.h5") as data:
        assert sorted(data.agent.values) == ["Malmö", "Oslo", "Turku"]
        assert data.state.dims == ("trajectory", "time", "agent", "component")


def test_a_map_is_one_reshape(shoal, tmp_path):
    (tmp_path / "rows.csv").write_text("x\n5\n6\n")
    shoal(f"run {KINDS['plain']} --table rows.csv -o map.h5")
    with h5py.File("map.h5") as archive:
        rho, sigma = (archive["grid"][name][:] for name in archive.attrs["grid"].split())
        shape = (archive.attrs["table_rows"], len(rho), len(sigma), archive.attrs["repeats"])
        inputs = dict(zip(archive["input"].asstr(), archive["inputs"][:].T, strict=True))
    assert (inputs["x"].reshape(shape) == np.reshape([5, 6], (2, 1, 1, 1))).all()
    assert (inputs["rho"].reshape(shape) == rho[:, None, None]).all()
    assert (inputs["sigma"].reshape(shape) == sigma[:, None]).all()


def test_wrong_files_are_refused_by_name(shoal, archives, tmp_path):
    whole = (archives / "plain.h5").read_bytes()
    for length in (len(whole) - 1, len(whole) // 2, 100):
        (tmp_path / "cut.h5").write_bytes(whole[:length])
        shoal.refuses("info cut.h5", saying="cut.h5 is truncated")
    (tmp_path / "text.h5").write_text("rho\n28\n")
    shoal.refuses("info text.h5", saying="text.h5 is not an HDF5 file")
    with h5py.File("foreign.h5", "w") as foreign:
        foreign["state"] = [1.0]
    shoal.refuses("info foreign.h5", saying="foreign.h5 is an HDF5 file, but not a Shoal archive")
    (tmp_path / "newer.h5").write_bytes(whole)
    with h5py.File("newer.h5", "r+") as newer:
        newer.attrs["format_version"] = 2
    shoal.refuses("info newer.h5", saying="newer.h5 has the newer format 2")


def test_an_archive_cannot_make_shoal_read_other_files(shoal, archives, tmp_path):
    shutil.copy(archives / "plain.h5", "linked.h5")
    with h5py.File("linked.h5", "r+") as archive:
        del archive["state_end"]
        archive["state_end"] = h5py.ExternalLink(archives / "plain.h5", "state_end")
    shoal.refuses("run lorenz --continue linked.h5 --time 1:2 -o next.h5", saying="/state_end")
    shutil.copy(archives / "network.h5", "named.h5")
    with h5py.File("named.h5", "r+") as archive:
        archive.attrs["options"] += f"network {archives / 'towns.csv'}\n"
    shoal.refuses("run yard_sale --continue named.h5 --time 6:7 -o next.h5", saying="file")


def test_what_a_user_adds_to_an_archive_does_no_harm(shoal, archives):
    shutil.copy(archives / "plain.h5", "noted.h5")
    with h5py.File("noted.h5", "r+") as archive:
        archive["notes/fit"] = np.ones((2, 3, 1, 1, 1))
        archive["notes/score"] = [1.5]
        archive.attrs["colours"] = ["red", "blue"]
    shoal("run lorenz --continue noted.h5 --time 1:2 -o next.h5")


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_file_size_limit_gives_a_clear_error(shoal, tmp_path):
    shoal(LARGE)
    size = (tmp_path / "large.h5").stat().st_size
    for limit in (size // 2, size - 1000, size + 10):
        shoal.refuses(LARGE, "--overwrite", saying="file-size limit", preexec_fn=limit_files_to(limit))
    for option in ("", "--compress"):
        shoal.refuses(
            "merge large.h5 -o m.h5", option, saying="file-size limit", preexec_fn=limit_files_to(10**5)
        )


def test_an_archive_larger_than_the_disk_is_refused_at_once(shoal):
    shoal.refuses(
        "run lorenz --time 0:1 --sweep rho=0:1:1e6 -n 1e6 --save 1000 -o a.h5", saying="the disk has"
    )
