/* Gathers what is known of one trajectory: how it started, what drove it, and what the archive says of it. */
#include "row.h"

#include <stdio.h>

/* The knots of all agents' forcing paths are held at once. */
static const int64_t MAX_KNOTS = INT64_C(1) << 27;

static bool load_start(Study *study, SampledTrajectory *trajectory)
{
    trajectory->params = arena_doubles(&trajectory->arena, study->agents * study->params);
    trajectory->start = arena_doubles(&trajectory->arena, study->agents * study->states);
    double t1 = 0;
    for (int64_t a = 0; a < study->agents && study_check_arena(study, &trajectory->arena); a++)
        study_check(study, shoal_solver_get_start(study->solver, trajectory->index, a,
                                                  trajectory->params + a * study->params,
                                                  trajectory->start + a * study->states, &t1));
    trajectory->span = trajectory->horizon = study_elapsed(study, t1);
    return study->code == SHOAL_OK;
}

static bool load_paths(Study *study, SampledTrajectory *trajectory)
{
    const int64_t forces = study->plan->force_count;
    trajectory->paths = arena_take(&trajectory->arena, study->agents * forces, sizeof(Path));
    int64_t knots = 0;
    for (int64_t i = 0; i < study->agents * forces && study_check_arena(study, &trajectory->arena); i++) {
        shoal_path given;
        if (!study_check(study, shoal_solver_get_force(study->solver, trajectory->index, i / forces,
                                                       i % forces, &given)))
            return false;
        knots += given.count;
        if (knots > MAX_KNOTS)
            return study_fail(study, SHOAL_ERROR_USAGE,
                              "one trajectory's forcing has more than 2^27 knots; validate a shorter run");
        Path *path = &trajectory->paths[i];
        *path = (Path){given.count, arena_doubles(&trajectory->arena, given.count),
                       arena_doubles(&trajectory->arena, given.count), given.held};
        for (int64_t k = 0; k < given.count && !trajectory->arena.failed; k++) {
            path->times[k] = study_elapsed(study, given.times[k]);
            path->values[k] = given.values[k];
        }
    }
    return study_check_arena(study, &trajectory->arena);
}

static bool load_outcome(Study *study, SampledTrajectory *trajectory)
{
    const double *accepted = row_read_array(study, trajectory, "/steps_accepted", 1);
    const double *rejected = row_read_array(study, trajectory, "/steps_rejected", 1);
    if (!accepted || !rejected)
        return false;
    const double status = trajectory->archived[study->layout.status];
    if (!(status >= 0 && status < SHOAL_STATUSES && *accepted >= 0 && *rejected >= 0))
        return study_fail(study, SHOAL_ERROR_INPUT, "trajectory %lld has an impossible status or step count",
                          (long long)trajectory->index);
    trajectory->status = (shoal_status)status;
    trajectory->t_end = study_elapsed(study, trajectory->archived[study->layout.t_end]);
    trajectory->attempts = (int64_t)fmin((*accepted + *rejected) * (double)study->group, 1e15);
    trajectory->steps = fmax(1, *accepted * (double)study->group / (double)study->agents);
    return true;
}

/* Rounding errors add like a random walk. A run without tolerances is held to what the reference resolves. */
static bool set_tolerances(Study *study, SampledTrajectory *trajectory)
{
    const shoal_plan *plan = study->plan;
    trajectory->atol = arena_doubles(&trajectory->arena, study->states);
    if (!study_check_arena(study, &trajectory->arena))
        return false;
    double size = 0;
    for (int64_t i = 0; i < study->agents * study->states; i++)
        size = fmax(size, isfinite(trajectory->start[i]) ? fabs(trajectory->start[i]) : 0);
    size = size > 0 ? size : 1;

    const bool adaptive = plan->method && plan->dt == 0;
    const double rounding = study->epsilon * sqrt(trajectory->steps + (double)plan->exchanges);
    trajectory->rtol = rounding + (adaptive       ? fmax(plan->rtol, TIGHTEST_RTOL)
                                   : plan->method ? RESOLVED_RTOL
                                                  : 0);
    for (int64_t i = 0; i < study->states; i++) {
        const double atol =
            adaptive ? plan->atol[i] : fmin(REFERENCE_SHARE * plan->atol[i], SLIGHT * RESOLVED_RTOL * size);
        trajectory->atol[i] = fmax(atol, 1e-30 * size);
    }
    return true;
}

/* Of a failed trajectory, only what came before the failure means anything. */
static void compare_before_failure(const Study *study, SampledTrajectory *trajectory)
{
    for (int64_t i = 0; i < study->layout.size; i++) {
        const Value value = row_value(study, i);
        const bool saved = value.kind == VALUE_SAVE &&
                           study_elapsed(study, study->plan->times[value.number]) < trajectory->t_end;
        const bool recorded = (value.kind >= VALUE_EVENT_TIME || value.kind == VALUE_OBSERVATION) &&
                              !isnan(trajectory->archived[i]);
        trajectory->compared[i] = trajectory->compared[i] && (saved || recorded);
    }
}

/* Whether the handler of an event moves the state, when tried on the state at the start and at the end. */
static bool handler_jumps(const Study *study, SampledTrajectory *trajectory, int64_t event)
{
    double params[SHOAL_MAX_PARAMS], y[SHOAL_MAX_STATES], crossed[SHOAL_MAX_EVENTS] = {0};
    copy(params, trajectory->params, study->params);
    if (study->hooks->prepare)
        study->hooks->prepare(params);
    for (int trial = 0; trial < 4 && study->hooks->on_event; trial++) {
        const double *before = trial < 2 ? trajectory->start : trajectory->archived + study->layout.end;
        copy(y, before, study->states);
        crossed[event] = trial % 2 ? 1 : -1;
        (void)study->hooks->on_event(study_absolute(study, trial < 2 ? 0 : trajectory->t_end), y, params,
                                     crossed);
        if (memcmp(y, before, (size_t)study->states * sizeof *y) != 0)
            return true;
    }
    return false;
}

/* The earliest time at which an event may have fired, by what the archive holds. */
static double first_firing(const Study *study, const SampledTrajectory *trajectory, int64_t event)
{
    const shoal_event_plan *asked = &study->plan->events[event];
    if (study->plan->from != study->plan->t0)
        return 0;
    if (trajectory->archived[study->layout.events[event]] == 0)
        return INFINITY;
    if (asked->records == 0 || asked->skip > 0)
        return 0;
    return fmax(0, study_elapsed(study, trajectory->archived[row_record(study, event, 0)]));
}

/* Under white noise, events fire by draws of their own, so their counts and times are taken as they are. The
 * path is compared up to where the run stopped, and until a handler moves it. */
static void compare_under_noise(const Study *study, SampledTrajectory *trajectory)
{
    for (int64_t i = study->layout.summaries; i < study->layout.size; i++) {
        const ValueKind kind = row_value(study, i).kind;
        trajectory->compared[i] =
            trajectory->compared[i] && kind != VALUE_EVENT_COUNT && kind != VALUE_EVENT_TIME;
    }
    if (trajectory->status == SHOAL_STOPPED) {
        trajectory->span = trajectory->horizon = fmax(0, fmin(trajectory->span, trajectory->t_end));
        trajectory->compared[study->layout.status] = trajectory->compared[study->layout.t_end] = false;
    }
    for (int64_t e = 0; e < study->events; e++)
        if (handler_jumps(study, trajectory, e))
            trajectory->horizon = fmin(trajectory->horizon, first_firing(study, trajectory, e) * (1 - 1e-9));
}

bool trajectory_load(Study *study, int64_t row, SampledTrajectory *trajectory)
{
    *trajectory = (SampledTrajectory){.row = row, .index = study->plan->first + row};
    if (!row_read(study, trajectory) || !load_outcome(study, trajectory) || !load_start(study, trajectory) ||
        !load_paths(study, trajectory) || !schedule_load(study, trajectory) ||
        !observations_load(study, trajectory) || !observed_read(study, trajectory) ||
        !set_tolerances(study, trajectory))
        return false;
    if (trajectory_failed(trajectory))
        compare_before_failure(study, trajectory);
    if (study->plan->noises > 0)
        compare_under_noise(study, trajectory);
    return true;
}

bool trajectory_shift(Study *study, const SampledTrajectory *trajectory, int64_t slot, double change,
                      SampledTrajectory *shifted)
{
    *shifted = *trajectory;
    shifted->arena = (Arena){0};
    shifted->schedule = (Agenda){0};
    return study_check(study, shoal_solver_shift_start(study->solver, slot, change)) &&
           load_start(study, shifted) && load_paths(study, shifted) && schedule_load(study, shifted) &&
           study_check(study, shoal_solver_shift_start(study->solver, slot, 0));
}

/* Where the value of an input lies for agent 0, and how far on for each next agent. NULL if it is not known:
 * in a continued run, the state comes from the run before. */
static const double *find_input(const Study *study, const SampledTrajectory *trajectory, const char *label,
                                int64_t *stride)
{
    const shoal_model *model = study->plan->model;
    *stride = study->params;
    for (int64_t i = 0; i < study->params; i++)
        if (strcmp(shoal_model_label(model, SHOAL_PARAM, i), label) == 0)
            return trajectory->params + i;
    *stride = study->states;
    for (int64_t i = 0; i < study->states; i++)
        if (strcmp(shoal_model_label(model, SHOAL_STATE, i), label) == 0)
            return shoal_archive_attribute(study->archive, "epoch") ? NULL : trajectory->start + i;
    return NULL;
}

static bool columns_agree(Study *study, SampledTrajectory *trajectory, bool of_agents,
                          shoal_comparison *wrong)
{
    const shoal_plan *plan = study->plan;
    const int64_t columns = of_agents ? plan->agent_input_count : plan->input_count;
    const int64_t agents = of_agents ? study->agents : 1;
    const char *path = of_agents ? "/agent_inputs" : "/inputs";
    const double *archived = columns > 0 ? row_read_array(study, trajectory, path, agents * columns) : NULL;
    double t1 = 0;
    if (!archived ||
        !study_check(study, shoal_solver_get_start(study->solver, trajectory->index, 0, NULL, NULL, &t1)))
        return true;
    for (int64_t c = 0; c < columns; c++) {
        const char *label = (of_agents ? plan->agent_inputs : plan->inputs)[c];
        int64_t stride = 0;
        const double *given = strcmp(label, "t1") == 0 ? &t1 : find_input(study, trajectory, label, &stride);
        for (int64_t a = 0; given && a < agents; a++) {
            const double found = archived[a * columns + c], expected = given[a * stride];
            const double allowed = plan->precision == SHOAL_F32 ? study->epsilon * fabs(expected) : 0;
            if (found == expected || fabs(found - expected) <= allowed)
                continue;
            *wrong = (shoal_comparison){
                trajectory->index, of_agents ? a : -1, "", plan->t0, found, expected, allowed, false,
                SHOAL_FAIL};
            (void)snprintf(wrong->what, sizeof wrong->what, "input %s", label);
            return false;
        }
    }
    return true;
}

bool trajectory_inputs_agree(Study *study, SampledTrajectory *trajectory, shoal_comparison *wrong)
{
    return columns_agree(study, trajectory, false, wrong) && columns_agree(study, trajectory, true, wrong);
}
