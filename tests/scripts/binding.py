"""What the tests of the Python package share."""

import os

import pytest
from conftest import BACKEND, PYTHON_DIR, SOURCE_DIR, Shoal

if os.environ.get("SHOAL_SANITIZE"):
    pytestmark = pytest.mark.skip(reason="Python cannot load a library with sanitizers")
else:
    pytestmark = pytest.mark.filterwarnings("error::shoal.Notice", "error::shoal.FailureWarning")

ON = {"backend": BACKEND}
PATHS = [str(PYTHON_DIR), *filter(None, [os.environ.get("PYTHONPATH")])]
ENVIRONMENT = {**os.environ, "PYTHONPATH": os.pathsep.join(PATHS)}

# x = exp(-rate t), with arrays, observables and events.
DECAY = SOURCE_DIR / "tests" / "models" / "named_parts.c"


@pytest.fixture
def command(tmp_path, monkeypatch):
    """The fixture `shoal`, under a name that leaves that one to the package."""
    monkeypatch.chdir(tmp_path)
    return Shoal(tmp_path)
