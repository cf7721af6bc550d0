"""The files around a run: headers, macros, inputs that must survive it, and compression."""

import os
from pathlib import Path

import h5py
import numpy as np
import pytest

RUN = "--time 0:1 --overwrite -o out.h5"
MODEL = """#include <shoal/model.h>
%s
SHOAL_STATES(x);
void rhs(real t, const State *s, const Params *p, State *d) { d->x = RATE; }
"""


def end(path="out.h5"):
    with h5py.File(path) as archive:
        return archive["state_end"][0]


def compiler():
    return os.environ.get("SHOAL_CC", "cc")


@pytest.mark.parametrize("way", ["CPATH", "-I", "-isystem"])
def test_a_header_on_the_search_path_is_followed_and_archived(shoal, way):
    Path("headers/lab").mkdir(parents=True)
    Path("model.c").write_text(MODEL % ("#include <lab/rate.h>" if way == "-I" else '#include "lab/rate.h"'))
    Path("headers/lab/rate.h").write_text('#include "value.h"\n#define RATE VALUE\n')
    folder = shoal.folder / "headers"
    env = {"CPATH": "headers"} if way == "CPATH" else {"SHOAL_CC": f"{compiler()} {way} {folder}"}
    for value in 2, 3:
        Path("headers/lab/value.h").write_text(f"#define VALUE {value}\n")
        shoal("run model.c", RUN, env=env)
        assert end() == pytest.approx(value)
    with h5py.File("out.h5") as archive:
        assert list(archive["provenance/file"].asstr()) == [
            "model.c",
            "<include>/lab/rate.h",
            "<include>/lab/value.h",
        ]
    if "validate" in shoal("--help").stdout:
        folder.rename("gone")
        shoal("validate out.h5 --trust-model")


@pytest.mark.parametrize("forced", [False, True])
def test_a_header_that_no_line_names_still_keys_the_cache(shoal, forced):
    header = shoal.folder / "rate.h"
    Path("model.c").write_text(MODEL % ("" if forced else f'#define NAME "{header}"\n#include NAME'))
    env = {"SHOAL_CC": f"{compiler()} -include {header}"} if forced else {}
    for value in 2, 3:
        header.write_text(f"#define RATE {value}\n")
        assert f"archives will not hold {header}" in shoal("run model.c --backend cpu", RUN, env=env).stderr
        assert end() == pytest.approx(value)


def test_a_system_header_is_not_archived(shoal):
    Path("model.c").write_text(MODEL % "#include <errno.h>\n#define RATE EDOM")
    assert "warning" not in shoal("run model.c --backend cpu", RUN).stderr
    with h5py.File("out.h5") as archive:
        assert len(archive["provenance/file"]) == 1


def test_a_macro_that_is_an_expression_has_its_value(shoal):
    shoal("run lorenz96 -D N=8", RUN)
    expected = end()
    shoal("run lorenz96 -D N=2*4", RUN)
    assert np.array_equal(end(), expected)
    terms = {"A": "1e+0 + 2", "B": "-t*0 - -4", "C": "fmax(1, 2) * s->x * 0 + 5", "D": "1 < 2 ? 7 : 8"}
    Path("model.c").write_text(
        MODEL
        % (
            "typedef TYPE Pointer;\n#define RATE 1 / (real)A + 8 / B + 1 / C + 2 * D + list[0]\n"
            "static const real list[] = {LIST};"
        )
    )
    macros = [f"-D '{name}={value}'" for name, value in terms.items()]
    shoal("run model.c -D 'TYPE=const real *' -D LIST=1,1+1", *macros, RUN)
    assert end() == pytest.approx(1 / 3 + 2 + 1 / 5 + 14 + 1)


@pytest.mark.parametrize(
    ("options", "text"),
    [
        ("lorenz --table in", "rho\n1\n"),
        ("lorenz --table link", "rho\n1\n"),
        ("lorenz --force rho=table:in:time=1", "0,1\n1,1\n"),
        ("lorenz --schedule in", "time,target,add\n0,x,1\n"),
        ("lorenz --observe in:x", "time,value\n0,1\n"),
        ("random_split --exchange-every 1 --network in", "0 1\n"),
        ("random_split --exchange-every 1 --network complete:2 --agent-table in", "w\n1\n2\n"),
        ("./in", MODEL % "#define RATE 1"),
    ],
)
def test_an_archive_never_replaces_an_input(shoal, options, text):
    Path("in").write_text(text)
    Path("link").symlink_to("in")
    shoal.refuses("run", options, "--time 0:1 --overwrite -o ./in", saying="is an input of this run")
    assert Path("in").read_text() == text


def test_a_run_may_replace_the_archive_that_it_continues(shoal):
    shoal("run lorenz", RUN)
    shoal("run lorenz --continue out.h5 --time 1:2 --overwrite -o out.h5")


def test_settings_that_give_less_than_they_seem_to_have_a_notice(shoal):
    Path("runs.csv").write_text("rho\n1\n2\n")
    assert "the variances are NaN" in shoal("run lorenz --table runs.csv --stats", RUN).stderr
    assert "NaN" not in shoal("run lorenz --table runs.csv --stats -n 2", RUN).stderr
    assert "outweighs --rtol 1e-13" in shoal("run lorenz --rtol 1e-13", RUN).stderr
    assert "outweighs" not in shoal("run lorenz --rtol 1e-13 --atol 1e-13", RUN).stderr


def contents(path):
    """Every dataset and root attribute, but the options of the machine."""
    found = {}
    with h5py.File(path) as archive:
        archive.visit_links(lambda name: found.update({name: archive[name]}))
        datasets = {name: item for name, item in found.items() if isinstance(item, h5py.Dataset)}
        attributes = {name: value for name, value in archive.attrs.items() if name != "machine_options"}
        return attributes, {name: (item.dtype, repr(item[()].tolist())) for name, item in datasets.items()}


def test_compressed_runs_hold_the_same_and_merge_resume_and_continue(shoal):
    run = "run gbm --time 0:1 --dt 0.25 --save 5 --sweep sigma=0,0.5,0 -n 500 --stats"
    shoal(run, "-o plain.h5")
    shoal(run, "--compress -o small.h5")
    assert contents("small.h5") == contents("plain.h5")
    assert Path("small.h5").stat().st_size < Path("plain.h5").stat().st_size
    with h5py.File("small.h5") as archive:
        assert archive["state"].compression == "gzip"
    shoal(run, "--resume -o small.h5")
    for shard in 0, 1:
        shoal(run, f"--compress --shard {shard}/2 -o part{shard}.h5")
    shoal("merge part0.h5 part1.h5 -o merged.h5")
    assert contents("merged.h5") == contents("plain.h5")
    for name in "plain", "small":
        shoal(f"run gbm --continue {name}.h5 --time 1:2 --dt 0.25 --compress -o after_{name}.h5")
    assert contents("after_small.h5")[1] == contents("after_plain.h5")[1]
    assert not list(shoal.folder.glob("*.partial*"))
