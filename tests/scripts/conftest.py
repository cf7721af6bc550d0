"""What the script tests share: the built command, on the back end under test.

SHOAL_BIN_DIR names the folder of the built programs (default: build/bin), and
SHOAL_TEST_BACKEND is cpu (the default) or gpu. Without a GPU, gpu tests are skipped.
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE_DIR = Path(os.environ.get("SHOAL_SOURCE_DIR", Path(__file__).parents[2])).resolve()
BIN_DIR = Path(os.environ.get("SHOAL_BIN_DIR", SOURCE_DIR / "build" / "bin")).resolve()
BACKEND = os.environ.get("SHOAL_TEST_BACKEND", "cpu")
SKIPPED = 77  # the exit status that CTest reads as "skipped"
PYTHON_DIR = BIN_DIR.parent / "share" / "shoal" / "python"  # holds the build's copy of the package
sys.path.insert(0, str(PYTHON_DIR))


class Shoal:
    """Runs the command in one folder.

    A string is split as a shell would split it, and anything else is one word:
    shoal("run lorenz --time 0:1 -o", path). `run` gets the back end under test unless it
    names one, and the name of a file in tests/models stands for that file.
    """

    def __init__(self, folder):
        self.folder = folder
        self.program = BIN_DIR / "shoal"

    def argv(self, *parts):
        words = []
        for part in parts:
            words += shlex.split(part) if isinstance(part, str) else [str(part)]
        if words[:1] == ["run"] and len(words) > 1:
            model = SOURCE_DIR / "tests" / "models" / words[1]
            if model.is_file() and not (self.folder / words[1]).exists():
                words[1] = str(model)
            if not any(word.startswith(("--backend", "--device")) for word in words):
                words[1:1] = ["--backend", BACKEND]
        return [str(self.program), *words]

    def start(self, *parts, env=None, **options):
        """Starts the command. `env` adds to the environment; `options` go to Popen."""
        defaults = {"cwd": self.folder, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        environment = {**os.environ, **(env or {})}
        return subprocess.Popen(self.argv(*parts), env=environment, text=True, **{**defaults, **options})

    def __call__(self, *parts, status=0, timeout=300, **options):
        """Runs to the end, and demands this exit status (any, if it is None)."""
        with self.start(*parts, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=timeout)
            finally:
                process.kill()
        done = subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)
        assert status in (None, done.returncode), (
            f"{shlex.join(done.args)} gave {done.returncode}:\n{stdout}{stderr}"
        )
        return done

    def refuses(self, *parts, saying, status=None, **options):
        """The command fails with an error that holds `saying`, and leaves no file behind."""
        before = set(self.folder.rglob("*"))
        done = self(*parts, status=status, **options)
        assert done.returncode in (1, 2), done
        assert saying in done.stderr.partition("error: ")[2], done.stderr
        assert set(self.folder.rglob("*")) == before
        return done


@pytest.fixture(scope="session", autouse=True)
def backend():
    """The back end under test. Every test asks for it, so that none passes as a GPU test without one."""
    if BACKEND == "gpu":
        devices = Shoal(SOURCE_DIR)("devices").stdout
        if "GPU 0:" not in devices:
            pytest.skip(devices.splitlines()[0])
    return BACKEND


@pytest.fixture(scope="session")
def source_dir():
    return SOURCE_DIR


@pytest.fixture(scope="session")
def bin_dir():
    return BIN_DIR


@pytest.fixture
def shoal(backend, tmp_path, monkeypatch):
    """The command, in an empty folder that is also the test's working directory."""
    monkeypatch.chdir(tmp_path)
    return Shoal(tmp_path)


@pytest.fixture(scope="module")
def module_shoal(backend, tmp_path_factory):
    """The command in `module_shoal.folder`, for fixtures that make an archive for many tests."""
    return Shoal(tmp_path_factory.mktemp("shared"))


def pytest_sessionfinish(session, exitstatus):
    """A run in which every test was skipped must not count as passed."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if (
        exitstatus in (0, pytest.ExitCode.NO_TESTS_COLLECTED)
        and reporter.stats.get("skipped")
        and not reporter.stats.get("passed")
    ):
        session.exitstatus = SKIPPED
