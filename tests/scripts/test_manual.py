"""The README and the manual: their examples run, their links resolve, and they name every option.

Each page has a scratch folder with a copy of examples/, where its blocks run in order:
  sh, python   are run
  c            is written to the file that a first line `/* NAME.c */` names;
               or, if it begins with #include and has a `main`, is compiled and run
Other blocks are for reading only.
"""

import math
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import h5py
import numpy as np
import pytest
from conftest import BIN_DIR, PYTHON_DIR, SOURCE_DIR

PAGES = {page.name: page for page in [*SOURCE_DIR.glob("README.md"), *sorted(SOURCE_DIR.glob("docs/*.md"))]}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
FILE_NAME = re.compile(r"/\* ([\w/]+\.c) \*/\n")

# How a command says that an optional package is missing.
ABSENT = (
    "No module named 'xarray'",
    "No module named 'pandas'",
    "No module named 'matplotlib'",
    "ASan runtime does not come first",  # Python cannot load a library with sanitizers
    "dependencies may not be installed",  # xarray's engines
    "plotting needs matplotlib",
    "importing SBML needs libsbml",
    "built without SUNDIALS",
)

# Drivers are compiled as the kernels are, and so with any sanitizers.
PRELUDE = 'cc() { command ${SHOAL_CC:-cc} "$@"; }\n'


def blocks_of(name):
    return BLOCK.findall(PAGES[name].read_text())


def environment(backend):
    folders = {
        "PATH": BIN_DIR,
        "PYTHONPATH": PYTHON_DIR,
        "CPATH": SOURCE_DIR / "include",
        "LIBRARY_PATH": BIN_DIR.parent / "lib",
        "LD_LIBRARY_PATH": BIN_DIR.parent / "lib",
    }
    paths = {name: f"{folder}:{os.environ.get(name, '')}".rstrip(":") for name, folder in folders.items()}
    return {**os.environ, **paths, **({"CUDA_VISIBLE_DEVICES": ""} if backend == "cpu" else {})}


def prepare_block(language, text, folder):
    """Writes the block's file, if it has one, and returns its command, if it has one."""
    shell = ["bash", "-e", "-o", "pipefail", "-c"]
    if language == "c" and (name := FILE_NAME.match(text)):
        (folder / name[1]).parent.mkdir(exist_ok=True)
        (folder / name[1]).write_text(text)
    elif language == "c" and text.startswith("#include") and "int main(" in text:
        (folder / "driver.c").write_text(text)
        return [*shell, f"{PRELUDE}cc -Wall -Werror driver.c -lshoal -lm -o driver; ./driver"]
    elif language == "sh":
        return [*shell, PRELUDE + text]
    elif language == "python":
        return [sys.executable, "-c", text]
    return None


def skip_if_absent(done):
    for absent in ABSENT:
        if done.returncode and absent in done.stderr:
            pytest.skip(absent)


def run_page(name, folder, backend):
    shutil.copytree(SOURCE_DIR / "examples", folder / "examples")
    for language, text in blocks_of(name):
        if command := prepare_block(language, text, folder):
            done = subprocess.run(
                command, cwd=folder, env=environment(backend), capture_output=True, text=True, timeout=500
            )
            skip_if_absent(done)
            assert done.returncode == 0, f"{name}:\n{text}\n{done.stdout}{done.stderr}"
    return folder


@pytest.fixture(scope="module")
def folder_of(backend, tmp_path_factory, request):
    """Starts the pages that the chosen tests need, side by side. Gives a page's folder once it has run."""
    chosen = {item.callspec.params.get("ran") for item in request.session.items if hasattr(item, "callspec")}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        runs = {
            name: pool.submit(run_page, name, tmp_path_factory.mktemp("page"), backend)
            for name in sorted(chosen - {None}, key=lambda name: -len(blocks_of(name)))
        }
        yield lambda name: runs[name].result()


@pytest.mark.parametrize("ran", PAGES)
def test_examples_run(folder_of, ran):
    folder_of(ran)


def integral(values, step):
    return (values.sum() - (values[0] + values[-1]) / 2) * step


def passage_time(potential, sigma, start, end):
    """The mean time for dx = -potential'(x) dt + sigma dW to rise from start to end."""
    x, step = np.linspace(start - 4, end, 200001, retstep=True)
    weight = np.exp(-2 * potential(x) / sigma**2)
    inner = (np.cumsum(weight) - weight / 2) * step
    return 2 / sigma**2 * integral(inner[x >= start] / weight[x >= start], step)


@pytest.mark.parametrize("ran", ["examples.md"])
def test_the_studies_give_known_answers(folder_of, ran):
    def read(name, path):
        with h5py.File(folder_of(ran) / f"{name}.h5") as archive:
            return archive[path][:]

    fall = math.sqrt(2 / 9.8)
    assert read("ball", "status").tolist() == [6, 1, 1]
    assert read("ball", "t_end")[0] == pytest.approx(fall * 1.6 / 0.4, rel=1e-6)

    lift = read("valve", "state_end")[-1, 0]  # at rest, the flow is lift * sqrt(pressure)
    assert lift * math.sqrt(lift + 10) == pytest.approx(10, rel=1e-4)

    # Minnaert's resonance, with surface tension, to within the grid and the softening of the spring.
    stiffness = 3 * 1.4 * (1e5 - 3166.8 + 14400) - 14400
    peak = read("bubble", "grid/frequency")[read("bubble", "summary/r_max")[:30].argmax()]
    assert peak == pytest.approx(math.sqrt(stiffness / 997.1) / (2 * math.pi * 10e-6), rel=0.15)

    rates = read("neuron", "events/spike/count").reshape(9, 4, 16).mean(axis=2) / 100
    assert rates[3, 0] == 0 and rates[8, 0] == pytest.approx(1 / math.log(2), rel=0.02)
    assert rates[3, 3] == pytest.approx(1 / passage_time(lambda v: (v - 0.75) ** 2 / 2, 0.6, 0, 1), rel=0.1)

    exact = [passage_time(lambda x: x**4 / 4 - x**2 / 2, sigma, -1, 0) for sigma in (0.5, 0.6, 0.8)]
    assert read("escape", "stats/t_end_mean") == pytest.approx(exact, rel=0.1)

    exponents = read("lyapunov", "summary/growth_mean").reshape(11, 8)
    assert exponents[1, 1] == pytest.approx(0.906, abs=0.05)  # rho 28, sigma 10
    assert (exponents[0] < 0).all()
    lengths = np.linalg.norm(read("tangent", "sensitivity/x/state")[0], axis=1)
    assert math.log(lengths[1] / lengths[0]) / 300 == pytest.approx(0.906, abs=0.05)

    order = read("kuramoto", "summary/r_mean_mean")
    assert (order[:3] < 0.15).all() and (order[5:] > 0.75).all()
    recovered = read("epidemic", "state_end")[..., 2]  # the agents are city, island, market, port, ...
    assert not recovered[:, 1].any()
    assert recovered[1, 3] / 80000 == pytest.approx(0.7968, abs=0.002)  # the final size for R0 = 2
    assert (np.diff(read("tax", "stats/w_gini_mean")[:, -1]) < 0).all()


@pytest.mark.parametrize("name", PAGES)
def test_listings_equal_the_example_files(name):
    for language, text in blocks_of(name):
        listed = FILE_NAME.match(text) if language == "c" else None
        if listed and (SOURCE_DIR / "examples" / listed[1]).exists():
            assert text == (SOURCE_DIR / "examples" / listed[1]).read_text()


def prose_of(page):
    return BLOCK.sub("", page.read_text())


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """Each local link's file and anchor."""
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", re.sub(r"`[^`]*`", "", prose_of(page))):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("name", PAGES)
def test_links_resolve(name):
    links = list(links_of(PAGES[name]))
    assert [path for path, _ in links if not path.exists()] == []
    assert [(path.name, anchor) for path, anchor in links if anchor and anchor not in anchors_of(path)] == []


def test_every_page_and_picture_has_a_link():
    linked = {path for page in PAGES.values() for path, _ in links_of(page) if path != page}
    assert {path for path in SOURCE_DIR.glob("docs/**/*") if path.is_file()} - linked == set()


@pytest.mark.parametrize(
    ("command", "page"),
    [(command, "command.md") for command in ("run", "info", "merge", "models")]
    + [("validate", "validation.md"), ("plot", "plots.md")],
)
def test_every_option_is_in_the_manual_or_the_man_page(shoal, command, page):
    done = shoal(command, "--help", status=None)
    skip_if_absent(done)
    options = set(re.findall(r"^  (--?[a-zA-Z][\w-]*)", done.stdout, re.MULTILINE)) - {"-h"}
    assert options
    if command != "run":  # its options are listed by the help and the man page alone
        assert options - set(re.findall(r"--?[a-zA-Z][\w-]*", prose_of(PAGES[page]))) == set()
    if command != "plot":
        man = (shoal.program.parents[1] / "share/man/man1/shoal.1").read_text().replace("\\-", "-")
        section = man.partition(f".SH {command.upper()}\n")[2].partition(".SH ")[0]
        assert options == set(re.findall(r"^\.TP\n\\fB(--?[a-zA-Z][\w-]*)", section, re.MULTILINE))


def test_the_api_page_names_every_setter():
    setters = set(re.findall(r"shoal_solver_set_(\w+)\(", (SOURCE_DIR / "include/shoal/shoal.h").read_text()))
    assert setters - set(re.findall(r"`(?:shoal_solver_set_)?(\w+)`", prose_of(PAGES["c-api.md"]))) == set()
