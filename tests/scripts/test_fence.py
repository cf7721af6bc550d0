"""No name or macro of the engine reaches a model: one model declares every identifier in integrators/."""

import re
import subprocess

import pytest

KEYWORDS = """auto break case char const continue default defined do double else enum extern float for goto if
inline int long register restrict return short signed sizeof static struct switch typedef union unsigned void
volatile while asm typeof bool true false and or not xor compl bitand bitor alignas alignof static_assert
nullptr"""

MODEL = """
SHOAL_STATES(x);
SHOAL_PARAMS(k);
void initial(const Params *p, State *s) { s->x = 1; }
void rhs(real t, const State *s, const Params *p, State *d) { d->x = -p->k * s->x; }
#ifdef NOISY
void diffusion(real t, const State *s, const Params *p, State *g) { g->x = 1; }
#endif
#ifdef AGENTS
void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng) { a->x = b->x; }
#else
SHOAL_EVENTS(zero);
void events(real t, const State *s, const Params *p, Events *g) { g->zero = s->x; }
#endif
"""


def identifiers(code):
    return set(re.findall(r"\b[A-Za-z]\w*", re.sub(r"/\*.*?\*/", "", code, flags=re.DOTALL)))


@pytest.fixture(scope="module")
def greedy_model(source_dir):
    """What the C library and the public headers declare is not the engine's."""
    public = subprocess.check_output(
        [
            "cc",
            "-std=c11",
            "-E",
            "-dD",
            "-P",
            "-I",
            source_dir / "include",
            source_dir / "include/shoal/model.h",
        ],
        text=True,
    )
    headers = [file for file in (source_dir / "integrators").rglob("*.h") if "standins" not in file.parts]
    names = set().union(*(identifiers(file.read_text()) for file in headers))
    names -= identifiers(public) | set(KEYWORDS.split()) | {"NULL", "NOISY", "AGENTS"}
    names -= identifiers((source_dir / "integrators/standins/keywords.h").read_text())
    names = sorted(name for name in names if not name.startswith(("shoal_", "SHOAL_")))
    assert {"Launch", "INLINE", "STATUS_SUCCESS"} <= set(names)
    checks = "".join(
        f"#ifdef {name}\n#error {name}\n#endif\ntypedef struct {name} {name};\n" for name in names
    )
    return f"#include <shoal/model.h>\n{checks}{MODEL}"


@pytest.mark.parametrize(
    "options",
    [
        "--force k=ou:sigma=1,tau=1 --summary x:min,std --record zero:2 --save 3 --warp-agreement",
        "--method rodas4 --precision f32",
        "-D NOISY --method sriw1 --save 3",
        "-D AGENTS --network ring:8:2 --exchange-every 0.5",
    ],
)
def test_a_model_may_use_every_name_of_the_engine(shoal, greedy_model, options):
    (shoal.folder / "greedy.c").write_text(greedy_model)
    shoal("run greedy.c --time 0:1 --rtol 1e-3 --atol 1e-3 -o out.h5", options)
