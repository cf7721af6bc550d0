"""Kernels use cuRAND's Philox where its header can compile, and Shoal's own elsewhere, with the same bits."""

import os
import shutil
import subprocess
from pathlib import Path

import h5py
import pytest

TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
HEADER = TOOLKIT / "include" / "curand_philox4x32_x.h"
RUN = "run gbm --time 0:1 --dt 0.1 -n 1000 --sample mu=normal:0:1"


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    """A home with NVRTC alone. The files are no symbolic links, which would lead back to the toolkit."""
    if not HEADER.exists():
        pytest.skip("this needs the CUDA toolkit")
    home = tmp_path_factory.mktemp("cuda")
    (home / "lib").mkdir()
    for pattern in "libnvrtc.so.??", "libnvrtc-builtins.so.??.?":
        for library in (TOOLKIT / "lib64").glob(pattern):
            shutil.copy(library, home / "lib")
    yield home
    shutil.rmtree(home)


@pytest.mark.parametrize("headers", ["none", "as pip installs them", "all"])
def test_noise_with_and_without_the_header(shoal, backend, bin_dir, libraries, headers):
    if headers == "as pip installs them":
        (libraries / "include").mkdir()
        shutil.copy(HEADER, libraries / "include")
    home = TOOLKIT if headers == "all" else libraries
    env = {"CUDA_HOME": str(home), "SHOAL_KEEP_DIR": str(shoal.folder / "kept")}
    if backend == "gpu":
        shoal(RUN, "-o gpu.h5", env=env)
        shoal(RUN, "--backend cpu -o cpu.h5")
        with h5py.File("gpu.h5") as gpu, h5py.File("cpu.h5") as cpu:
            assert gpu["state_end"][:].tobytes() == cpu["state_end"][:].tobytes()
    else:
        subprocess.run([bin_dir / "unit_cubins", "one_noisy_kernel"], env={**os.environ, **env}, check=True)
    commands = [path.read_text() for path in shoal.folder.glob("kept/*.cubin/command.sh")]
    assert commands
    for command in commands:
        assert str(home.resolve()) in command
        assert ("-DSHOAL_CURAND" in command) == (headers == "all")
