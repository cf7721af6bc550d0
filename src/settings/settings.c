/* The defaults, and the life of the settings. */
#include "settings/setters.h"

#include <math.h>
#include <stdlib.h>

shoal_code settings_init(Settings *settings, const shoal_model *model)
{
    const size_t states = (size_t)shoal_model_count(model, SHOAL_STATE);
    const size_t slots = (size_t)shoal_model_count(model, SHOAL_PARAM) + states + 1;
    *settings = (Settings){
        .model = model,
        .assignments = calloc(slots, sizeof(Assignment)),
        .repeats = 1,
        .rtol = DEFAULT_RTOL,
        .atol = DEFAULT_ATOL,
        .state_atol = calloc(states + 1, sizeof(double)),
        .max_steps = 10000000,
        .kept = calloc((size_t)model_component_count(model) + 1, sizeof(int64_t)),
        .device = -1,
        .shards = 1,
        .from = NAN,
    };
    if (!settings->assignments || !settings->state_atol || !settings->kept) {
        settings_free(settings);
        return FAIL_MEMORY();
    }
    for (size_t i = 0; i < states; i++)
        settings->state_atol[i] = NAN;
    return SHOAL_OK;
}

void settings_free(Settings *settings)
{
    if (settings->continuation.close)
        settings->continuation.close(settings->continuation.source);
    for (int64_t i = 0; i < settings->assignment_count; i++)
        doubles_free(&settings->assignments[i].list);
    for (int64_t i = 0; i < SHOAL_MAX_FORCES; i++) {
        doubles_free(&settings->forcings[i].times);
        doubles_free(&settings->forcings[i].values);
    }
    for (int64_t i = 0; i < settings->histogram_count; i++)
        free(settings->histograms[i].name);
    doubles_free(&settings->stops);
    doubles_free(&settings->save_times);
    free(settings->assignments);
    free(settings->state_atol);
    free(settings->kept);
    free(settings->network_block);
    *settings = (Settings){0};
}

const char *settings_slot_label(const Settings *settings, int64_t slot)
{
    const int64_t params = shoal_model_count(settings->model, SHOAL_PARAM);
    const char *label = slot < params ? shoal_model_label(settings->model, SHOAL_PARAM, slot)
                                      : shoal_model_label(settings->model, SHOAL_STATE, slot - params);
    return label ? label : "t1";
}

shoal_code shoal_solver_set_progress(shoal_solver *solver, shoal_progress_fn progress, void *user)
{
    solver->progress = progress;
    solver->progress_user = user;
    return SHOAL_OK;
}

const char *shoal_solver_take_notices(shoal_solver *solver)
{
    const Text spare = solver->notices_taken;
    solver->notices_taken = solver->notices;
    solver->notices = spare;
    text_clear(&solver->notices);
    return text_get(&solver->notices_taken);
}
