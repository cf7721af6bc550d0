"""Imported SBML models, against closed forms. A model holds many cases, to save compilations."""

import gzip
import math
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from binding import ENVIRONMENT, ON, QUICK_CC, command, pytestmark  # noqa: F401
from conftest import BACKEND, SOURCE_DIR

import shoal

pytest.importorskip("libsbml")

import sbml_text as x  # noqa: E402

T = np.arange(0.0625, 10, 0.25)  # no event is at one of these times


@pytest.fixture(autouse=True)
def compile_quickly(monkeypatch):
    """Every model here is a new kernel, which runs once."""
    monkeypatch.setenv("SHOAL_CC", QUICK_CC)


@pytest.fixture
def imported(tmp_path):
    def translate(*elements, **options):
        (tmp_path / "m.xml").write_text(x.document(*elements, **options))
        return shoal.from_sbml(tmp_path / "m.xml")

    return translate


def run(text, times=T, **options):
    """Everything that the model gives, by name, and the run's other arrays."""
    model = shoal.Model(text)
    names = [*model.states, *model.observables]
    options = {"time": (0, times[-1]), "rtol": 1e-10, "atol": 1e-12, **ON, **options}
    with shoal.Solver(model, save_at=times, keep=names, **options) as solver:
        arrays = solver.run_arrays()
    return {**arrays, **dict(zip(names, np.moveaxis(arrays["state"], -1, 0)))}


def check(got, **expected):
    for name, values in expected.items():
        np.testing.assert_allclose(got[name], values, rtol=1e-7, atol=1e-9, err_msg=name)


def test_reactions_rules_and_compartments(imported):
    text = imported(
        x.function("twice", "a, 2 * a"),
        x.function("mass_action", "k, s, twice(k) * s / 2"),
        x.compartment("cell", 2),
        x.compartment("growing", 1, constant=False),
        x.compartment("ruled", constant=False),
        x.species("A", "cell", initialAmount=6),
        x.species("B", "cell", initialConcentration=0.5, hasOnlySubstanceUnits=True),
        x.species("held", "cell", initialConcentration=4, boundaryCondition=True),
        x.species("C", "growing", initialConcentration=3, conversionFactor="factor"),
        x.species("fixed", "ruled", initialConcentration=5, constant=True),
        x.species("D", "growing", initialAmount=1),
        x.species("E", "cell"),
        x.constant("k", 99),
        x.constant("factor", 10),
        x.constant("one", 1),
        x.constant("derived"),
        x.variable("late"),
        x.variable("early"),
        x.initially("E", "derived + time"),
        x.initially("derived", "A + decay + late"),
        x.rule("late", "2 * early"),
        x.rule("early", "time + 1"),
        x.rule("ruled", "2 * early"),
        x.rule("n", "time"),
        x.rate("growing", 1),
        x.rate("D", 2),
        x.reaction(
            "decay", [x.reference("A")], [x.reference("B", 2)], "cell * mass_action(k, A)", {"k": 0.5}
        ),
        x.reaction("feed", [x.reference("held")], [x.reference("C", id="n")], "held / 8"),
        conversionFactor="one",
    )
    fall = np.exp(-T / 2)
    got = run(text)
    check(got, A=3 * fall, A_amount=6 * fall, A_concentration=3 * fall, decay=3 * fall)
    check(got, B=13 - 12 * fall, B_amount=13 - 12 * fall, B_concentration=6.5 - 6 * fall, held=4)
    check(got, C_amount=3 + 2.5 * T**2, C=(3 + 2.5 * T**2) / (1 + T), n=T, growing=1 + T)
    check(got, fixed_amount=10, fixed=5 / (1 + T), D=1 + 2 * T, D_amount=(1 + 2 * T) * (1 + T), E=8)
    check(run(text, set={"decay_k": 1, "cell": 3}), A=2 * np.exp(-T), E=10)


def test_starting_values_follow_the_size_of_a_compartment(imported):
    text = imported(
        x.compartment("V", 2, constant=False),
        x.species("B", "V", initialConcentration=3),
        x.species("N", "V", initialAmount=5),
        x.species("M", "V", initialConcentration=7, hasOnlySubstanceUnits=True),
        x.constant("k", 1),
        *(x.variable(name) for name in "uw"),
        *(x.rate(name, 1) for name in "Vuw"),
        x.initially("u", "2 * k"),
        x.initially("w", "u + 1"),
    )
    check(run(text, set={"V_initial": 4}), V=4 + T, B=12 / (4 + T), N=5 / (4 + T), M=28)
    check(run(text, set={"V": 4, "B_amount": 1, "M": 1}), B=1 / (4 + T))
    with pytest.warns(shoal.Notice, match="B_amount follows V_initial, and not the state V"):
        check(run(text, set={"V": 4}), B=6 / (4 + T))
    with pytest.warns(shoal.Notice, match="name V_initial instead"):
        run(text, sensitivity="V")
    with pytest.warns(shoal.Notice, match="the parameters that u_initial is derived from"):
        check(run(text, set={"u": 4}), u=4 + T, w=3 + T)
    for wrong, right in {"B": "B_amount", "B_concentration": "B_amount", "M_amount": "M"}.items():
        with pytest.raises(shoal.UsageError, match=f"did you mean '{right}'"):
            run(text, set={wrong: 1})


def test_a_timer_that_an_event_resets_is_no_list_of_times(imported):
    """A notice would be an error here."""
    text = imported(x.variable("last", 0), x.event("tick", "time - last >= 1", {"last": "time"}))
    check(run(text), last=np.floor(T))


FORMULAS = {
    "1 / 2 + 7 / 2 / 2": 2.25,
    "(u < 1) / (2 + (u > 0))": 1 / 3,
    "piecewise(1, u < 1, 3) / 2": 0.5,
    "100000 * 100000 * 100000": 1e15,
    "2 - (3 - u) - -(-u)": -1,
    "1 / (u * 4) / (2 / u)": 0.125,
    "-u^2 + (-2)^3": -8.09,
    "root(3, -8) + root(5, -32) + root(4, 16) + sqrt(9)": 1,
    "log(3, 81) + log(2, 8) + log10(100) + ln(exponentiale)": 10,
    "factorial(5) + abs(-u) + floor(-u) + ceil(u)": 120.3,
    "quotient(-7, 2) + 10 * rem(-7, 2)": -13,
    "min(3, u, 2) + max(1, 5, u)": 5.3,
    "piecewise(1, u > 1, 2, u > 0, 3) + piecewise(1, u)": 3,
    "piecewise(1, u > 1)": math.nan,
    "xor(true, u > 0, u) + 2 * implies(u > 1, false) + 4 * !u + 8 * (0 < u < 0.2)": 3,
    "(!(u > 1) == (u > 0)) + 2 * (u > 1 && u > 0 || u != 1) + 4 * and() + 8 * or()": 7,
    "times() + plus() + avogadro / 1e23 + pi": 7.02214179 + math.pi,
    "sec(u) + 2 * csc(u) + 4 * cot(u)": 1 / math.cos(0.3) + 2 / math.sin(0.3) + 4 / math.tan(0.3),
    "sech(u) + 2 * csch(u) + 4 * coth(u)": 1 / math.cosh(0.3) + 2 / math.sinh(0.3) + 4 / math.tanh(0.3),
    **{
        f"arc{f}({f}(u))": 0.3
        for name in ("sin", "cos", "tan", "sec", "csc", "cot")
        for f in (name, f"{name}h")
    },
    " + ".join(["u"] * 1500): 450,
}


def test_formulas(imported):
    rules = [(x.variable(f"f{i}"), x.rule(f"f{i}", formula)) for i, formula in enumerate(FORMULAS)]
    text = imported(x.constant("u", 0.3), *(element for pair in rules for element in pair))
    got = run(text, [1])
    for i, (formula, value) in enumerate(FORMULAS.items()):
        np.testing.assert_allclose(got[f"f{i}"], value, rtol=1e-12, err_msg=formula)
    assert max(map(len, text.splitlines())) <= 110


# Each trigger, with the times at which it turns true. `wave` is sin(time), and `flag` is 1 from time 4 on.
# The groups are small, because a kernel with many events is slow to compile.
TRIGGERS = {
    "ties": {"time > 0": [0], "time >= 0": [], "time == 3": [3], "!(time <= 8)": [8]},
    "brief": {"time > 2 && time < 2.001": [2], "xor(time < 6, time >= 6.001)": [6.001]},
    "jumps": {"rem(time + 0.5, 4) < 0.001": [3.5, 7.5], "piecewise(1, rem(time, 3) < 2, 0) > 0.5": [3, 6, 9]},
    "states": {
        "above(wave, 0.5) && flag == 1": [13 * math.pi / 6],
        "flag >= 1 && wave < 0": [4, 3 * math.pi],
    },
}


@pytest.mark.parametrize("group", TRIGGERS)
def test_triggers(imported, group):
    """Each firing adds 100 and its time to a sum."""
    wave = [x.variable("wave", 0), x.rate("wave", "cos(time)"), x.function("above", "a, b, a > b")]
    flag = [x.variable("flag", 0), x.event("raise", "time >= 4", {"flag": 1})]
    triggers = TRIGGERS[group]
    text = imported(
        *(wave + flag if group == "states" else []),
        *(x.variable(f"sum{i}", 0) for i in range(len(triggers))),
        *(
            x.event(f"e{i}", trigger, {f"sum{i}": f"sum{i} + 100 + time"})
            for i, trigger in enumerate(triggers)
        ),
    )
    got = run(text, [0, 10])
    for i, (trigger, times) in enumerate(triggers.items()):
        assert got[f"sum{i}"] == pytest.approx([0, sum(100 + t for t in times)], abs=1e-7), trigger


def test_events_fire_each_other(imported):
    text = imported(
        *(
            x.variable(name, 0)
            for name in ("a", "b", "c", "old", "new", "kept", "lost", "first", "second", "ball", "hits")
        ),
        x.variable("left", 1),
        x.variable("right", 2),
        # A chain against the file's order
        x.event("third", "b > 0", {"c": "b + time"}),
        x.event("next", "a > 0", {"b": "a + 1"}),
        x.event("begin", "time > 1", {"a": 1, "left": "right", "right": "left"}),
        # At the same instant, but after `begin`
        x.event("from_trigger", "time > 1", {"old": "left"}),
        x.event("from_turn", "time > 1", {"new": "left"}, from_trigger=False),
        x.event("persists", "time > 1 && a == 0", {"kept": 1}),
        x.event("cancelled", "time > 1 && a == 0", {"lost": 1}, persistent=False),
        # At the start
        x.event("follows", "first > 0", {"second": "first + 1"}),
        x.event("starts", "time >= 0", {"first": 5}, at_start=True),
        # Two that fire each other, until a count ends it
        x.event("ping", "time > 2 && ball == 0 && hits < 7", {"ball": 1, "hits": "hits + 1"}),
        x.event("pong", "ball == 1", {"ball": 0}),
    )
    got, after = run(text), T > 1
    check(got, a=after, b=2 * after, c=3 * after, left=1 + after, right=2 - after)
    check(got, old=after, new=2 * after, kept=after, lost=0, first=5, second=6, hits=7 * (T > 2))


def test_events_that_never_settle_fail(imported):
    text = imported(
        x.variable("a", 0), x.event("up", "a == 0 && time > 1", {"a": 1}), x.event("down", "a == 1", {"a": 0})
    )
    with pytest.warns(shoal.FailureWarning):
        assert np.isnan(run(text, [2])["a"]).all()


def test_events_on_compartments_with_sensitivities(imported):
    text = imported(
        x.compartment("V", 2, constant=False),
        *(x.species(name, "V", initialConcentration=3) for name in ("stays", "reset", "ruled")),
        x.constant("k", 0.5),
        x.variable("y", 1),
        x.variable("when", 0),
        x.rate("y", "-k * y"),
        x.rate("ruled", 1),
        x.event("halved", "y <= 0.5", {"V": 4, "reset": 10}),
        x.event("noted", "V > 3", {"when": "time"}),
    )
    got, when = run(text, sensitivity="k"), 2 * math.log(2)
    after = when < T
    check(got, stays=np.where(after, 1.5, 3), stays_amount=6, reset=np.where(after, 5, 3), when=when * after)
    check(got, ruled=np.where(after, (3 + when) / 2 + T - when, 3 + T))
    assert got["events_halved_count"] == 1
    slope = got["sensitivity_state_end"][shoal.Model(text).states.index("when")]
    assert slope == pytest.approx(-2 * when, rel=1e-7)


def test_awkward_ids_and_texts_are_harmless(imported):
    kept = [
        "t",
        "s",
        "p",
        "d",
        "o",
        "exp",
        "gamma",
        "y0",
        "I",
        "new",
        "rhs",
        "_J0",
        "M_glc",
        "fn_f",
        "int_",
        "tiny",
        "from",
    ]
    renamed = {"int": "int__", "real": "real_", "t1": "t1_", "M_PI": "M_PI_", "linux": "linux_"}
    renamed |= {
        "__LINE__": "id___LINE__",
        "SHOAL_DIM": "id_SHOAL_DIM",
        "_Bool": "id__Bool",
        "State": "State_",
    }
    ids = kept + list(renamed)
    text = '*/ #error one\n#include "absent.h" /* ??/\n \\\n *\\\n/ \u202e µ'
    total = "<apply><plus/>" + "".join(f"<ci>{id}</ci>" for id in ids) + "</apply>"
    with pytest.warns(shoal.Notice, match="renamed.* int to int__"):
        source = imported(
            x.function("f", "double, t, double * t"),
            x.compartment("c", 2, name=text),
            x.species("S", "c", initialAmount=2, name=text),
            x.constant("S_amount", 7, name=text),
            *(x.variable(id) for id in ids),
            *(x.rule(id, f"f({i}, exp(0))") for i, id in enumerate(ids)),
            x.variable("total", 0),
            x.variable("copy", 0),
            x.rate("total", total),
            x.event("if", "total >= t + tiny + from", {"copy": total}),
            name=text,
            notes=x.tag("notes", x.tag("p", text, xmlns="http://www.w3.org/1999/xhtml")),
        )
    got, whole = run(source, [1]), sum(range(len(ids)))
    check(got, total=whole, copy=whole, S_amount_=2, **{renamed.get(id, id): i for i, id in enumerate(ids)})
    assert "\u202e" not in source and "µ" in source


def test_every_macro_that_a_model_sees_is_renamed():
    from shoal.sbml.names import Names

    compiler = ["cc", "-D_GNU_SOURCE", "-dM", "-E", "-Iinclude"]
    macros = subprocess.check_output([*compiler, "include/shoal/model.h"], cwd=SOURCE_DIR, text=True)
    plain = set(re.findall(r"^#define (\w+)(?: |$)", macros, re.M))
    assert "INFINITY" in plain
    assert {Names([]).for_id(name) for name in plain} & plain == set()


def test_the_limits_are_the_librarys():
    from shoal.sbml import system

    header = (SOURCE_DIR / "include/shoal/shoal.h").read_text()
    for name in ("MAX_STATES", "MAX_PARAMS", "MAX_EVENTS"):
        assert re.search(rf"#define SHOAL_{name} {getattr(system, name)}\b", header)


def test_observables_that_do_not_fit_are_left_out(imported):
    many = [x.species(f"S{i}", "c", initialAmount=1) for i in range(300)]
    with pytest.warns(shoal.Notice, match="left out of the observables.*amounts and concentrations"):
        text = imported(x.compartment("c", 1), *many, x.reaction("r", [x.reference("S0")], [], "S0"))
    assert "SHOAL_OBSERVABLES(r);" in text


def test_missing_values_give_notices(imported):
    with pytest.warns(shoal.Notice) as notices:
        text = imported(x.compartment("c"), x.species("S", "c"), x.constant("k"))
    assert [str(notice.message).partition(": ")[2] for notice in notices] == ["c", "k, S"]
    assert "p->k = NAN;" in text and "p->c = 1;" in text


A = x.variable("a", 0)
COMP = {"xmlns:comp": "http://www.sbml.org/sbml/level3/version1/comp/version1", "comp:required": True}
CELL = [x.compartment("c", 1), x.species("S", "c", initialAmount=1)]
REFUSED = {
    "algebraic rule": x.document(A, x.tag("algebraicRule", x.math("a - 1"))),
    "constraint": x.document(A, x.tag("constraint", x.math("a < 1"))),
    "with a delay": x.document(A, x.event("e", "time > 1", {"a": 1}, extra=x.tag("delay", x.math(1)))),
    "with a priority": x.document(A, x.event("e", "time > 1", {"a": 1}, extra=x.tag("priority", x.math(1)))),
    "fast reaction": x.document(*CELL, x.reaction("r", [x.reference("S")], [], 1, fast=True), version=1),
    "delay, in the rule for 'a'": x.document(A, x.rate("a", "delay(a, 1)")),
    "rateOf, in the rule for 'b'": x.document(A, x.variable("b"), x.rule("b", "rateOf(a)")),
    "package 'comp'": x.document(A, root=COMP),
    "equality .* trigger of 'e'": x.document(A, x.event("e", "time == 1 && a < 1", {"a": 1})),
    "33 events": x.document(A, *(x.event(f"e{i}", f"time > {i}", {"a": i}) for i in range(33))),
    "line .*'absent'": x.document(A, x.rate("a", "absent")),
    "line .*[Cc]ircular": x.document(A, x.variable("b"), x.rule("a", "b"), x.rule("b", "a")),
    "line .*[Dd]uplicate": x.document(A, A),
    "line .*syntax": x.document(x.constant("a; int b", 1)),
    "line .*number of arguments": x.document(A, x.rate("a", "<apply><divide/><cn>1</cn></apply>")),
    "not valid SBML": x.document(A)[:-30],
    "empty": "",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_cause(tmp_path, cause):
    (tmp_path / "m.xml").write_text(REFUSED[cause])
    with pytest.raises(shoal.InputError, match=rf"m\.xml: .*{cause}"):
        shoal.from_sbml(tmp_path / "m.xml")


# Level 2 has other local parameters, defaults for most attributes, and formulas for stoichiometries.
HALF = '<cn type="rational">1<sep/>2</cn>'
LEVEL_2 = x.document(
    x.tag("compartment", id="c", size=2),
    x.tag("species", id="A", compartment="c", initialConcentration=1),
    x.tag("species", id="B", compartment="c", initialAmount=0),
    x.tag(
        "reaction",
        x.listed(
            "Reactants", [x.tag("speciesReference", x.tag("stoichiometryMath", x.math(HALF)), species="A")]
        )
        + x.listed(
            "Products", [x.tag("speciesReference", x.tag("stoichiometryMath", x.math("c + 1")), species="B")]
        )
        + x.tag(
            "kineticLaw",
            x.math("2 * c * k * A") + x.listed("Parameters", [x.tag("parameter", id="k", value=1)]),
        ),
        id="r",
    ),
    x.tag(
        "event",
        x.tag("trigger", x.math("time >= 2"))
        + x.listed("EventAssignments", [x.tag("eventAssignment", x.math(0), variable="A")]),
    ),
    level=2,
    version=4,
)


def test_the_command(command, tmp_path):
    env = {"SHOAL_PYTHON": sys.executable}
    (tmp_path / "m.xml").write_text(LEVEL_2)
    (tmp_path / "m.xml.gz").write_bytes(gzip.compress(LEVEL_2.encode()))
    (tmp_path / "bad.xml").write_text(REFUSED["algebraic rule"])
    text = shoal.from_sbml("m.xml")
    assert shoal.from_sbml("m.xml.gz") == text.replace("m.xml", "m.xml.gz")
    assert command("import m.xml", env=env).stdout == text
    command("import m.xml -o m.c", env=env)
    assert (tmp_path / "m.c").read_text() == text
    assert "traced: " in command("models m.c").stdout
    command.refuses("import m.xml -o m.c", saying="--overwrite", status=1, env=env)
    command.refuses("import m.xml -o m.xml --overwrite", saying="the SBML file itself", status=2, env=env)
    command.refuses("import bad.xml -o bad.c", saying="algebraic rule", status=1, env=env)
    command.refuses("import absent.xml -o absent.c", saying="cannot read absent.xml", status=1, env=env)
    (tmp_path / "libsbml.py").write_text("raise ImportError")
    command.refuses(
        "import m.xml", saying="pip install python-libsbml", env={**env, "PYTHONPATH": str(tmp_path)}
    )


def test_the_tool_tells_right_from_wrong(tmp_path):
    """The right results have the event's effect in the save at its very time."""
    t = np.arange(5.0)
    right = np.column_stack([t, np.exp(-t) * (t < 2), 12 * (1 - np.exp(-np.minimum(t, 2))), 0 * t + 2])
    settings = "start: 0\nduration: 4\nsteps: 4\nvariables: A, B, c\nabsolute: 1e-9\nrelative: 1e-7\n"
    cases = {"1": (LEVEL_2, right), "2": (LEVEL_2, right * 1.00001), "3": (REFUSED["constraint"], right)}
    for name, (text, results) in cases.items():
        (folder := tmp_path / name).mkdir()
        (folder / "1-sbml-l2v4.xml").write_text(text)
        (folder / "1-settings.txt").write_text(f"{settings}amount: B\nconcentration: A\n")
        np.savetxt(folder / "1-results.csv", results, delimiter=",", header="time,A,B,c")
    tool = [sys.executable, SOURCE_DIR / "tools/check-sbml", tmp_path, "--jobs=1", f"--backend={BACKEND}"]
    env = {**ENVIRONMENT, "SHOAL_CC": os.environ["SHOAL_CC"]}
    done = subprocess.run(tool, env=env, capture_output=True, text=True, timeout=300)
    assert re.findall(r"^\d (\w+)", done.stdout, re.M) == ["matches", "wrong", "refused", "cases"], done
    assert done.returncode == 1
