/* --continue: takes over an earlier run's ensemble, and checks later settings against it. */
#include "base/util.h"
#include "integrators/abi/instants.h"
#include "io/archive/identity.h"
#include "io/archive/restore.h"
#include "io/archive/starts.h"
#include "options/text.h"
#include "settings/rows.h"
#include "settings/setters.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static bool is_sweep(const Assignment *entry)
{
    return entry->origin == ORIGIN_LINEAR || entry->origin == ORIGIN_LOG || entry->origin == ORIGIN_LIST;
}

static int64_t t1_slot(const Settings *settings)
{
    return shoal_model_count(settings->model, SHOAL_PARAM) + shoal_model_count(settings->model, SHOAL_STATE);
}

static bool is_inherited(const Assignment *entry, const Settings *earlier)
{
    const Assignment *old = settings_find_assignment(earlier, entry->slot);
    return old && old->origin == entry->origin && old->distribution == entry->distribution &&
           old->a == entry->a && old->b == entry->b && old->count == entry->count &&
           old->list.count == entry->list.count &&
           (old->list.count == 0 ||
            memcmp(old->list.values, entry->list.values, (size_t)old->list.count * sizeof(double)) == 0);
}

/* ---- Checking later settings ---- */

/* The lengths of the ensemble's axes, such as "100 x 20 points, -n 8", as its first `count` assignments make
 * them. */
static void describe_shape(const Settings *settings, int64_t count, Text *shape)
{
    if (settings->id_count > 1 &&
        (settings->assignment_count == 0 || settings->assignments[0].origin != ORIGIN_COLUMN))
        text_printf(shape, "%" PRId64, settings->id_count);
    for (int64_t i = 0; i < count; i++) {
        const Assignment *entry = &settings->assignments[i];
        if (entry->count > 1 && (is_sweep(entry) || (i == 0 && entry->origin == ORIGIN_COLUMN)))
            text_printf(shape, "%s%" PRId64, shape->length > 0 ? " x " : "", entry->count);
    }
    text_printf(shape, "%s, -n %" PRId64, shape->length > 0 ? " points" : "1 point", settings->repeats);
    if (settings->network.agents > 0)
        text_printf(shape, ", %" PRId64 " agents", settings->network.agents);
    if (settings->common_noise)
        text_printf(shape, ", common noise");
}

static bool is_earlier_axis(const Assignment *entry, const Settings *earlier)
{
    const Assignment *old = settings_find_assignment(earlier, entry->slot);
    return entry->origin == ORIGIN_COLUMN || (is_sweep(entry) && old && is_sweep(old));
}

/* Whether the ensemble has the earlier one's shape, but for new sweeps after its last axis. */
static bool extends_shape(const Settings *settings, const Settings *earlier, const char *shape)
{
    Text part = {0};
    bool same = false;
    for (int64_t count = settings->assignment_count;; count--) {
        text_clear(&part);
        describe_shape(settings, count, &part);
        same = !strcmp(text_get(&part), shape);
        if (same || count == 0 || is_earlier_axis(&settings->assignments[count - 1], earlier))
            break;
    }
    text_free(&part);
    return same;
}

static shoal_code check_shape(const Starts *starts, const Settings *settings)
{
    const Settings *earlier = &starts->earlier->settings;
    Text before = {0}, now = {0};
    describe_shape(earlier, earlier->assignment_count, &before);
    describe_shape(settings, settings->assignment_count, &now);
    shoal_code code = before.failed || now.failed ? FAIL_MEMORY() : SHOAL_OK;
    if (code == SHOAL_OK && !extends_shape(settings, earlier, before.data))
        code = FAIL(SHOAL_ERROR_USAGE,
                    "a continued run keeps its ensemble, and can only add sweeps: %s has %s, and this run "
                    "would have %s",
                    starts->origin, before.data, now.data);
    text_free(&before);
    text_free(&now);
    return code;
}

/* Otherwise one subject's doses would go to another's states. */
static shoal_code check_ids(const Starts *starts, const Settings *settings)
{
    const Settings *earlier = &starts->earlier->settings;
    if ((settings->schedule || settings->observations) && earlier->id_count > 0 && settings->id_count > 0 &&
        !same_ids(&earlier->ids, &settings->ids))
        return FAIL(SHOAL_ERROR_USAGE,
                    "a continued run keeps its ids and their order, but those of %s differ", starts->origin);
    return SHOAL_OK;
}

static shoal_code check_assignments(const Starts *starts, const Settings *settings)
{
    const int64_t params = shoal_model_count(settings->model, SHOAL_PARAM);
    for (int64_t i = 0; i < settings->assignment_count; i++) {
        const Assignment *entry = &settings->assignments[i];
        const bool inherited = is_inherited(entry, &starts->earlier->settings);
        if (entry->slot == t1_slot(settings) && inherited)
            return FAIL(SHOAL_ERROR_USAGE,
                        "%s has already reached the end times of its ensemble: give new ones for t1",
                        starts->origin);
        if (entry->slot >= params && entry->slot < t1_slot(settings) && !inherited)
            return FAIL(SHOAL_ERROR_USAGE,
                        "the state '%s' cannot be set: a continued run starts from the end of %s",
                        settings_slot_label(settings, entry->slot), starts->origin);
    }
    return SHOAL_OK;
}

static bool has_option(const char *lines, const char *start)
{
    const char *found = strstr(lines, start);
    while (found && found != lines && found[-1] != '\n')
        found = strstr(found + 1, start);
    return found != NULL;
}

static bool had_schedule(const shoal_archive *archive)
{
    return has_option(archive_text(archive, "fingerprint"), "schedule #");
}

static void note_exchanges(const Starts *starts, const Settings *settings, Text *notices)
{
    const char *start = shoal_archive_attribute(starts->archive, "t0");
    const double t0 = start ? strtod_l(start, NULL, c_locale()) : 0, span = settings->continuation.end - t0;
    const double every = starts->earlier->settings.exchange_every;
    if (every == 0 || settings->exchange_every == 0 || same_instant(t0, round(span / every) * every, span))
        return;
    text_printf(
        notices,
        "%s ended %g into an interval of --exchange-every %g, and this run counts its intervals anew, so its "
        "first games are at t = %g; end a run at an exchange to keep their rhythm\n",
        starts->origin, fmod(span, every), every, settings->t0 + settings->exchange_every);
}

static void note_samples(const Starts *starts, const Settings *settings, Text *notices)
{
    const char *options = archive_text(starts->archive, "options");
    if (!*settings->continuation.sample_keys &&
        (has_option(options, "sample ") || has_option(options, "agent-sample ")))
        text_printf(
            notices,
            "%s is from an earlier version, so its samples stay only if the model's parameters have kept "
            "their places\n",
            starts->origin);
}

/* What a user may have expected to carry over. */
static void note_changes(const Starts *starts, const Settings *settings, Text *notices)
{
    const Settings *earlier = &starts->earlier->settings;
    const char *end = shoal_archive_attribute(starts->archive, "t1");
    if (settings_find_assignment(earlier, t1_slot(earlier)))
        text_printf(notices, "the trajectories of %s ended at their own times; all go on from t = %s\n",
                    starts->origin, number_format(settings->t0).text);
    else if (settings->has_time && end && settings->t0 != strtod_l(end, NULL, c_locale()))
        text_printf(notices, "%s ended at t = %s; its end states are now taken to be at t = %s\n",
                    starts->origin, end, number_format(settings->t0).text);
    const char *options = archive_text(starts->archive, "options");
    const bool forced =
        has_option(options, "force ") || has_option(archive_text(starts->archive, "fingerprint"), LINE_FORCE);
    if (forced && settings->forcing_count == 0)
        text_printf(notices, "%s was run with --force, and this run is not\n", starts->origin);
    if (had_schedule(starts->archive) && !settings->schedule)
        text_printf(notices, "%s was run with --schedule, and this run is not\n", starts->origin);
    if (has_option(options, "stratonovich") && !settings->stratonovich)
        text_printf(notices, "%s was run with --stratonovich, and this run is not\n", starts->origin);
}

static shoal_code check_settings(void *source, const Settings *settings, Text *notices)
{
    TRY(check_shape(source, settings));
    TRY(check_ids(source, settings));
    TRY(check_assignments(source, settings));
    note_changes(source, settings, notices);
    note_exchanges(source, settings, notices);
    note_samples(source, settings, notices);
    return SHOAL_OK;
}

/* ---- Taking over the ensemble ---- */

/* The earlier end times no longer apply. If they form an axis of the ensemble, the user must replace them. */
static bool can_drop_end_times(const Settings *earlier, const Assignment *entry)
{
    if (entry->origin == ORIGIN_COLUMN)
        return earlier->assignment_count > 1 && earlier->assignments[1].origin == ORIGIN_COLUMN;
    return !is_sweep(entry);
}

/* What the caller has already set wins over the earlier run. */
static shoal_code combine_assignments(shoal_solver *combined, const Settings *earlier, const Settings *own)
{
    for (int64_t i = 0; i < earlier->assignment_count; i++) {
        const Assignment *entry = &earlier->assignments[i];
        if (entry->slot != t1_slot(earlier) || !can_drop_end_times(earlier, entry))
            TRY(copy_assignment(combined, entry));
    }
    for (int64_t i = 0; i < own->assignment_count; i++)
        if (!is_inherited(&own->assignments[i], earlier))
            TRY(copy_assignment(combined, &own->assignments[i]));
    return SHOAL_OK;
}

static void adopt(Settings *settings, Settings *combined, const Settings *earlier)
{
    const Settings before = *settings;
    settings->assignments = combined->assignments;
    settings->assignment_count = combined->assignment_count;
    combined->assignments = before.assignments;
    combined->assignment_count = before.assignment_count;
    options_fill(settings, earlier, is_inherited_option);
}

/* A failure leaves the solver as it was: nothing can fail after the network is set. */
static shoal_code take_ensemble(shoal_solver *solver, const Settings *earlier)
{
    shoal_solver *combined = NULL;
    TRY(shoal_solver_create(solver->settings.model, &combined));
    shoal_code code = combine_assignments(combined, earlier, &solver->settings);
    Text ids = {0};
    text_append(&ids, earlier->ids.data, earlier->ids.length);
    if (code == SHOAL_OK && ids.failed)
        code = FAIL_MEMORY();
    if (code == SHOAL_OK && solver->settings.network.kind == SHOAL_NETWORK_NONE)
        code = shoal_solver_set_weighted_network(solver, &earlier->network, earlier->weights,
                                                 earlier->self_weights);
    if (code == SHOAL_OK)
        adopt(settings_edit(solver), &combined->settings, earlier);
    if (code == SHOAL_OK && solver->settings.id_count == 0)
        settings_take_ids(solver, &ids, earlier->id_count);
    text_free(&ids);
    shoal_solver_free(combined);
    return code;
}

static void note_outcomes(const shoal_archive *archive, Text *notices)
{
    const int64_t *statuses = archive->progress.tally.statuses;
    const int64_t failed = range_count(archive->shard) - statuses[SHOAL_SUCCESS] - statuses[SHOAL_STOPPED];
    if (failed > 0)
        text_printf(notices,
                    "%" PRId64
                    " of the trajectories in %s had failed; they start from NaN, and so fail again\n",
                    failed, archive->path);
    if (statuses[SHOAL_STOPPED] > 0)
        text_printf(notices,
                    "%" PRId64
                    " of the trajectories in %s had stopped at an event; they go on from that state\n",
                    statuses[SHOAL_STOPPED], archive->path);
}

static shoal_code continue_from(shoal_solver *solver, shoal_archive *archive)
{
    Continuation continuation = {0};
    TRY(starts_after(archive, solver->settings.model, &continuation));
    continuation.check = check_settings;
    Starts *starts = continuation.source;
    shoal_code code = shoal_solver_create(solver->settings.model, &starts->earlier);
    if (code == SHOAL_OK)
        code = restore_ensemble(archive, starts->earlier);
    if (code == SHOAL_OK)
        code = take_ensemble(solver, &starts->earlier->settings);
    if (code != SHOAL_OK) {
        continuation.close(starts);
        return code;
    }
    const Assignment *ends = settings_find_assignment(&starts->earlier->settings, t1_slot(&solver->settings));
    const char *end = shoal_archive_attribute(archive, "t1");
    continuation.acted_at_end = had_schedule(archive) && end && (!ends || ends->origin == ORIGIN_VALUE);
    continuation.end = end ? strtod_l(end, NULL, c_locale()) : 0;
    starts_install(settings_edit(solver), continuation);
    note_outcomes(archive, &solver->notices);
    return SHOAL_OK;
}

shoal_code shoal_solver_set_continue(shoal_solver *solver, const char *path)
{
    TRY(CHECK_CHANGE(solver));
    shoal_archive *archive = NULL;
    TRY(shoal_archive_open(path, &archive));
    const shoal_code code = continue_from(solver, archive);
    shoal_archive_close(archive);
    return code;
}
