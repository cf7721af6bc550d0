"""The package in a process, on the backend under test: memory, signals, threads and other libraries."""

import ctypes
import os
import pty
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import h5py
import pytest
from binding import ENVIRONMENT, ON, command, pytestmark  # noqa: F401

import shoal
from shoal._library import check, lib

ENDLESS = {"sweep": {"rho": "28:29:4096"}, "time": (0, 1e9), "max_steps": 2e9, **ON}
SHORT = {"sweep": {"rho": "0:28:1000"}, "time": (0, 1), **ON}


def start(script, **options):
    words = [sys.executable, "-c", f"import shoal, signal, sys\n{script}"]
    return subprocess.Popen(words, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True, **options)


def output_of(script):
    with start(script) as process:
        try:
            output = process.communicate(timeout=200)[0]
        finally:
            process.kill()
    assert process.returncode == 0
    return output


@pytest.mark.parametrize("precision", ["f64", "f32"])
def test_arrays_have_the_bits_of_the_command(command, precision):
    command(f"run lorenz --sweep rho=0:28:1000 --time 0:1 -n 2 --stats --precision {precision} -o a.h5")
    with (
        h5py.File("a.h5") as file,
        shoal.Solver("lorenz", n=2, stats=True, precision=precision, **SHORT) as solver,
    ):
        for batch in (0, 256, 0):
            solver.set(batch=batch)
            arrays = solver.run_arrays()
            for path in ("state", "state_end", "steps_accepted", "stats/mean", "stats/status_count"):
                assert (arrays[path.replace("/", "_")].ravel() == file[path][:].ravel()).all(), path
            assert solver.report.backend == ON["backend"] and solver.report.statuses == {"success": 2000}
            for array in arrays.values():
                array[...] = 99


def test_a_large_result_is_not_copied_and_its_memory_is_used_again():
    pytest.importorskip("xarray")
    if "VmHWM" not in Path("/proc/self/status").read_text():
        pytest.skip("this kernel does not give the peak of a process's memory")
    script = """
peak = lambda: int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
solver = shoal.Solver("lorenz", sweep={"rho": "0:28:10000"}, time=(0, 0.1), save=2, backend="cpu")
solver.run()
solver.set(save=500)
before = peak()
for _ in range(3):
    run = solver.run()
    print((peak() - before) / run.state.nbytes, run.state.values.ctypes.data)
    del run
"""
    lines = [line.split() for line in output_of(script).splitlines()]
    assert 0.5 < float(lines[-1][0]) < 1.2
    assert len({address for _, address in lines}) == 1


def test_the_library_refuses_memory_that_is_too_small_or_not_aligned():
    solver, size = shoal.Solver("lorenz", **SHORT), ctypes.c_int64()
    check(lib.solver_get_result_bytes(solver._handle, size))
    block = solver.run_arrays()["state"]
    with pytest.raises(shoal.UsageError, match="aligned"):
        check(lib.solver_set_result_memory(solver._handle, block.ctypes.data + 8, size))
    check(lib.solver_set_result_memory(solver._handle, block.ctypes.data, size.value - 1))
    with pytest.raises(shoal.UsageError, match=f"need {size.value} bytes"):
        check(lib.solver_run(solver._handle, None))


def test_a_view_alone_keeps_its_memory():
    solver = shoal.Solver("lorenz", **SHORT)
    view = solver.run_arrays()["state_end"][5:, 2].T
    expected = view.copy()
    solver.set({"sigma": 3})
    for _ in range(3):
        assert (solver.run_arrays()["state_end"][5:, 2] != expected).any()
    assert (view == expected).all()


@pytest.mark.parametrize(("number", "raised"), [("SIGINT", "KeyboardInterrupt"), ("SIGTERM", "SystemExit")])
def test_a_signal_stops_a_run_and_leaves_the_solver_usable(number, raised):
    """The script reports from another thread, which also shows that the run has released the GIL."""
    script = f"""
import threading
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGTERM, lambda *_: sys.exit())
running = threading.Event()
threading.Thread(target=lambda: running.wait() and print("running", flush=True)).start()
solver = shoal.Solver("lorenz", progress=lambda *_: running.set(), **{ENDLESS})
try:
    solver.run_arrays()
except {raised}:
    solver.set(time=(0, 1))
    print(solver.run_arrays()["status"].sum())
"""
    with start(script, stderr=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == "running\n"
            process.send_signal(getattr(signal, number))
            assert process.communicate(timeout=100) == ("4096\n", "")
        finally:
            process.kill()


def test_other_threads_run_meanwhile_but_cannot_take_the_solver():
    counts, ticks, stop = [0], [], threading.Event()

    def tick(done, total):
        ticks.append(counts[0])
        if len(ticks) == 4:
            with pytest.raises(shoal.UsageError, match="in use"):
                pool.submit(solver.close).result()
            raise TimeoutError

    def count():
        while not stop.wait(0.001):
            counts[0] += 1

    solver = shoal.Solver("lorenz", progress=tick, threads=1, **ENDLESS)
    with ThreadPoolExecutor(2) as pool:
        pool.submit(count)
        try:
            with pytest.raises(TimeoutError):
                solver.run_arrays()
        finally:
            stop.set()
    assert ticks[-1] - ticks[0] > 2 * len(ticks)  # with the GIL held, it could count only during a tick
    solver.close()
    with pytest.raises(shoal.UsageError, match="closed"):
        solver.run_arrays()


def test_threads_share_a_model_and_hdf5(command):
    model = shoal.Model("lorenz")

    def work(index):
        with shoal.Solver(model, set={"sigma": index}, **SHORT) as solver:
            solver.write(f"{index}.h5")
            return solver.run_arrays()["state"]

    with h5py.File("own.h5", "w") as own, ThreadPoolExecutor(4) as pool:
        for index, state in enumerate(list(pool.map(work, range(8)))):
            with h5py.File(f"{index}.h5") as file:
                file.copy("state", own, str(index))
            assert (own[str(index)][:] == state).all()


def test_a_terminal_gets_a_bar():
    pytest.importorskip("tqdm")
    ours, theirs = pty.openpty()
    subprocess.run(["stty", "cols", "100", "rows", "20"], stdin=theirs, check=True)
    with start(f"shoal.Solver('lorenz', **{ENDLESS}).run_arrays()", stderr=theirs) as process:
        os.close(theirs)
        deadline = threading.Timer(100, process.kill)
        deadline.start()
        try:
            shown = b""
            while b"/4096" not in shown:
                shown += os.read(ours, 4096)
        finally:
            deadline.cancel()
            process.kill()
            os.close(ours)


# Each gives the device's platform, and defines `total`, which works there.
NEIGHBOURS = {
    "jax": """
import jax
total = lambda a: float(jax.jit(lambda x: (x @ x.T).trace())(jax.numpy.asarray(a, "float32")))
on_gpu = jax.devices()[0].platform == "gpu"
""",
    "torch": """
import torch
on_gpu = torch.cuda.is_available()
total = lambda a: float((lambda x: (x @ x.T).trace())(torch.tensor(a, dtype=torch.float32, device="cuda")))
""",
}


@pytest.mark.parametrize("first", ["shoal", "neighbour"])
@pytest.mark.parametrize("name", NEIGHBOURS)
def test_it_shares_a_gpu(name, first):
    """The other library works before, during and after runs."""
    if ON["backend"] != "gpu":
        pytest.skip("this needs a GPU")
    pytest.importorskip(name)
    script = f"""
import os, numpy
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # other tests use the GPU too
options = {SHORT}
expected = shoal.Solver("lorenz", **{{**options, "backend": "cpu"}}).run_arrays()["state_end"]
if {first == "shoal"}:
    shoal.Solver("lorenz", **options).run_arrays()
{NEIGHBOURS[name]}
if not on_gpu:
    sys.exit(print("no GPU"))
totals = [total(expected)]
with shoal.Solver("lorenz", progress=lambda *_: totals.append(total(expected)), **options) as solver:
    for _ in range(3):
        state = solver.run_arrays()["state_end"]
        assert solver.report.backend == "gpu" and (state == expected).all()
        totals.append(total(state))
totals.append(total(state))
numpy.testing.assert_allclose(totals, (expected**2).sum(), rtol=1e-2)
print("shared")
"""
    output = output_of(script)
    if output == "no GPU\n":
        pytest.skip(f"{name} has no GPU")
    assert output == "shared\n"
