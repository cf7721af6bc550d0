"""`shoal validate` on white noise and on games between agents, from the backend under test."""

import re

import numpy as np
import pytest
from verdicts import check, check_planted, make, read, write_changed

GBM = "gbm -n 8 --time 0:1 --save 8"
YARD = "yard_sale --exchange-every 1 --time 0:50 --save 6 -n 3 --agent-sample risk=uniform:0.1:0.5"
TRADERS = (
    "validate_traders.c --network ba:12:2 --exchange-every 0.1 --time 0:1 --save 5 -n 2"
    " --agent-sample share=uniform:0.1:0.4 --rtol 1e-7"
)


@pytest.mark.parametrize(
    "options", ["--dt 0.001", "--dt 0.01 --stratonovich", "--method sriw1 --rtol 1e-4 --atol 1e-4"]
)
def test_white_noise_converges_on_the_same_path(shoal, options):
    make(shoal, f"{GBM} {options}")
    out = check(shoal, "pass")
    assert "SUNDIALS was not the reference" in out
    changes = [float(x) for x in re.findall(r"run's / \d+ +\S+ +(\S+)$", out, re.M)]
    assert len(changes) == 3
    assert changes[0] > 2 * changes[1] > 4 * changes[2] > 0
    check_planted(shoal, "state", (3, 5, 0), 0.05 * read("state")[3, 5, 0])


def test_white_noise_with_its_sign_changed_fails(shoal, source_dir):
    make(shoal, f"{GBM} --dt 0.001")
    write_changed(source_dir / "models" / "gbm.c", "g->x = p->sigma", "g->x = -p->sigma")
    check(shoal, "fail", "--model changed.c")


def test_a_noisy_run_that_an_event_stops_is_checked_up_to_there(shoal):
    make(shoal, "double_well -n 6 --set sigma=1 --time 0:5 --dt 0.01 --stop-after escape:1")
    assert "times of events under white noise were not checked" in check(shoal, "pass")
    row = np.flatnonzero(read("status") == 2)[0]
    check_planted(shoal, "t_end", row, -0.9 * read("t_end")[row])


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
    assert "agent[3]" in out
    assert drift(out, "w") == pytest.approx(1e-6 / read("state").shape[2], rel=0.01)


def test_summaries_of_a_population_figure(shoal):
    statistics = "min", "max", "mean", "std", "integral", "argmin", "argmax"
    make(
        shoal,
        f"{YARD} --network ba:50:2 --population w:gini --from 10 --summary w_gini:{','.join(statistics)}",
    )
    check(shoal, "pass")
    for name in statistics:
        assert f"w_gini_{name} " in check_planted(shoal, f"summary/w_gini_{name}", 1, 1e-8)


def test_agents_under_white_noise_follow_their_own_paths(shoal):
    make(shoal, "growing_wealth --network ba:8:2 --exchange-every 0.1 --time 0:0.5 --dt 0.002 --save 3")
    assert "Brownian path between exchanges" in check(shoal, "pass")
    assert "agent[5]" in check_planted(shoal, "state", (0, 2, 5, 0), 0.1)


def test_coupled_runs_use_sundials_between_exchanges(shoal):
    make(shoal, TRADERS)
    out = check(shoal, "pass")
    assert "between exchanges" in out
    assert drift(out, "money") < 1e-14 < 1e-4 < drift(out, "goods")
    check_planted(shoal, "state", (1, 3, 5, 1), 1e-4)
    assert "input share" in check_planted(shoal, "agent_inputs", (0, 4, 0), 1e-9)
