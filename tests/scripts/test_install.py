"""An installation of this build, used after it has been moved. tools/check-packages has the slow checks."""

import os
import re
import shlex
import subprocess

import h5py
import numpy as np
import pytest

STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]


def call(*words, **options):
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{done.args}\n{done.stdout}{done.stderr}"
    return done.stdout


@pytest.fixture(scope="module")
def prefix(bin_dir, tmp_path_factory):
    if not (bin_dir.parent / "cmake_install.cmake").exists() or os.environ.get("SHOAL_SANITIZE"):
        pytest.skip("this needs a CMake build folder without sanitizers")
    folder = tmp_path_factory.mktemp("installed")
    call("cmake", "--install", bin_dir.parent, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def lib(prefix):
    return next(prefix.rglob("libshoal.so")).parent


@pytest.fixture(scope="module")
def consumer(source_dir):
    return source_dir / "tests" / "consumer"


def check_driver(program, consumer):
    archive = program.with_suffix(".h5")
    call(program, consumer / "decay.c", archive, cwd=program.parent)
    with h5py.File(archive) as file:
        np.testing.assert_allclose(file["state_end"][:, 0], np.exp(-np.linspace(0, 1, 5)), rtol=1e-5)


def test_cmake_finds_the_shared_and_the_static_library(prefix, consumer, tmp_path):
    call("cmake", "-S", consumer, "-B", tmp_path, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", tmp_path)
    check_driver(tmp_path / "driver", consumer)
    check_driver(tmp_path / "static_driver", consumer)
    assert "[libshoal.so.0]" in call("readelf", "-d", tmp_path / "driver")
    assert "libshoal" not in call("readelf", "-d", tmp_path / "static_driver")


@pytest.mark.parametrize("compiler", ["cc -std=c99", "c++ -x c++ -std=c++11"])
def test_pkg_config_serves_c99_and_cpp(compiler, lib, consumer, tmp_path):
    environment = {**os.environ, "PKG_CONFIG_PATH": str(lib / "pkgconfig")}
    flags = shlex.split(call("pkg-config", "--cflags", "--libs", "shoal", env=environment))
    call(*compiler.split(), *STRICT, consumer / "driver.c", *flags, "-o", tmp_path / "driver")
    check_driver(tmp_path / "driver", consumer)


@pytest.mark.parametrize("language", ["-x c -std=c99", "-x c++ -std=c++11 -DOMPI_SKIP_MPICXX"])
def test_each_header_for_drivers_stands_alone(language, prefix):
    for name, compiler in {"shoal": "cc", "team": "cc", "validate": "cc", "mpi": "mpicc"}.items():
        if (prefix / f"include/shoal/{name}.h").exists():
            words = [compiler, *language.split(), *STRICT, "-fsyntax-only", f"-I{prefix}/include", "-"]
            call(*words, input=f"#include <shoal/{name}.h>\n")


def test_the_command_runs_validates_and_plots(prefix, lib, consumer, tmp_path):
    shoal = prefix / "bin" / "shoal"
    assert str(prefix) in call("ldd", shoal)
    call(shoal, "run", consumer / "decay.c", "--sweep=rate=0:1:5", "--time=0:1", "-o", "a.h5", cwd=tmp_path)
    if (lib / "libshoal_validate.so").exists():
        call(shoal, "validate", "a.h5", "--model", consumer / "decay.c", cwd=tmp_path)
    call(shoal, "plot", "a.h5", "-o", "a.png", cwd=tmp_path)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    if (lib / "libshoal_mpi.so").exists():
        assert f"{prefix}/bin/../lib" in call("ldd", prefix / "bin" / "shoal-mpi")
    assert ".TH" in (prefix / "share/man/man1/shoal.1").read_text()


def test_nothing_installed_names_the_source_or_the_build(prefix, source_dir, bin_dir):
    for file in filter(os.path.isfile, prefix.rglob("*")):
        content = file.read_bytes()
        if b".debug_info" not in content and file.suffix != ".pyc":
            assert os.fsencode(f"{source_dir}/src") not in content, file
            assert os.fsencode(f"{source_dir}/include") not in content, file
            assert os.fsencode(f"{bin_dir.parent}/") not in content, file


def defined_symbols(*arguments):
    return set(re.findall(r"^[0-9a-f]+ \w (\S+)$", call("nm", "--defined-only", *arguments), re.MULTILINE))


def test_libraries_export_what_their_headers_declare_and_no_more(prefix, lib):
    declared = {}
    for header in (prefix / "include" / "shoal").glob("*.h"):
        library = f"libshoal_{header.stem}.so" if header.stem in ("validate", "mpi") else "libshoal.so"
        names = re.findall(r"^SHOAL_(?:API|CHECKED)[^(]*\b(\w+)\(", header.read_text(), re.MULTILINE)
        declared.setdefault(library, set()).update(names)
    assert "shoal_solver_run" in declared["libshoal.so"]
    for library, names in declared.items():
        assert defined_symbols("-D", lib / library) == names
    assert defined_symbols("-g", lib / "libshoal.a") == declared["libshoal.so"]
