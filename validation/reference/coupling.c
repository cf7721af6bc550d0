/* Calls the compiled `total` and `couple` in plain loops. The run takes both from the model's graph. */
#include "reference/coupling.h"

void coupling_create(System *system, Arena *arena)
{
    Study *study = system->study;
    Coupling *coupling = study->coupled ? arena_take(arena, 1, sizeof *coupling) : NULL;
    if (!coupling)
        return;
    coupling->raw = arena_doubles(arena, study->agents * study->params);
    coupling->prepared = arena_doubles(arena, study->agents * study->params);
    coupling->switches = arena_doubles(arena, study->agents);
    system->coupling = arena->failed ? NULL : coupling;
}

static void prepare_all(const System *system)
{
    const Study *study = system->study;
    copy(system->coupling->prepared, system->coupling->raw, study->agents * study->params);
    for (int64_t a = 0; a < study->agents && study->hooks->prepare; a++)
        study->hooks->prepare(system->coupling->prepared + a * study->params);
}

static void drive(const System *system, shoal_group group, int64_t agent, const double *sums)
{
    const shoal_model *model = system->study->plan->model;
    for (int64_t m = 0; m < shoal_model_count(model, group); m++)
        system->coupling->raw[agent * system->study->params + shoal_model_driven(model, group, m)] += sums[m];
}

static void add_totals(const System *system, double t, const double *y)
{
    const Study *study = system->study;
    const int64_t members = shoal_model_count(study->plan->model, SHOAL_TOTAL);
    double sums[SHOAL_MAX_PARAMS], terms[SHOAL_MAX_PARAMS];
    fill(sums, 0, members);
    for (int64_t a = 0; a < study->agents; a++) {
        fill(terms, 0, members);
        study->hooks->total(t, y + a * study->states, system->coupling->prepared + a * study->params, terms);
        for (int64_t m = 0; m < members; m++)
            sums[m] += terms[m];
    }
    for (int64_t a = 0; a < study->agents; a++)
        drive(system, SHOAL_TOTAL, a, sums);
}

static void add_links(const System *system, double t, const double *y, int64_t a)
{
    Study *study = system->study;
    const Coupling *coupling = system->coupling;
    const int64_t members = shoal_model_count(study->plan->model, SHOAL_COUPLED);
    const bool complete = coupling->links.kind == SHOAL_NETWORK_COMPLETE;
    const int64_t first = complete ? 0 : coupling->links.offsets[a],
                  end = complete ? study->agents : coupling->links.offsets[a + 1];
    double sums[SHOAL_MAX_PARAMS], terms[SHOAL_MAX_PARAMS];
    fill(sums, 0, members);
    for (int64_t k = first; k < end; k++) {
        const int64_t b = complete ? k : coupling->links.neighbours[k];
        if (complete && b == a)
            continue;
        fill(terms, 0, members);
        study->hooks->couple(t, y + a * study->states, y + b * study->states,
                             coupling->prepared + a * study->params, coupling->prepared + b * study->params,
                             coupling->weights ? coupling->weights[k] : 1, terms);
        for (int64_t m = 0; m < members; m++)
            sums[m] += terms[m];
    }
    drive(system, SHOAL_COUPLED, a, sums);
    study->work += (double)(end - first) * STATE_OPERATIONS / CALL_OPERATIONS;
}

void coupling_update(System *system, double t, const double *y)
{
    const Study *study = system->study;
    if (!system->coupling)
        return;
    for (int64_t a = 0; a < study->agents; a++)
        system_force(system, a, t, system->given + a * study->params,
                     system->coupling->raw + a * study->params);
    prepare_all(system);
    if (study->hooks->total) {
        add_totals(system, system_time(system, t), y);
        prepare_all(system);
    }
    if (study->hooks->couple) {
        for (int64_t a = 0; a < study->agents; a++)
            add_links(system, system_time(system, t), y, a);
        prepare_all(system);
    }
}

bool group_slope(System *system, double t, const double *y, double *slope)
{
    const int64_t n = system->study->states, first = system->agent;
    bool finite = true;
    coupling_update(system, t, y);
    for (int64_t a = 0; a < system->study->group; a++) {
        system->agent = first + a;
        finite = system_slope(system, t, y + a * n, slope + a * n) && finite;
    }
    system->agent = first;
    return finite;
}

void group_noise(System *system, double t, const double *y, const double *dw, double *change)
{
    const int64_t n = system->study->states, first = system->agent;
    coupling_update(system, t, y);
    for (int64_t a = 0; a < system->study->group; a++) {
        system->agent = first + a;
        system_noise(system, t, y + a * n, dw + a * system->study->plan->noises, change + a * n);
    }
    system->agent = first;
}
