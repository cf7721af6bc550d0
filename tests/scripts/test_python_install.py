"""pip installs a git URL, which is then deleted. tools/check-pip does more, with packages from PyPI."""

import math
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

NEEDED = (
    "CMakeLists.txt LICENSE README.md pyproject.toml cli cmake include integrators io models mpi python src"
)
CLEAN = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "SHOAL_PYTHON")}


def call(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, env=CLEAN, **options)
    assert done.returncode == 0, f"{done.args}\n{done.stdout}{done.stderr}"
    return done.stdout


def commit_copy(source_dir, repository):
    repository.mkdir()
    call("cp", "-R", *NEEDED.split(), "validation", ".gitignore", repository, cwd=source_dir)
    call("git", "init", cwd=repository)
    call("git", "add", ".", cwd=repository)
    call("git", "-c", "user.name=Test", "-c", "user.email=test@localhost", "commit", "-m.", cwd=repository)


@pytest.fixture(scope="module")
def venv(source_dir, tmp_path_factory):
    """It borrows the dependencies from this Python, and is built without optimising, to save time."""
    if os.environ.get("SHOAL_SANITIZE") or not shutil.which("git"):
        pytest.skip("this needs git, and no sanitizers")
    pytest.importorskip("scikit_build_core")
    folder = tmp_path_factory.mktemp("pip")
    venv, repository = folder / "venv", folder / "repository"
    commit_copy(source_dir, repository)
    call(sys.executable, "-m", "venv", "--without-pip", venv)
    borrowed = [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]
    (next(venv.glob("lib/*/site-packages")) / "borrowed.pth").write_text("\n".join(borrowed))
    options = [
        "--no-index",
        "--no-build-isolation",
        "--no-cache-dir",
        "--config-settings=cmake.build-type=Plain",
    ]
    call(venv / "bin/python", "-m", "pip", "install", *options, f"git+file://{repository}")
    shutil.rmtree(repository)
    return venv


def test_the_readmes_example_runs(venv, source_dir, tmp_path):
    example = re.search(r"^```python\n(.*?)^```", (source_dir / "README.md").read_text(), re.S | re.M)[1]
    check = "print(shoal.__file__, float(run.state_end.sel(rho=5, method='nearest')[2]), float(run.rho[18]))"
    place, z, rho = call(venv / "bin/python", "-c", example + check, cwd=tmp_path).split()[-3:]
    assert Path(place).is_relative_to(venv)
    assert math.isclose(float(z), float(rho) - 1, abs_tol=1e-2)  # the fixed point
    assert Path(place).with_name("py.typed").exists()


def test_the_command_comes_along(venv, bin_dir, tmp_path):
    shoal = venv / "bin/shoal"
    assert call(shoal, "--version") == call(bin_dir / "shoal", "--version")
    call(shoal, "run", "lorenz", "--sweep=rho=0:28:4", "--time=0:1", "--save=9", "-o", "a.h5", cwd=tmp_path)
    call(shoal, "plot", "a.h5", "-o", "a.png", cwd=tmp_path)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    if (bin_dir.parent / "lib/libshoal_validate.so").exists():
        assert "Verdict: pass" in call(shoal, "validate", "a.h5", cwd=tmp_path)
        call(venv / "bin/python", "-c", "import shoal; assert shoal.validate('a.h5')", cwd=tmp_path)
