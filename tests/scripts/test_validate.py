"""`shoal validate`: honest archives pass, tampered ones fail, and undecidable ones say so."""

import re
import shutil
import subprocess

import h5py
import numpy as np
import pytest
from scipy.integrate import solve_ivp

LORENZ = "lorenz --sweep rho=0:21:12 --time 0:1 --save 11 --rtol 1e-8 --atol 1e-8"
CHAOS = "lorenz --sweep rho=28:29:2 --time 0:50 --rtol 1e-8 --atol 1e-8"
PENDULUM = "pendulum -n 6 --time 0:10 --save 21 --rtol 1e-8 --atol 1e-8"
HOPPER = "validate_hopper.c --sweep restitution=0.9:1:3 --time 0:6 --save 13 --rtol 1e-8"
RECORDS = "--record bounce:8 --record apex:3:skip=1 --record halfway:4"
GROWTH = "validate_growth.c --time 0:2 --save 9"
TRADERS = (
    "validate_traders.c --network ba:12:2 --exchange-every 0.1 --time 0:1 --save 5 -n 2"
    " --agent-sample share=uniform:0.1:0.4 --rtol 1e-7"
)
YARD = "yard_sale --exchange-every 1 --time 0:50 --save 6 -n 3 --agent-sample risk=uniform:0.1:0.5"
GBM = "gbm -n 8 --time 0:1 --save 8"


def make(shoal, options, status=0):
    shoal(f"run {options} -o run.h5 --overwrite", status=status)


def check(shoal, verdict, options="", file="run.h5"):
    out = shoal(f"validate {file} --trust-model {options}", status=0 if verdict == "pass" else 3)
    assert f"\nVerdict: {verdict}." in out.stdout, out.stdout
    assert out.stderr == ""
    return out.stdout


def read(path, file="run.h5"):
    with h5py.File(file) as archive:
        return archive[path][...]


def check_planted(shoal, path, index, change, verdict="fail", options=""):
    """Validates a copy of run.h5 in which one value has been changed."""
    shutil.copy("run.h5", "planted.h5")
    with h5py.File("planted.h5", "r+") as archive:
        archive[path][index] = archive[path][index] + change
    return check(shoal, verdict, options, "planted.h5")


def write_changed(source, old, new):
    text = source.read_text()
    assert old in text
    with open("changed.c", "w") as file:
        file.write(text.replace(old, new))


def lorenz_exactly(rho):
    def rhs(t, y):
        return 10 * (y[1] - y[0]), y[0] * (rho - y[2]) - y[1], y[0] * y[1] - 8 / 3 * y[2]

    return solve_ivp(rhs, (0, 1), (1, 0, 0), "DOP853", np.linspace(0, 1, 11), rtol=1e-13, atol=1e-13).y.T


@pytest.mark.parametrize("reference", ["cvode", "arkode"])
def test_an_honest_run_passes_and_a_modest_multiple_of_its_error_fails(shoal, reference):
    make(shoal, LORENZ)
    options = f"--reference {reference}"
    assert reference.upper() in check(shoal, "pass", options)
    for row, save, component in (11, 10, 0), (7, 4, 2), (3, 6, 1):
        error = np.abs(read("state")[row] - lorenz_exactly(read("inputs")[row, 0])).max()
        out = check_planted(shoal, "state", (row, save, component), 100 * error, options=options)
        assert re.search(rf"^ +{row} +{'xyz'[component]} +{save / 10:g} .*WRONG$", out, re.M), out
        assert out.count("WRONG") == 1


@pytest.mark.parametrize(
    ("path", "index", "change", "named"),
    [
        ("state", (5, 3, 1), np.nan, "y"),
        ("state", (5, 0, 0), 1e-5, "x"),
        ("state_end", (2, 2), 1e-4, "end of z"),
        ("t_end", 4, -1e-5, "t_end"),
        ("status", 4, 1, "status"),
        ("inputs", (9, 0), 1e-13, "input rho"),
    ],
)
def test_every_kind_of_value_is_checked(shoal, path, index, change, named):
    make(shoal, LORENZ)
    assert re.search(f" {named} .*WRONG", check_planted(shoal, path, index, change))


@pytest.mark.parametrize("run", [LORENZ, f"{CHAOS} --save 101", LORENZ.replace("1e-8", "1e-3")])
def test_a_model_with_one_sign_changed_fails(shoal, source_dir, run):
    make(shoal, run)
    write_changed(source_dir / "models" / "lorenz.c", "s->z) - s->y", "s->z) + s->y")
    check(shoal, "fail", "--model changed.c --sample 2")


def test_the_sample_always_has_the_costliest_trajectory(shoal):
    make(shoal, LORENZ.replace("21:12", "21:500"))
    costliest = np.argmax(read("steps_accepted") + read("steps_rejected"))
    check_planted(shoal, "state", (costliest, 5, 0), 1e-3, options="--sample 1")
    assert re.search(r"Sample +(2[0-4]) of 500 ", check(shoal, "pass", "--sample 20"))
    assert "1 of 500 trajectories differ" in check_planted(
        shoal, "state", (77, 5, 0), 1e-3, options="--sample all"
    )


def test_chaos_is_checked_from_each_save_to_the_next(shoal):
    make(shoal, f"{CHAOS} --save 101")
    assert "from each saved state to the next" in check(shoal, "pass")
    assert "WRONG  (piecewise)" in check_planted(shoal, "state", (1, 95, 0), 1e-3)


@pytest.mark.parametrize("options", ["", "--save 2", "--save 101 --keep x,y"])
def test_chaos_without_whole_saves_is_inconclusive(shoal, options):
    make(shoal, f"{CHAOS} {options}")
    assert "cannot be decided" in check(shoal, "inconclusive")


def test_chaos_with_only_its_end_never_passes_a_wrong_model(shoal, source_dir):
    make(shoal, CHAOS)
    write_changed(source_dir / "models" / "lorenz.c", "p->sigma = 10", "p->sigma = 10.001")
    check(shoal, "inconclusive", "--model changed.c")


@pytest.mark.parametrize(
    "options",
    [
        "--set root=1 --set pulse=20 --stops 1,1.05 --time 0:2",
        "--set root=1 --set pulse=20 --dt-max 0.02 --time 0:2",
        "--set root=1 --set pulse=20 --stops 1,1.05 --time 2:0",
        "--set root=1 --time 1e6:1000002 --atol 0",
        "--set root=1 --time 3:3",
    ],
)
def test_stops_largest_steps_and_spans_are_followed(shoal, options):
    make(shoal, f"validate_growth.c {options} {'' if '3:3' in options else '--save 9'}")
    check(shoal, "pass")
    check_planted(shoal, "state_end", (0, 0), 1e-2)


def test_each_row_has_its_own_end(shoal, tmp_path):
    (tmp_path / "rows.csv").write_text("rho,t1\n5,0.35\n10,1\n15,0.6\n")
    make(shoal, "lorenz --table rows.csv --time 0:1 --save 11")
    assert np.isnan(read("state")[0, 4, 0])
    check(shoal, "pass")
    with h5py.File("run.h5", "r+") as archive:
        archive["state"][0, 4, 0] = 1
    check(shoal, "fail")


def test_shards_and_continued_runs(shoal):
    make(shoal, f"{LORENZ} --shard 2/3")
    assert re.search(r"^ +9 .*WRONG", check_planted(shoal, "state", (1, 5, 0), 1e-3), re.M)
    make(shoal, "lorenz --sweep rho=1:20:3 --sample y=normal:0:1 --time 0:1")
    shoal("run lorenz --continue run.h5 --time 1:2 --save 5 -o next.h5")
    check(shoal, "pass", file="next.h5")


@pytest.mark.parametrize(
    ("options", "change"),
    [
        ("--precision f32 --rtol 1e-6", 1e-2),
        ("--method rk4 --dt 0.004", 1e-3),
        ("--method euler --dt 1e-4", 0.5),
    ],
)
def test_single_precision_and_fixed_steps(shoal, options, change):
    make(shoal, f"lorenz --sweep rho=1:21:3 --time 0:1 --save 8 {options}")
    check(shoal, "pass")
    check_planted(shoal, "state", (2, 7, 0), change)


def test_steps_too_coarse_to_mean_anything_do_not_pass(shoal):
    make(shoal, "kepler --time 0:20 --method euler --dt 0.1")
    check(shoal, "inconclusive")


@pytest.mark.parametrize("reference", ["cvode", "arkode"])
def test_a_stiff_run_has_an_implicit_reference(shoal, reference):
    make(shoal, "robertson --method rodas4 --time 0:4e5 --save-at 0.4,40,4e3,4e5 --atol 1e-12")
    assert re.search("BDF|implicit", check(shoal, "pass", f"--reference {reference}"))
    check_planted(shoal, "state", (0, 2, 1), 1e-9)


def test_failed_trajectories_are_reported_apart(shoal):
    make(shoal, f"{GROWTH} --sweep rate=-1,0.25,0.9,0.4", status=3)
    out = check(shoal, "pass")
    assert "3 of 4 trajectories" in out
    assert re.search(r"^ +2 .* at t = 1\.111.*reference breaks down at t = 1\.111", out, re.M), out
    check_planted(shoal, "state", (2, 2, 0), 1e-2)


def test_a_failure_that_the_reference_does_not_share_is_no_pass(shoal):
    make(shoal, f"{GROWTH} --sweep root=1,1000 --max-steps 200", status=3)
    assert "too many steps" in check(shoal, "inconclusive")
    make(shoal, f"{GROWTH} --set rate=2", status=3)
    assert "no trajectory" in check(shoal, "inconclusive")


def test_work_is_bounded(shoal):
    make(shoal, LORENZ)
    assert "limit of work" in check(shoal, "inconclusive", "--max-work 50")


def test_an_archive_that_keeps_nothing_is_inconclusive(shoal):
    make(shoal, "lorenz --sweep rho=0:21:12 --time 0:1 --keep none --stats")
    assert "keeps no trajectories" in check(shoal, "inconclusive")


@pytest.mark.parametrize("force", ["ou:sigma=0.3,tau=1", "normal:sigma=0.5,dt=0.25", "table:torque.csv"])
def test_a_forced_pendulum_agrees_path_by_path(shoal, tmp_path, force):
    (tmp_path / "torque.csv").write_text("t,torque\n-1,0\n3.3,0.4\n4,-0.2\n11,0.1\n")
    make(shoal, f"{PENDULUM} --force torque={force}")
    assert "same forcing path" in check(shoal, "pass")
    assert len(set(read("state_end")[:, 0])) == (1 if "table" in force else 6)
    check_planted(shoal, "state", (4, 15, 1), 1e-5)


def test_forcing_goes_through_prepare(shoal):
    make(shoal, f"{GROWTH} --set root=1 --force root=uniform:width=1,dt=0.3 -n 3")
    check(shoal, "pass")


@pytest.mark.parametrize("reference", ["cvode", "arkode"])
@pytest.mark.parametrize("options", ["", "--from 1.5 --stop-after bounce:3"])
def test_events_agree_with_sundials_root_finding(shoal, reference, options):
    make(shoal, f"{HOPPER} {RECORDS} {options}")
    assert read("events/bounce/count").min() >= 3
    options = f"--reference {reference}"
    check(shoal, "pass", options)
    assert "bounce #2 time" in check_planted(shoal, "events/bounce/time", (1, 2), 2e-5, options=options)
    assert "apex #0 h" in check_planted(shoal, "events/apex/state", (0, 0, 0), 2e-5, options=options)
    assert "halfway count" in check_planted(shoal, "events/halfway/count", 2, 1, options=options)


def test_accumulating_bounces_are_confirmed(shoal):
    make(shoal, f"{HOPPER.replace('0.9:1:3', '0.5,1')} {RECORDS}", status=3)
    assert re.search("events accumulate.*breaks down", check(shoal, "pass"))


def test_observables_kept_subsets_and_summaries(shoal):
    make(shoal, f"{HOPPER} --keep energy,v --summary h:min,max,mean,std --summary energy:mean --from 1")
    check(shoal, "pass")
    assert " energy " in check_planted(shoal, "state", (1, 4, 0), 1e-4)
    for name in "h_max", "h_std", "energy_mean":
        assert name in check_planted(shoal, f"summary/{name}", 1, 1e-4)


@pytest.mark.parametrize(
    ("options", "change"),
    [
        ("--dt 0.001", 0.2),
        ("--dt 0.01 --stratonovich", 0.2),
        ("--method sriw1 --rtol 1e-4 --atol 1e-4", 0.2),
    ],
)
def test_white_noise_converges_on_the_same_path(shoal, options, change):
    make(shoal, f"{GBM} {options}")
    out = check(shoal, "pass")
    assert "SUNDIALS was not the reference" in out
    changes = [float(x) for x in re.findall(r"run's / \d+ +\S+ +(\S+)$", out, re.M)]
    assert len(changes) == 3
    assert changes[0] > 2 * changes[1] > 4 * changes[2] > 0
    check_planted(shoal, "state", (3, 5, 0), change * read("state")[3, 5, 0])


def test_white_noise_with_its_sign_changed_fails(shoal, source_dir):
    make(shoal, f"{GBM} --dt 0.001")
    write_changed(source_dir / "models" / "gbm.c", "g->x = p->sigma", "g->x = -p->sigma")
    check(shoal, "fail", "--model changed.c")


def drift(out, state):
    return float(re.search(rf"^ +{state} +(\S+)$", out.partition("drift")[2], re.M)[1])


@pytest.mark.parametrize("network", ["ba:50:2", "complete:7", "er:40:1"])
def test_games_equal_the_serial_loop_and_conserve_wealth(shoal, network):
    make(shoal, f"{YARD} --network {network} --population w:gini,std,sum")
    out = check(shoal, "pass")
    assert "in every bit" in out
    assert drift(out, "w") < 1e-14
    one_bit = np.spacing(read("state_end")[1, 3, 0])
    assert "not in every bit" in check_planted(shoal, "state_end", (1, 3, 0), one_bit, "inconclusive")
    assert "w_gini" in check_planted(shoal, "population/w_gini", (2, 4), 1e-9)
    out = check_planted(shoal, "state_end", (1, 3, 0), 1e-6)
    assert "agent 3" in out
    assert drift(out, "w") == pytest.approx(1e-6 / read("state").shape[2], rel=0.01)


def test_coupled_runs_use_sundials_between_exchanges(shoal):
    make(shoal, TRADERS)
    out = check(shoal, "pass")
    assert "between exchanges" in out
    assert drift(out, "money") < 1e-14 < 1e-4 < drift(out, "goods")
    check_planted(shoal, "state", (1, 3, 5, 1), 1e-4)
    assert "input share" in check_planted(shoal, "agent_inputs", (0, 4, 0), 1e-9)


def test_wrong_usage_and_untrusted_source_are_refused(shoal):
    make(shoal, GROWTH)
    shoal.refuses("validate run.h5", saying="--trust-model")
    shoal.refuses("validate absent.h5", saying="absent.h5", status=1)
    for option in "--sample 0", "--sample 2.5", "--sample many", "--reference lsoda", "--max-work -1":
        shoal.refuses(f"validate run.h5 {option}", saying=option.split()[0], status=2)


def test_the_ported_program_prints_what_the_cvode_one_does(bin_dir, source_dir):
    folder = source_dir / "examples" / "porting"
    cvode, ported = (
        np.loadtxt(subprocess.check_output(bin_dir / f"porting_with_{name}", cwd=folder).splitlines())
        for name in ("cvode", "shoal")
    )
    assert cvode.shape == (20, 4)
    np.testing.assert_allclose(ported, cvode, rtol=1e-7)
    page = (source_dir / "docs" / "porting-cvode.md").read_text()
    for source in folder.glob("*.c"):
        assert source.read_text() in page
