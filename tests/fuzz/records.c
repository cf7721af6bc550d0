/* Any text as a schedule, as observations and as both. What is accepted must plan or be refused in one line,
 * and must give each trajectory its rows in order. */
#include "demand.h"
#include "io/read/bytes.h"
#include "model/model.h"
#include "options/inputs.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { PARAMS = 40, STATES = 4, COMPONENTS = 5 };

static bool succeeded(shoal_code code)
{
    demand(code == SHOAL_OK || (*shoal_error_message() && !strchr(shoal_error_message(), '\n')));
    return code == SHOAL_OK;
}

static shoal_solver *new_solver(void)
{
    static const Source source = {
        "fuzzed.c", "#include <shoal/model.h>\n"
                    "SHOAL_STATES (gut, central, q[2]); SHOAL_OBSERVABLES (conc);\n"
                    "SHOAL_PARAMS (k, lag, period, dose, weight, p[35]);\n"
                    "void rhs(real t, const State *s, const Params *p, State *d) {}\n"
                    "void observe(real t, const State *s, const Params *p, Observables *o) {}\n"};
    static shoal_model *model;
    shoal_solver *solver = NULL;
    demand(model || model_load_sources("fuzzed", &source, 1, NULL, &model) == SHOAL_OK);
    demand(!shoal_solver_create(model, &solver) && !shoal_solver_set_time(solver, 0, 10));
    return solver;
}

static void check_rows(shoal_solver *solver)
{
    const shoal_plan *plan = NULL;
    if (!succeeded(shoal_solver_plan(solver, &plan)))
        return;
    for (int64_t trajectory = 0; trajectory < plan->trajectories; trajectory++) {
        const shoal_planned_action *actions = NULL;
        const shoal_planned_observation *rows = NULL;
        int64_t count = 0;
        demand(shoal_solver_get_schedule(solver, trajectory, &actions, &count) == SHOAL_OK);
        for (int64_t i = 0; i < count; i++)
            demand(actions[i].target >= 0 && actions[i].target < PARAMS + STATES &&
                   isfinite(actions[i].time) && (i == 0 || actions[i].order > actions[i - 1].order));
        demand(shoal_solver_get_observations(solver, trajectory, &rows, &count) == SHOAL_OK);
        for (int64_t i = 0; i < count; i++)
            demand(rows[i].component >= 0 && rows[i].component < COMPONENTS && rows[i].sigma > 0 &&
                   count <= plan->observation_width);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (bytes_are_hdf5(&(Text){.data = (char *)data, .length = size}))
        return 0;
    const int file = memfd_create("records", 0);
    demand(file >= 0 && write(file, data, size) == (ssize_t)size);
    char path[32], named[48];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    (void)snprintf(named, sizeof named, "%s:conc", path);
    shoal_solver *solver = new_solver();
    if (succeeded(load_observations(solver, path)))
        check_rows(solver);
    if (succeeded(load_schedule(solver, path)))
        check_rows(solver);
    if (succeeded(load_schedule_and_observations(solver, named)))
        check_rows(solver);
    if (succeeded(load_table(solver, path)))
        check_rows(solver);
    shoal_solver_free(solver);
    close(file);
    return 0;
}
