"""`shoal validate` gives the reference all coupled agents as one system."""

from pathlib import Path

import pytest
from verdicts import check, check_planted, make, quickly, read, write_changed  # noqa: F401

TANGLED = "tangled.c --agent-sample omega=uniform:0.2:1 --time 0:2 --save 5 -n 2"
LINKS = "source,target,weight\n0,1,0.5\n1,2,2\n2,0,-1\n3,0,0.25\n2,3,1\n"


def test_weights_directions_switches_forcing_and_games(shoal, source_dir):
    Path("links.csv").write_text(LINKS)
    make(
        shoal,
        f"{TANGLED} -D GAMES --network links.csv --directed --agent-sample onset=uniform:0:2"
        " --force drive=ou:sigma=0.5,tau=1,dt=0.3 --exchange-every 0.5 --population felt:mean",
    )
    assert "for all agents as one system" in check(shoal, "pass")
    assert "felt, agent[2]" in check_planted(shoal, "state", (1, 3, 2, 2), 1e-2)
    write_changed(source_dir / "tests/models/tangled.c", "weight * pb->omega", "weight * pa->omega")
    check(shoal, "fail", "--model changed.c")


@pytest.mark.parametrize("network", ["complete:6", "ba:600:2"])
def test_kuramoto(shoal, network):
    make(shoal, f"kuramoto --network {network} --agent-sample omega=normal:0:1 --time 0:3 --save 4")
    check(shoal, "pass")
    assert "theta, agent[4]" in check_planted(shoal, "state_end", (0, 4, 0), 1e-2)


@pytest.mark.parametrize("names", [("port", "city", "island"), ("10", "20", "30")])
def test_agents_go_by_their_names(shoal, names):
    Path("named.csv").write_text("source,target\n{0},{1}\n{1},{2}\n".format(*names))
    shoal("run kuramoto --network named.csv --agent-sample omega=normal:0:1 --time 0:3 --save 4 -o run.h5")
    index = list(read("agent")).index(names[2].encode())
    out = check_planted(shoal, "state_end", (0, index, 0), 1e-2)
    assert out.count(f"end of theta, agent {names[2]} ") == 2 and "agent[" not in out


def test_white_noise(shoal):
    make(shoal, f"{TANGLED} -D NOISY --network ba:5:2 --dt 0.02")
    check(shoal, "pass")
    check_planted(shoal, "state_end", (1, 3, 1), 0.5, "fail|inconclusive")
