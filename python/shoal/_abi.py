"""What the package uses of shoal.h and validate.h, for ctypes. The tests compare it with the headers.

A structure that the library hands out may have more members at its end.
"""

from __future__ import annotations

import ctypes
from ctypes import POINTER, c_bool, c_char, c_char_p, c_double, c_int, c_int32, c_int64, c_void_p
from typing import Any

MAX_RANK = 4
STATUSES = 7
VALIDATION_CASES = 5
STATE, PARAM, NOISE, OBSERVABLE, EVENT = range(5)
CREATE, OVERWRITE, RESUME = range(3)
GPU = 1
F32 = 1
NETWORK_GIVEN = 1
FORCE_TABLE = 3
NON_FINITE = 3  # the first status of a failure
SAMPLE_ALL = 2**63 - 1

DTYPES = ("float64", "int64", "uint8")  # by shoal_type

# shoal_progress_fn. Its last two arguments are left out; see _progress.py.
ProgressFunction = ctypes.CFUNCTYPE(c_int, c_int64)

STRUCTURES: dict[str, Any] = {}


def _structure(name: str, *runs: tuple[Any, str]) -> Any:
    """Each run is a type, and the names of the next members of that type."""
    fields = [(member, kind) for kind, members in runs for member in members.split()]
    STRUCTURES[name] = type(name, (ctypes.Structure,), {"_fields_": fields})
    return STRUCTURES[name]


Texts, Doubles, Integers = POINTER(c_char_p), POINTER(c_double), POINTER(c_int64)

Option = _structure("shoal_option", (c_char_p, "name value group help subject"), (c_bool, "per_name"))
OptionTraits = _structure("shoal_option_traits", (c_int, "type"), (c_char_p, "alias"))
Method = _structure("shoal_method", (c_char_p, "name"))
Axis = _structure("shoal_axis", (c_char_p, "name"), (c_int64, "count"))
Device = _structure(
    "shoal_device",
    (c_int, "backend index"),
    (c_char * 128, "name"),
    (c_int, "units capability"),
    (c_int64, "memory"),
)
Force = _structure(
    "shoal_force",
    (c_int, "kind"),
    (c_double, "scale"),
    (c_char_p, "scale_param"),
    (c_double, "tau dt"),
    (c_void_p, "times values"),
    (c_int64, "count"),
)
Network = _structure(
    "shoal_network",
    (c_int, "kind"),
    (c_int64, "agents"),
    (c_double, "degree rewiring"),
    (c_int64, "width"),
    (Integers, "offsets"),
    (POINTER(c_int32), "neighbours"),
    (Texts, "labels"),
)
Array = _structure(
    "shoal_array",
    (c_char_p, "path"),
    (c_int, "type rank"),
    (c_int64 * MAX_RANK, "shape"),
    (c_char_p * MAX_RANK, "axes"),
    (c_void_p, "data"),
)
Results = _structure(
    "shoal_results",
    (c_int64, "first count"),
    (c_void_p, "state state_end inputs t_end status steps_accepted steps_rejected"),
    (POINTER(Array), "arrays"),
    (c_int64, "array_count"),
)
Report = _structure(
    "shoal_report",
    (Device, "device"),
    (c_int64, "trajectories resumed"),
    (c_int64 * STATUSES, "statuses"),
    (c_int64, "steps_accepted steps_rejected"),
    (c_double, "seconds compile_seconds kernel_seconds"),
    (c_int, "registers local_bytes"),
    (c_char_p, "advice"),
)
Plan = _structure(
    "shoal_plan",
    (c_void_p, "model"),
    (POINTER(Method), "method"),
    (c_int, "precision"),
    (c_bool, "fast warp_agreement stratonovich"),
    (c_double, "t0 t1 rtol"),
    (Doubles, "atol"),
    (c_double, "dt dt_max from"),
    (c_int64, "points repeats trajectories first count"),
    (POINTER(Axis), "sweeps"),
    (c_int64, "sweep_count"),
    (Texts, "inputs"),
    (c_int64, "input_count"),
    (Texts, "agent_inputs"),
    (c_int64, "agent_input_count"),
    (Doubles, "times"),
    (c_int64, "time_count"),
    (Doubles, "stops"),
    (c_int64, "stop_count"),
    (Integers, "components"),
    (c_int64, "component_count"),
    (c_bool, "keep_none stats"),
    (c_int64, "noises"),
    (Integers, "forced"),
    (c_int64, "force_count"),
    (c_void_p, "events summaries"),
    (c_int64, "summary_count agents"),
    (c_double, "exchange_every"),
    (c_int64, "exchanges"),
    (c_void_p, "populations"),
    (c_int64, "population_count"),
    (c_void_p, "nonnegative"),
    (c_int64, "action_count"),
    (c_bool, "skips_start"),
    (c_int64, "observation_count observation_width"),
    (Texts, "ids"),
    (c_int64, "id_count id_stride"),
    (Integers, "sensitivities"),
    (c_int64, "sensitivity_count table_columns"),
    (Texts, "agent_labels"),
)
ValidationOptions = _structure(
    "shoal_validation_options",
    (c_int64, "sample"),
    (c_int, "reference"),
    (c_int64, "max_work"),
    (ProgressFunction, "progress"),
    (c_void_p, "user"),
)
Comparison = _structure(
    "shoal_comparison",
    (c_int64, "trajectory agent"),
    (c_char * 128, "what"),
    (c_double, "time archived reference allowed"),
    (c_bool, "piecewise"),
    (c_int, "verdict"),
)
Validation = _structure(
    "shoal_validation",
    (c_int, "verdict"),
    (c_char_p, "reason reference notes"),
    (c_int64, "trajectories sampled passed wrong undecided failed confirmed piecewise values"),
    (Comparison * VALIDATION_CASES, "worst"),
    (c_int, "worst_count"),
)

# The result, and then the arguments. A result of c_int is a shoal_code.
Handle = c_void_p
Place = POINTER(c_void_p)
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "error_message": (c_char_p,),
    "version": (c_char_p,),
    "status_name": (c_char_p, c_int),
    "option_get": (POINTER(Option), c_int64),
    "option_get_traits": (POINTER(OptionTraits), c_int64),
    "model_load": (c_int, c_char_p, Texts, Place),
    "model_load_source": (c_int, c_char_p, c_char_p, Texts, Place),
    "model_free": (None, Handle),
    "model_name": (c_char_p, Handle),
    "model_warnings": (c_char_p, Handle),
    "model_count": (c_int64, Handle, c_int),
    "model_label": (c_char_p, Handle, c_int, c_int64),
    "solver_create": (c_int, Handle, Place),
    "solver_free": (None, Handle),
    "solver_take_notices": (c_char_p, Handle),
    "solver_set_option": (c_int, Handle, c_char_p, c_char_p),
    "solver_set_options": (c_int, Handle, Texts, Texts, c_int64),
    "solver_set_sweep_values": (c_int, Handle, c_char_p, c_void_p, c_int64),
    "solver_set_column": (c_int, Handle, c_char_p, c_void_p, c_int64),
    "solver_set_ids": (c_int, Handle, Texts, c_int64),
    "solver_unset": (c_int, Handle, c_char_p),
    "solver_unset_table": (c_int, Handle),
    "solver_set_stops": (c_int, Handle, c_void_p, c_int64),
    "solver_set_save_times": (c_int, Handle, c_void_p, c_int64),
    "solver_set_force": (c_int, Handle, c_char_p, POINTER(Force)),
    "solver_set_weighted_network": (c_int, Handle, POINTER(Network), c_void_p, c_void_p),
    "solver_set_progress": (c_int, Handle, ProgressFunction, c_void_p),
    "solver_set_result_memory": (c_int, Handle, c_void_p, c_int64),
    "solver_get_result_bytes": (c_int, Handle, Integers),
    "solver_get_axis": (c_int, Handle, c_int64, c_int64, c_int64, c_void_p),
    "solver_plan": (c_int, Handle, POINTER(POINTER(Plan))),
    "solver_run": (c_int, Handle, POINTER(POINTER(Results))),
    "solver_advance": (c_int, Handle, c_double, POINTER(POINTER(Results))),
    "solver_set_states": (c_int, Handle, c_void_p, c_int64),
    "solver_write": (c_int, Handle, c_char_p, c_int),
    "solver_report": (POINTER(Report), Handle),
    "archive_open": (c_int, c_char_p, Place),
    "archive_close": (None, Handle),
    "archive_get": (POINTER(Array), Handle, c_int64),
    "archive_read": (c_int, Handle, c_char_p, c_int64, c_int64, c_void_p),
    "archive_label": (c_char_p, Handle, c_char_p, c_int64),
    "archive_attribute": (c_char_p, Handle, c_char_p),
    "archive_load_model": (c_int, Handle, c_char_p, c_bool, Place),
}
VALIDATION_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "validate": (c_int, Handle, Handle, POINTER(ValidationOptions), POINTER(POINTER(Validation))),
    "validation_free": (None, POINTER(Validation)),
    "validation_error": (c_char_p,),
}
