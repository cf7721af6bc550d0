/* A solver's life, and keeping its plan current. */
#include "base/error.h"
#include "plan/stiffness.h"
#include "run/memory_sink.h"
#include "run/pipeline.h"
#include "settings/setters.h"
#include "stats/stats.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

shoal_code shoal_solver_create(const shoal_model *model, shoal_solver **solver)
{
    if (!model || !solver)
        return FAIL(SHOAL_ERROR_USAGE, "shoal_solver_create needs a model and a place for the solver");
    *solver = calloc(1, sizeof **solver);
    if (!*solver)
        return FAIL_MEMORY();
    (*solver)->report.advice = "";
    (*solver)->process = getpid();
    const shoal_code code = settings_init(&(*solver)->settings, model, &(*solver)->notices);
    if (code != SHOAL_OK) {
        free(*solver);
        *solver = NULL;
    }
    return code;
}

/* The child of a fork has neither its parent's threads nor its GPU, so it must not use that pipeline, even to
 * free it. The memory stays shared with the parent. */
static void forget_parents_pipeline(shoal_solver *solver)
{
    const pid_t process = getpid();
    if (solver->process != process)
        solver->pipeline = NULL;
    if (solver->process != process && solver->windows.phase == BETWEEN_WINDOWS) {
        solver->windows.phase = WINDOW_BROKEN_OFF;
        solver->settings.under_way = false;
    }
    solver->process = process;
}

shoal_code solver_enter(shoal_solver *solver)
{
    TRY(check_solver(solver));
    forget_parents_pipeline(solver);
    solver->settings.running = true;
    return SHOAL_OK;
}

shoal_code solver_leave(shoal_solver *solver, shoal_code outcome)
{
    solver->settings.running = false;
    return outcome;
}

void shoal_solver_free(shoal_solver *solver)
{
    if (!solver || check_solver(solver) != SHOAL_OK)
        return;
    forget_parents_pipeline(solver);
    pipeline_free(solver);
    doubles_free(&solver->windows.stops);
    doubles_free(&solver->windows.states);
    memory_sink_free(solver->memory_sink);
    switch_probe_free(&solver->switches);
    plan_free(&solver->plan);
    settings_free(&solver->settings);
    arena_free(&solver->path_arena);
    arena_free(&solver->network_arena);
    arena_free(&solver->action_arena);
    arena_free(&solver->scratch_arena);
    arena_free(&solver->observation_arena);
    text_free(&solver->notices);
    text_free(&solver->notices_taken);
    text_free(&solver->advice);
    text_free(&solver->scratch);
    free(solver);
}

shoal_code solver_plan(shoal_solver *solver)
{
    if (!solver)
        return FAIL(SHOAL_ERROR_USAGE, "the solver is NULL");
    if (solver->settings.planned)
        return SHOAL_OK;
    if (solver->settings.column_names_unused)
        return FAIL(SHOAL_ERROR_USAGE,
                    "--columns names the columns of --table, but no table was read after it");
    solver->plans++;
    solver->stats = NULL;
    text_clear(&solver->scratch);
    TRY(plan_build(&solver->plan, &solver->settings, &solver->scratch));
    TRY(stats_plan(&solver->plan, &solver->stats));
    settings_advise(&solver->settings, &solver->scratch);
    /* A loop that changes an input and runs again must not pile up the same notice. */
    if (!strstr(text_get(&solver->notices), text_get(&solver->scratch)))
        text_append(&solver->notices, solver->scratch.data, solver->scratch.length);
    solver->settings.planned = true;
    return SHOAL_OK;
}

shoal_code solver_check_jacobian(shoal_solver *solver)
{
    const shoal_method *method = solver->plan.view.method;
    if (solver->jacobian_checked || !method || method->family != SHOAL_STIFF)
        return SHOAL_OK;
    TRY(jacobian_check(solver));
    solver->jacobian_checked = true;
    return SHOAL_OK;
}

const shoal_report *shoal_solver_report(const shoal_solver *solver)
{
    return solver ? &solver->report : NULL;
}

shoal_code shoal_solver_set_progress(shoal_solver *solver, shoal_progress_fn progress, void *user)
{
    TRY(check_solver(solver));
    solver->progress = progress;
    solver->progress_user = user;
    return SHOAL_OK;
}

const char *shoal_solver_take_notices(shoal_solver *solver)
{
    if (!solver)
        return "";
    const Text spare = solver->notices_taken;
    solver->notices_taken = solver->notices;
    solver->notices = spare;
    text_clear(&solver->notices);
    return text_get(&solver->notices_taken);
}
