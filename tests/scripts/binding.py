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
# For SHOAL_CC, where most of a test's time would go to optimising kernels that run once.
QUICK_CC = os.environ.get("SHOAL_CC", f"{SOURCE_DIR / 'tests/support/quickly'} {os.environ.get('CC', 'cc')}")
ENVIRONMENT = {**os.environ, "PYTHONPATH": os.pathsep.join(PATHS)}

# x = exp(-rate t), with arrays, observables and events.
DECAY = SOURCE_DIR / "tests" / "models" / "named_parts.c"

# A model as text, which needs the macro SCALE.
SOURCE = """#include <shoal/model.h>
SHOAL_STATES(x);
SHOAL_PARAMS(input, status);
void rhs(real t, const State *s, const Params *p, State *d) { d->x = SCALE * p->input + p->status; }
"""


@pytest.fixture
def command(tmp_path, monkeypatch):
    """The fixture `shoal`, under a name that leaves that one to the package."""
    monkeypatch.chdir(tmp_path)
    return Shoal(tmp_path)


@pytest.fixture(autouse=True)
def quick_cpu_kernels(monkeypatch):
    """Applies to the files that import it."""
    if BACKEND == "cpu":
        monkeypatch.setenv("SHOAL_CC", QUICK_CC)
