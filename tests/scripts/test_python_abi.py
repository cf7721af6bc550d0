"""The package's declarations against the C headers, as the compiler reads them."""

import ctypes
import re
import subprocess

from shoal import _abi

ALLOCATED_BY_CALLERS = ["shoal_force", "shoal_network", "shoal_validation_options"]
INDEXED_IN_ARRAYS = ["shoal_array", "shoal_axis", "shoal_comparison", "shoal_device"]
SCALARS = {
    "void": None,
    "bool": ctypes.c_bool,
    "double": ctypes.c_double,
    "int64_t": ctypes.c_int64,
    "shoal_progress_fn": _abi.ProgressFunction,
}


def test_structures_and_constants_agree(source_dir):
    claims = [
        f"sizeof({name}) == {ctypes.sizeof(_abi.STRUCTURES[name])}"
        for name in ALLOCATED_BY_CALLERS + INDEXED_IN_ARRAYS
    ]
    for name, structure in _abi.STRUCTURES.items():
        for member, kind in structure._fields_:
            field, value = getattr(structure, member), f"(({name} *)0)->{member}"
            claims.append(f"offsetof({name}, {member}) == {field.offset} && sizeof({value}) == {field.size}")
            claims.append(f"_Generic({value}, double: 1, default: 0) == {int(kind is ctypes.c_double)}")
    claims += [f"SHOAL_{name} == {value}" for name, value in vars(_abi).items() if type(value) is int]
    claims += ["SHOAL_DOUBLE == 0 && SHOAL_INT64 == 1 && SHOAL_UINT8 == 2"]
    text = "#include <shoal/validate.h>\n" + "".join(f'_Static_assert({c}, "{c}");\n' for c in claims)
    words = ["cc", "-fsyntax-only", f"-I{source_dir}/include", "-xc", "-"]
    done = subprocess.run(words, input=text, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def is_pointer(kind):
    return kind in (ctypes.c_char_p, ctypes.c_void_p) or isinstance(kind, type(ctypes.POINTER(ctypes.c_int)))


def test_functions_agree(source_dir):
    headers = "".join((source_dir / "include/shoal" / name).read_text() for name in ("shoal.h", "validate.h"))
    for name, kinds in {**_abi.FUNCTIONS, **_abi.VALIDATION_FUNCTIONS}.items():
        result, parameters = re.search(rf"^SHOAL_\w+ (.*)\bshoal_{name}\(([^)]*)\);", headers, re.M).groups()
        declared = [result, *(parameters.split(",") if parameters != "void" else [])]
        assert len(declared) == len(kinds), name
        for text, kind in zip(declared, kinds):
            assert is_pointer(kind) if "*" in text else kind is SCALARS.get(text.split()[0], ctypes.c_int), (
                name
            )
