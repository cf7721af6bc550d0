/* The default settings, and their memory. */
#include "settings/rows.h"
#include "settings/setters.h"

#include <math.h>
#include <stdlib.h>

const Settings DEFAULT_SETTINGS = {
    .repeats = 1,
    .rtol = DEFAULT_RTOL,
    .atol = DEFAULT_ATOL,
    .max_steps = 10000000,
    .device = -1,
    .shards = 1,
    .from = NAN,
};

shoal_code settings_init(Settings *settings, const shoal_model *model, Text *notices)
{
    const size_t states = (size_t)shoal_model_count(model, SHOAL_STATE);
    const size_t slots = (size_t)shoal_model_count(model, SHOAL_PARAM) + states + 1;
    *settings = DEFAULT_SETTINGS;
    settings->model = model;
    settings->notices = notices;
    settings->assignments = calloc(slots, sizeof(Assignment));
    settings->state_atol = calloc(states + 1, sizeof(double));
    settings->kept = calloc((size_t)model_component_count(model) + 1, sizeof(int64_t));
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
    schedule_free(settings->schedule);
    observations_free(settings->observations);
    text_free(&settings->ids);
    text_free(&settings->column_names);
    text_free(&settings->files);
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

_Static_assert(offsetof(Settings, was_set) <= 8 * sizeof DEFAULT_SETTINGS.was_set, "was_set is too short");

shoal_code settings_mark_set(Settings *settings, size_t offset)
{
    settings->was_set[offset / 8] |= (uint8_t)(1U << offset % 8);
    return SHOAL_OK;
}

bool settings_was_set(const Settings *settings, size_t offset)
{
    return settings->was_set[offset / 8] & 1U << offset % 8;
}
