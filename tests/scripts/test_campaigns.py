"""Real kills, real MPI ranks, and a GPU that another program has filled."""

import ctypes
import os
import random
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "tools"))
from kill_and_resume import RUNS, differences, torment

MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "ASAN_OPTIONS": "detect_leaks=0",  # Open MPI leaks
}


@pytest.mark.parametrize("name", RUNS)
def test_killed_runs_resume_to_the_same_bits(shoal, tmp_path, name):
    kills, runs = torment(shoal.argv(f"run {RUNS[name]}"), tmp_path, 4, random.Random(1))
    assert kills >= 4 and runs >= 1


def test_a_signal_does_not_wait_for_the_compiler(shoal, tmp_path):
    compiler = tmp_path / "slow-cc"
    compiler.write_text(  # the model is loaded before the run claims its file, and the kernel after
        f"#!/bin/sh\nif [ -e {tmp_path}/a.h5.partial.new ]; then touch {tmp_path}/busy; exec sleep 5; fi\n"
        'exec cc "$@"\n'
    )
    compiler.chmod(0o755)
    slow = {"SHOAL_CC": str(compiler), "SHOAL_CACHE_DIR": str(tmp_path / "cache")}
    with shoal.start("run lorenz --backend cpu --time 0:1 -o a.h5", env=slow) as run:
        while run.poll() is None and not (tmp_path / "busy").exists():
            time.sleep(0.01)
        run.terminate()
        assert "interrupted before the work began" in run.communicate()[1]
    assert run.returncode == 1
    shoal("run lorenz --time 0:1 -o a.h5")
    assert [path.name for path in tmp_path.glob("a.h5*")] == ["a.h5"]


@pytest.mark.skipif(
    "SHOAL_TEST_FILL_GPU" not in os.environ, reason="starves other programs: set SHOAL_TEST_FILL_GPU"
)
def test_a_gpu_that_another_program_has_filled_is_refused_or_passed_over(shoal, backend):
    if backend != "gpu":
        pytest.skip("needs a GPU")
    cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
    free, total, taken = ctypes.c_size_t(), ctypes.c_size_t(), ctypes.c_uint64()
    assert cuda.cuInit(0) == 0 and cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
    try:
        assert cuda.cuCtxSetCurrent(context) == 0
        assert cuda.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total)) == 0
        assert cuda.cuMemAlloc_v2(ctypes.byref(taken), ctypes.c_size_t(free.value - (32 << 20))) == 0
        shoal.refuses("run lorenz --time 0:1 -o a.h5", saying="memory")
        assert "using the CPU" in shoal("run lorenz --time 0:1 --backend auto -o a.h5").stderr
    finally:
        cuda.cuDevicePrimaryCtxRelease_v2(0)


@pytest.fixture
def mpirun(shoal, bin_dir):
    """Starts groups of ranks, each given as (count, the arguments of `shoal`, or the path of a program)."""
    if not (bin_dir / "shoal-mpi").exists() or not shutil.which("mpirun"):
        pytest.skip("built without MPI")
    started = []

    def start(*groups):
        programs = []
        for count, arguments in groups:
            own = isinstance(arguments, Path)
            program = [arguments] if own else [bin_dir / "shoal-mpi", *shoal.argv(arguments)[1:]]
            programs += [shlex.join(map(str, program))] * count
        # Debian 13's mpirun crashes on any list of programs, so each rank picks its own.
        cases = "".join(f"{rank}) exec {program};; " for rank, program in enumerate(programs))
        words = ["-n", str(len(programs)), "sh", "-c", f"case $OMPI_COMM_WORLD_RANK in {cases}esac"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "stdin": subprocess.DEVNULL}
        environment = {**os.environ, **MPI_SETTINGS}
        started.append(subprocess.Popen(["mpirun", *words], env=environment, text=True, **pipes))
        return started[-1]

    yield start
    for job in started:
        job.terminate()
        job.wait()


def finish(job, succeeds=True):
    output = job.communicate(timeout=300)[0]
    assert (job.returncode == 0) == succeeds, output
    return output


@pytest.mark.parametrize("name", RUNS)
def test_one_process_seven_shards_and_four_ranks_agree(shoal, mpirun, tmp_path, name):
    shoal(f"run {RUNS[name]} -o one.h5")
    for shard in range(7):
        shoal(f"run {RUNS[name]} --shard {shard}/7 -o shard{shard}.h5")
    shoal("merge -o merged.h5", *tmp_path.glob("shard*.h5"))
    output = finish(mpirun((4, f"run {RUNS[name]} -o ranks.h5")))
    assert output.count("ranks.h5") == 1
    assert differences("one.h5", "merged.h5") == []
    assert differences("one.h5", "ranks.h5") == []


def test_a_study_of_patients_survives_kills_and_ranks(shoal, mpirun, tmp_path):
    rows = [f"{i},0,{i},{i % 5 + 1},9,.,{50 + i % 40}\n{i},{i % 30},.,.,.,1,." for i in range(1, 301)]
    (tmp_path / "study.csv").write_text("\n".join(["ID,TIME,AMT,II,ADDL,DV,WEIGHT", *rows]))
    study = tmp_path / "study.csv"
    run = f"run dosed.c --time 0:48 --schedule {study} --observe {study}:conc --sweep k=0:1:30 --batch 70"
    run += " --sensitivity k"
    shoal(f"{run} -o one.h5")
    finish(mpirun((3, f"{run} -o ranks.h5")))
    assert differences("one.h5", "ranks.h5") == []
    kills, runs = torment(shoal.argv(run), tmp_path, 2, random.Random(1))
    assert kills >= 2 and runs >= 1


def test_a_c_driver_brings_its_own_communicator(shoal, mpirun, bin_dir):
    assert "10000 succeeded" in finish(mpirun((2, bin_dir / "mpi_example")))
    shoal("run lorenz --sweep rho=0:28:10000 --time 0:1 -o one.h5")
    assert differences("one.h5", "sweep.h5") == []


SPY = r"""
#include <shoal/mpi.h>
#include <shoal/team.h>
#include <stdio.h>

shoal_code shoal_solver_write_team(shoal_solver *solver, const char *path, shoal_write_mode mode,
                                   const shoal_team *team)
{
    printf("rank %d of %d takes GPU %d\n", team->rank, team->size, team->local_rank);
    return SHOAL_OK;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    return shoal_mpi_write(NULL, "", SHOAL_CREATE, MPI_COMM_SELF) || MPI_Finalize();
}
"""


def test_communicators_that_share_a_machine_take_different_gpus(mpirun, source_dir, tmp_path):
    (tmp_path / "spy.c").write_text(SPY)
    sources = [f"-I{source_dir}/include", source_dir / "mpi" / "write.c", "spy.c"]
    subprocess.run(["mpicc", "-D_GNU_SOURCE", *sources, "-o", "spy"], check=True)
    output = finish(mpirun((2, tmp_path / "spy")))
    assert "rank 0 of 1 takes GPU 0" in output and "rank 0 of 1 takes GPU 1" in output


def ranks_of(job):
    children = Path(f"/proc/{job.pid}/task").glob("*/children")
    return sorted(int(child) for listing in children for child in listing.read_text().split())


@pytest.mark.parametrize(("rank", "how"), [(0, signal.SIGKILL), (2, signal.SIGKILL), (1, signal.SIGTERM)])
def test_a_run_resumes_after_a_rank_is_killed(shoal, mpirun, tmp_path, rank, how):
    command = "run gbm --time 0:1 --dt 0.25 --sweep mu=0:1:3 -n 400000 --keep none --stats"
    shoal(f"{command} -o one.h5")
    job = mpirun((3, f"{command} --batch 1 -o ranks.h5"))  # so slow that it cannot finish first
    partial = tmp_path / "ranks.h5.partial"
    while job.poll() is None and not partial.exists():
        time.sleep(0.005)
    time.sleep(0.2)
    os.kill(ranks_of(job)[rank], how)
    finish(job, succeeds=False)
    assert partial.exists() and not (tmp_path / "ranks.h5").exists()
    finish(mpirun((2, f"{command} -o ranks.h5 --resume")))
    assert differences("one.h5", "ranks.h5") == []


@pytest.mark.parametrize(
    ("other", "saying"),
    [
        ("lorenz --seed 1", "rank 1: this rank has 'seed 1', and rank 0 has 'seed 0'"),
        ("missing.c", "missing.c"),
    ],
)
def test_ranks_that_disagree_leave_nothing(mpirun, tmp_path, other, saying):
    job = mpirun((1, "run lorenz --time 0:1 -o a.h5"), (1, f"run {other} --time 0:1 -o a.h5"))
    assert saying in finish(job, succeeds=False)
    assert list(tmp_path.iterdir()) == []
