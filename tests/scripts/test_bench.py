"""The benchmark, in its quick form on the CPU: its arithmetic and its conduct, never its timings."""

import json
import os
import runpy
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

ENTRIES = ["lorenz/cpu/shoal/*", "maths/cpu/shoal/*", "stiff/cpu/shoal/rodas4", "lorenz/cpu/processes/*"]
ENTRIES += ["pollu/cpu/shoal/rodas4", "neuron/cpu/shoal/tsit5"]
ENTRIES += ["@(kepler|bubble)-thread/cpu/shoal/dop853", "pollu-repeats/*"]
PAGES = ["docs/performance.md", "README.md"]


@pytest.fixture(scope="module")
def bench(bin_dir):
    def call(*words, status=0, program=bin_dir / "shoal-bench", **env):
        done = subprocess.run([program, *words], capture_output=True, text=True, env={**os.environ, **env})
        assert done.returncode == status, done
        return done.stdout + done.stderr

    return call


@pytest.fixture(scope="module")
def results_file(bench, tmp_path_factory):
    path = tmp_path_factory.mktemp("bench") / "results.json"
    bench("--quick", "--patience", "600", "--json", path, *ENTRIES)
    return path


@pytest.fixture(scope="module")
def results(results_file):
    return json.loads(results_file.read_text())


def column(results, name, key):
    (entry,) = (entry for entry in results["entries"] if entry["name"] == name)
    return np.array([point[key] for point in entry["points"]])


@pytest.mark.parametrize(
    "name", ["lorenz/cpu/shoal/dopri5", "maths/cpu/shoal/dopri5", "stiff/cpu/shoal/rodas4"]
)
def test_shoal_converges_to_the_reference(results, name):
    errors, rtols = column(results, name, "error"), column(results, name, "rtol")
    assert np.polyfit(np.log(rtols), np.log(errors), 1)[0] == pytest.approx(1, abs=0.3)
    assert np.all(np.diff(column(results, name, "steps")) > 0)


@pytest.mark.parametrize(("name", "error"), [("kepler", 3e-12), ("bubble", 1e-12)])
def test_the_reference_serves_down_to_rounding(results, name, error):
    assert column(results, f"{name}-thread/cpu/shoal/dop853", "error")[-1] < error


def test_figures_follow_from_the_entries(results):
    figures = {figure["label"]: figure for figure in results["figures"]}
    scaling = figures["lorenz, all CPU threads, against as many processes"]
    ours, theirs = (column(results, scaling[side], "seconds")[0] for side in ("ours", "theirs"))
    assert scaling["value"] == pytest.approx(theirs / ours)
    assert scaling["met"] == (scaling["value"] >= scaling["goal"])
    assert figures["lorenz, one CPU thread, against Boost.odeint"]["value"] is None


@pytest.mark.parametrize(("name", "method", "error"), [("pollu", "rodas4", 3e-9), ("neuron", "tsit5", 3e-7)])
def test_a_time_is_read_at_its_error_against_sundials(results, name, method, error):
    entry = f"{name}/cpu/shoal/{method}"
    errors, seconds = column(results, entry, "error"), column(results, entry, "seconds")
    assert errors[-1] < error < errors[-2]
    (figure,) = (figure for figure in results["figures"] if figure.get("ours") == entry)
    expected = np.exp(np.interp(-np.log(error), -np.log(errors[-2:]), np.log(seconds[-2:])))
    assert figure["value"] == pytest.approx(1e3 * expected)


FURTHER_MODEL = """
#include <shoal/model.h>
#if !defined NO_JACOBIAN || !defined NO_EVENTS
#error the benchmark leaves out the jacobian and the events
#endif
SHOAL_STATES(x);
SHOAL_PARAMS(STAT5Imp);
void initial(const Params *p, State *s) { s->x = 1; }
void rhs(real t, const State *s, const Params *p, State *d) { d->x = -p->STAT5Imp * s->x * s->x; }
"""


def test_further_models_come_from_a_folder_or_are_skipped(bench, tmp_path):
    path = tmp_path / "results.json"
    words = ["--patience", "600", "--json", path, "@(jakstat|heart)/cpu/shoal/rodas4"]
    assert bench(*words).count("skipped: its model is in no folder") == 2
    (tmp_path / "jakstat.c").write_text(FURTHER_MODEL)
    bench("--models", tmp_path, *words)
    found = json.loads(path.read_text())
    assert [entry["state"] for entry in found["entries"]] == ["measured", "skipped"]
    errors = column(found, "jakstat/cpu/shoal/rodas4", "error")
    assert 0 < errors[-1] < min(errors[0], 1e-5)


def test_a_killed_run_leaves_what_it_had_measured(bin_dir, tmp_path):
    path = tmp_path / "results.json"
    command = [bin_dir / "shoal-bench", "--quick", "--patience", "600", "--json", path]
    command += ["lorenz/cpu/shoal/dopri5", "small/cpu/startup/*"]
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env, start_new_session=True) as run:
        assert any(line.startswith("lorenz/cpu") for line in run.stdout or [])
        os.killpg(run.pid, signal.SIGKILL)
    states = [entry["state"] for entry in json.loads(path.read_text())["entries"]]
    assert (states[0], states[-1]) == ("measured", "waiting")


def test_an_absent_peer_is_skipped_and_a_broken_one_fails_alone(bench, bin_dir, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "lib" / "shoal-bench").mkdir(parents=True)
    (tmp_path / "lib" / "shoal-bench" / "odeint_gcc.so").write_text("not a module")
    program = shutil.copy(bin_dir / "shoal-bench", tmp_path / "bin")
    for library in (bin_dir.parent / "lib").glob("*.so*"):
        (tmp_path / "lib" / library.name).symlink_to(library)
    path = tmp_path / "results.json"
    bench("--quick", "--json", path, "lorenz/cpu/odeint/*", "*/all-threads", program=program, status=1)
    states = [entry["state"] for entry in json.loads(path.read_text())["entries"]]
    assert states == ["failed", "skipped", "measured"]


@pytest.mark.skipif(not shutil.which("nvcc"), reason="nvcc is not installed")
def test_the_peer_that_includes_the_engine_still_compiles(source_dir, tmp_path):
    includes = [f"-I{source_dir / name}" for name in ("include", "integrators")]
    source = source_dir / "bench" / "peers" / "reduction.cu"
    subprocess.run(["nvcc", "-std=c++17", "--cuda", *includes, source, "-o", tmp_path / "out"], check=True)


def test_one_configuration_can_be_timed(bench):
    line = bench("time", "lorenz", "--cpu", "--thin", "8192", "--digits", "7:8", "--method", "dopri5")
    assert " 512 host: 7=" in line and " 8=" in line


@pytest.mark.parametrize(
    ("words", "status", "saying"),
    [
        (["--workload", "lorenz,unevn"], 2, "unevn"),
        (["nothing/*"], 2, "no entry matches"),
        (["--json", "/no/such/folder/results.json"], 1, "cannot write"),
        (["--models", "/no/such/folder"], 2, "--models needs a folder"),
        (["time", "smog", "--cpu"], 1, "see --models"),
        (["time", "lorenz", "--thin", "3"], 1, "power of two"),
        (["time", "lorenz", "--cpu", "--method", "rk99"], 1, "rk99"),
    ],
)
def test_wrong_usage_is_named(bench, words, status, saying):
    assert saying in bench(*words, status=status)


def pages(root):
    return [(root / name).read_text("utf-8") for name in PAGES]


def update(source_dir, root, *results_paths):
    (root / "docs").mkdir()
    for name in PAGES:
        shutil.copy(source_dir / name, root / name)
    tool = source_dir / "tools" / "update-performance"
    subprocess.run([sys.executable, tool, "--folder", root / "docs", *results_paths], check=True)
    return pages(root)


ALONE = "One trajectory of `pollu` alone"


def row(page, start):
    line = next(line for line in page.splitlines() if line.startswith(f"| {start}"))
    return [cell.strip() for cell in line.split("|")[2:-1]]


def test_the_page_is_made_from_results(source_dir, results, results_file, tmp_path):
    page, readme = update(source_dir, tmp_path, results_file)
    (figure,) = (figure for figure in results["figures"] if figure["label"].startswith("pollu, one traj"))
    assert float(row(page, ALONE)[0].removesuffix("×")) == pytest.approx(figure["value"], rel=0.01)
    assert row(page, "`neuron` |") == ["", "not measured", ""] and "| diffrax | not measured |" in readme
    assert (tmp_path / "docs" / "work-precision.png").read_bytes().startswith(b"\x89PNG")


def test_the_pages_ask_only_for_figures_that_the_benchmark_has(bench, source_dir, tmp_path):
    path = tmp_path / "results.json"
    bench(
        "--json", path, "*/gpu/*", "*/heyoka/*", CUDA_VISIBLE_DEVICES="", SHOAL_BENCH_PYTHON="no-such-python"
    )
    labels = {figure["label"] for figure in json.loads(path.read_text())["figures"]}
    assert runpy.run_path(str(source_dir / "tools" / "update-performance"))["SHOWN"] <= labels


def test_the_manual_shows_the_results_kept_beside_it(source_dir, tmp_path):
    assert update(source_dir, tmp_path, source_dir / "docs" / "performance.json") == pages(source_dir)


def test_a_partial_run_replaces_only_the_figures_that_it_measured(source_dir, results_file, tmp_path):
    page, readme = update(source_dir, tmp_path, source_dir / "docs" / "performance.json", results_file)
    runs = json.loads((tmp_path / "docs" / "performance.json").read_text())
    assert readme == pages(source_dir)[1]
    (line,) = (line for line in page.splitlines() if "--quick" in line)
    mark = line.split()[1]
    assert row(page, ALONE)[0].endswith(mark) and page.count(mark) == 2
    assert str(results_file.parent) not in page + json.dumps(runs)


@pytest.mark.parametrize(
    ("key", "factor", "status"),
    [("seconds", 1.04, 0), ("seconds", 1.06, 1), ("error", 10, 1), ("error", 0.1, 0)],
)
def test_two_libraries_are_compared_at_equal_error(source_dir, tmp_path, key, factor, status):
    for name, scale in (("old", 1), ("new", factor)):
        points = [{"rtol": 0.1**k, "error": 0.1**k, "seconds": 10 ** (k / 5)} for k in range(6, 11)]
        points = [{**point, key: scale * point[key]} for point in points]
        entry = {"name": "a/cpu/shoal/b", "state": "measured", "trajectories": 1, "points": points}
        run = {"gpu": "", "cpu": "a", "threads": 1, "entries": [entry], "figures": []}
        (tmp_path / name).write_text(json.dumps(run))
    tool = source_dir / "tools" / "compare-performance"
    done = subprocess.run([sys.executable, tool, "old", "new"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == status
    assert f" {1 / factor if key == 'seconds' else factor**-0.2:.3f} x" in done.stdout
