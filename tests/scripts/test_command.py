"""The command as a user meets it: help, arguments, errors, exit statuses and signals."""

import math
import os
import pty
import re
import resource
import shlex
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

DECAY = "run named_parts.c --time 0:1"
LONG = "run lorenz --sweep rho=28:30:1e6 --time 0:2000 --batch 64 --threads 1"


def test_help_names_every_command_and_each_has_examples(shoal):
    commands = re.findall(r"^  (\w+)  +[A-Z]", shoal("--help").stdout, re.M)
    assert commands == ["run", "validate", "info", "plot", "merge", "models", "import", "devices"]
    for command in commands:
        done = shoal(command, "--help", status=None)
        if "built without SUNDIALS" not in done.stderr:
            assert done.returncode == 0
            assert f"  shoal {command}" in done.stdout.partition("Examples")[2]
    assert re.fullmatch(r"shoal \d+\.\d+\.\d+\n", shoal("--version").stdout)
    assert shoal("help merge").stdout == shoal("merge -h").stdout
    assert "Usage" in shoal(status=2).stdout


def test_a_run_is_right_and_summarised(shoal, backend):
    done = shoal(
        "run named_parts.c --time=-1:0 --set x=-2 --sweep rate=1,2,3 -n2 --rtol=1e-9 --output out.h5"
    )
    with h5py.File("out.h5") as archive:
        expected = -2 * np.exp(-np.repeat([1, 2, 3], 2))
        np.testing.assert_allclose(archive["state_end"][:, 0], expected, rtol=1e-7)
    assert re.search(rf"rkf45, f64, on (the )?{backend.upper()}", done.stdout)
    assert re.search(r"^6 trajectories in .*/s\)", done.stdout, re.M)
    assert "6 success" in done.stdout
    assert "Wrote out.h5" in done.stdout
    assert done.stderr == ""
    assert os.listdir() == ["out.h5"]


def test_the_order_of_options_does_not_matter(shoal):
    Path("rows.csv").write_text("q[1],id\n7,1\n")
    done = shoal(
        "run named_parts.c --time -1:-0.5 --set q[2]=5 --table rows.csv --set q=3 -o out.h5 -o out.h5"
    )
    with h5py.File("out.h5") as archive:
        assert archive["state_end"][0, 1:].tolist() == [3, 7, 5]
    assert "'id'" in done.stderr
    shoal.refuses(DECAY, "--set q[1]=0 --table rows.csv -o new.h5", saying="'q[1]' is given twice", status=2)


def test_a_tolerance_that_does_nothing_is_noted(shoal):
    run = "run gbm --time 0:1 --dt 0.1 -o a.h5 --overwrite"
    assert "--rtol" not in shoal(run).stderr
    assert "--dt fixes the step" in shoal(run, "--rtol 1e-9").stderr


def test_failed_trajectories_give_status_3_and_are_counted(shoal):
    done = shoal(DECAY, "--set rate=0 --sweep gain=-1,0.5,4 -o out.h5", status=3)
    assert "2 success" in done.stdout
    assert re.search(r"1 (non-finite|step too small)\n.+\n(.+\n)*Wrote out.h5", done.stdout)


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        ("rnu lorenz", "did you mean 'run'?"),
        ("run keller_miksis --time 0:1 --set amp=1 -o out.h5", "did you mean 'amplitude'?"),
        ("run --time 0:1 -o out.h5", "an argument is missing"),
        ("run lorenz -o out.h5", "--time T0:T1"),
        ("run lorenz --time 0:1", "-o OUT.h5"),
        ("run lorenz extra --time 0:1 -o out.h5", "unexpected argument 'extra'"),
        ("run lorenz --time -o out.h5", "--time needs a value"),
        ("run lorenz --time 0:1 -o --overwrite", "-o needs a value"),
        ("run lorenz --time 0:1 -o out.h5 --overwirte", "did you mean '--overwrite'?"),
        ("run lorenz --time 0:1 -o out.h5 -overwrite", "did you mean '--overwrite'?"),
        ("run lorenz --time 0:1 -o out.h5 --hist x=0:1:4", "did you mean '--histogram'?"),
        ("run lorenz --time 0:1 -o out.h5 --zzzzzz", "see 'shoal run --help'"),
        ("run lorenz --time 0:1 -o out.h5 -n 2 --repeats 3", "-n is given twice"),
        ("run lorenz --time 0:1 -o out.h5 --rtol", "--rtol needs a value"),
        ("run lorenz --time 0:1 -o out.h5 --fast=1", "takes no value"),
        ("run lorenz --time 0:1 -o out.h5 --rtol 1e-3 --rtol 1e-4", "--rtol is given twice"),
        ("run lorenz --time 0:1 -o out.h5 --atol 1e-3 --atol 1e-4", "--atol is given twice"),
        ("run lorenz --time 0:1 -o out.h5 --set rho=1 --sweep rho=1,2", "'rho' is given twice"),
        ("run lorenz --time 0:1 -o out.h5 -DK=1 -D K=2", "'K' is given twice"),
        ("run lorenz --time 0:1 -o out.h5 --save 3 --save-every 0.1", "exclude each other"),
        ("run lorenz --time 0:1 -o out.h5 --resume --overwrite", "exclude each other"),
        ("run lorenz --time 0:1 -o out.h5 --set roh=1", "'rho'"),
        ("run lorenz --time 0:1x -o out.h5", "'1x' is not a number"),
        ("run lorenz --time 0:1 -o out.h5 --sweep rho=0:1:4e9 -n 4e9", "limit"),
        ("merge a.h5", "-o OUT.h5"),
        ("models lorentz --source", "did you mean 'lorenz'?"),
    ],
)
def test_wrong_usage_gets_one_line(shoal, words, saying):
    assert shoal.refuses(words, saying=saying, status=2).stderr.count("\n") == 1


def test_files_that_are_missing_or_in_the_way(shoal):
    Path("taken.h5").write_text("precious")
    shoal.refuses(DECAY, "-o taken.h5", saying="taken.h5")
    assert Path("taken.h5").read_text() == "precious"
    shoal.refuses(DECAY, "-o nowhere/out.h5", saying="nowhere", status=1)
    shoal.refuses(DECAY, "--table absent.csv -o out.h5", saying="absent.csv", status=1)
    shoal.refuses("run absent.c --time 0:1 -o out.h5", saying="absent.c")
    shoal.refuses("info taken.h5", saying="taken.h5", status=1)
    shoal(DECAY, "-o taken.h5 --overwrite")
    assert h5py.is_hdf5("taken.h5")


def test_a_file_size_limit_is_an_error_and_no_crash(shoal):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 22, 1 << 22))

    shoal.refuses(DECAY, "-n 1e6 -o out.h5", saying="out.h5", status=1, preexec_fn=limit)


def test_output_that_is_lost_is_an_error(shoal):
    with open("/dev/full", "w") as full:
        assert "standard output" in shoal("models", stdout=full, status=1).stderr


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_work_and_prints_the_command_that_resumes(shoal, number):
    name = Path("it's $HOME *.h5")
    with shoal.start(LONG, "--overwrite -o", name) as process:
        try:
            wait_for(lambda: "success" in shoal("info", Path(f"{name}.partial"), status=None).stdout)
            process.send_signal(number)
            stderr = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 1
    assert "\r" not in stderr
    assert os.listdir() == [f"{name}.partial"]
    hint = stderr.partition("Resume with:\n")[2]
    echoed = subprocess.run(
        ["sh", "-c", f"printf '%s\\n' {hint}"], capture_output=True, text=True, check=True
    )
    assert echoed.stdout.splitlines() == shoal.argv(LONG, "-o", name, "--resume")
    assert shlex.split(hint) == echoed.stdout.splitlines()
    assert "--resume" in shoal("info", Path(f"{name}.partial")).stdout


def test_a_terminal_gets_a_bar_with_the_time_left(shoal):
    screen, terminal = pty.openpty()
    seen = bytearray()
    with shoal.start(LONG, "-o out.h5", stderr=terminal, env={"TERM": "xterm"}) as process:
        os.close(terminal)
        try:
            wait_for(lambda: seen.extend(os.read(screen, 4096)) or b" of " in seen.partition(b"left")[2])
        finally:
            process.kill()
    os.close(screen)
    assert re.search(rb"\r\[[#.]+\] +\d+% +\d.* left +[\d,]+ of ", seen)


def test_models_are_listed_described_and_printed(shoal, source_dir):
    listed = [line.split()[0] for line in shoal("models").stdout.splitlines()]
    assert listed == sorted(path.stem for path in (source_dir / "models").glob("*.c"))
    assert shoal("models lorenz --source").stdout == (source_dir / "models" / "lorenz.c").read_text()
    described = shoal("models -D RATE=4", source_dir / "tests" / "models" / "named_parts.c").stdout
    for words in ("x=1", "q[2]=0", "rate=4", "twice=8 (from prepare)", "energy", "low  high", "rhs  observe"):
        assert words in described


def test_models_says_traced_with_counts_or_opaque_with_the_cause(shoal, tmp_path):
    # sigma (y - x), x (rho - z) - y and x y - beta z; only the first lacks a state.
    assert "traced: 8 operations, 8 Jacobian entries\n" in shoal("models lorenz").stdout
    path = tmp_path / "halving.c"
    path.write_text(
        "#include <shoal/model.h>\nSHOAL_STATES(x);\n"
        "void rhs(real t, const State *s, const Params *p, State *d)\n{\n"
        "    for (d->x = s->x; d->x > 1;) d->x /= 2;\n}\n"
    )
    assert f"opaque: {path}:5: a loop whose end depends on a real\n" in shoal("models", path).stdout


def test_devices_shows_the_cpu_and_a_gpu_or_why_not(shoal):
    assert re.fullmatch(r"((GPU \d+: .+\n)+|No GPU: .+\n)CPU: .+\n", shoal("devices").stdout)


def test_merge_and_info(shoal):
    for shard in range(2):
        shoal(DECAY, f"--sweep rate=1:2:500 -n 3 --shard {shard}/2 -o {shard}.h5")
    assert re.search(r"Shard +1/2: 750 trajectories from index 750", shoal("info 1.h5").stdout)
    shoal.refuses("merge 1.h5 -o all.h5", saying="0")
    shoal("merge 1.h5 0.h5 -o all.h5")
    shoal.refuses("merge 1.h5 0.h5 -o all.h5", saying="all.h5")
    shoal("merge 1.h5 0.h5 -o all.h5 --overwrite --compress")
    with h5py.File("all.h5") as archive:
        assert archive["state"].compression
        assert math.isclose(archive["state_end"][-1, 0], math.exp(-2), rel_tol=1e-4)
    info = shoal("info all.h5").stdout
    for words in (
        "1,500: 500 points x 3 repeats",
        "1,500 success",
        "--sweep rate=1:2:500",
        "/events/low/count",
    ):
        assert words in info


def test_info_prints_a_realisation_as_an_edge_list(shoal):
    def edges(words):
        lines = shoal("info out.h5 --edges", words).stdout.splitlines()
        return {frozenset(line.split("\t")) for line in lines if not line.startswith("#")}

    run = "run random_split --time 0:2 --exchange-every 1 -n 2 --overwrite -o out.h5 --network"
    shoal(run, "ring:5:2")
    assert edges("1") == {frozenset((str(i), str((i + 1) % 5))) for i in range(5)}
    shoal(run, "ba:40:2")
    assert edges("0") != edges("1")
    shoal.refuses("info out.h5 --edges 2", saying="2")
    Path("friends.csv").write_text("from,to\nAda,Bo\nBo,Cy Young\n")
    shoal(run, "friends.csv")
    assert edges("0") == {frozenset(("Ada", "Bo")), frozenset(("Bo", '"Cy Young"'))}
