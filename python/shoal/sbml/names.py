"""Makes ids and free text harmless in C."""

from __future__ import annotations

import re
from collections.abc import Iterable

_WORDS = """auto break case char const continue default do double else enum extern float for goto if inline
int long register restrict return short signed sizeof static struct switch typedef union unsigned void
volatile while alignas alignof and and_eq asm bitand bitor bool compl constexpr false not not_eq nullptr or
or_eq char8_t char16_t char32_t co_await co_return co_yield const_cast consteval constinit dynamic_cast
reinterpret_cast static_cast static_assert thread_local true typeof typeof_unqual xor xor_eq defined errno
i386 linux unix math_errhandling real State Params Noises Observables Events Coupling Totals Random t1 NULL
NAN INFINITY MAXFLOAT MATH_ERRNO MATH_ERREXCEPT DECIMAL_DIG CHAR_BIT MB_LEN_MAX CASCADE_ROUNDS"""

# Keywords, types, and macros without arguments. A suffix frees these.
_RESERVED = re.compile(
    "|".join(_WORDS.split())
    + r"|M_(E|PI|PI_[24]|[12]_PI|2_SQRTPI|LN2|LN10|LOG2E|LOG10E|SQRT2|SQRT1_2)(l|f\d*x?)?"
    r"|(HUGE_VAL|SNAN)_?(L|F\d*X?)?"
    r"|FP_(NAN|INFINITE|ZERO|(SUB)?NORMAL|[IL]LOGB(0|NAN)|FAST_FMA[FL]?|INT_[A-Z]+)"
    r"|(U?INT(_FAST|_LEAST)?(\d*|MAX|PTR)|[SUW]?CHAR|U?SHRT|U?L?LONG|SIZE|PTRDIFF|SIG_ATOMIC|WINT)_(MIN|MAX|WIDTH)"
    r"|(FLT|L?DBL)_[A-Z0-9_]*[A-Z]"
    r"|(u?int(_fast|_least)?(\d+|max|ptr)|size|ptrdiff|wchar|float|double)_t"
)
# What belongs to compilers, to CUDA and to Shoal. A prefix frees these. Antimony's _J0 is safe as it is.
_FOREIGN = re.compile(r"__|_[A-Z](?!\d*$)|shoal_|SHOAL_|CUDA")


def is_id(text: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", text))


def _is_safe(name: str) -> bool:
    return not _RESERVED.fullmatch(name) and not _FOREIGN.match(name)


class Names:
    """Gives out distinct names. Those in `ids` are kept for `for_id`."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._taken = set(ids)

    def for_id(self, sbml_id: str) -> str:
        return sbml_id if _is_safe(sbml_id) else self.fresh(sbml_id)

    def fresh(self, wanted: str) -> str:
        name = f"id_{wanted}" if _FOREIGN.match(wanted) else wanted
        while name in self._taken or not _is_safe(name):
            name = f"id_{name}" if _FOREIGN.match(name) else f"{name}_"
        self._taken.add(name)
        return name


def one_line(text: str, length: int) -> str:
    """Printable text, without line ends or control characters."""
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return text if len(text) <= length else f"{text[: length - 3]}..."


def comment(text: str) -> str:
    """No text can end this comment, open another, or join it to the next line."""
    text = one_line(text, 100).replace("\\", "/")
    return f"/* {re.sub(r'(?<=[*])(?=/)|(?<=/)(?=[*])|(?<=[?])(?=[?])', ' ', text)} */"
