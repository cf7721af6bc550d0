"""Every public function, as the header declares it, is called with NULL for each of its pointers."""

import ctypes
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

USAGE = 1
HANDLES = ("shoal_model *", "shoal_solver *", "shoal_archive *")
DECLARATION = re.compile(r"^SHOAL_(?:API|CHECKED) ([\w ]+?[ *]+)(shoal_\w+)\(([^)]*)\);", re.MULTILINE)


def handle_of(parameter):
    return next((kind for kind in HANDLES if kind in parameter and "**" not in parameter), None)


def call(library, declaration, handles):
    result, name, parameters = declaration
    arguments = []
    for parameter in [] if parameters == "void" else parameters.split(","):
        if "*" in parameter or "_fn " in parameter:
            arguments.append(handles.get(handle_of(parameter), ctypes.c_void_p()))
        elif "double" in parameter:
            arguments.append(ctypes.c_double(1))
        else:
            arguments.append(ctypes.c_int64(int("count" in parameter)))
    print(name, "with" if handles else "without", "handles", flush=True)
    code = getattr(library, name)(*arguments)
    if not handles and result.strip() == "shoal_code" and any(map(handle_of, parameters.split(","))):
        assert code == USAGE


def call_all(library_path, header):
    library = ctypes.CDLL(library_path)
    declarations = DECLARATION.findall(Path(header).read_text())
    assert len(declarations) > 80
    model, archive = ctypes.c_void_p(), ctypes.c_void_p()
    assert library.shoal_model_load(b"growing_wealth", None, ctypes.byref(model)) == 0
    assert library.shoal_archive_open(b"run.h5", ctypes.byref(archive)) == 0
    for declaration in declarations:
        call(library, declaration, {})
        if not declaration[1].endswith(("_free", "_close")):
            solver = ctypes.c_void_p()
            assert library.shoal_solver_create(model, ctypes.byref(solver)) == 0
            assert library.shoal_archive_restore(archive, solver) == 0
            assert library.shoal_solver_set_option(solver, b"backend", b"cpu") == 0
            call(library, declaration, dict(zip(HANDLES, [model, solver, archive], strict=True)))
            library.shoal_solver_free(solver)


@pytest.mark.skipif(bool(os.environ.get("SHOAL_SANITIZE")), reason="Python cannot load a sanitized library")
def test_no_function_crashes_on_null(shoal, bin_dir, source_dir):
    shoal(
        "run growing_wealth --backend cpu --time 0:1 --dt 0.5 --network ring:4:2 --exchange-every 0.5",
        "--sweep sigma=1,2 --force mu=normal:sigma=1,dt=1 -o run.h5",
    )
    library, header = bin_dir.parent / "lib" / "libshoal.so", source_dir / "include" / "shoal" / "shoal.h"
    done = subprocess.run(
        [sys.executable, __file__, library, header], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, (done.stdout.splitlines()[-1:], done.stderr)


if __name__ == "__main__":
    call_all(*sys.argv[1:])
