/* Gives each point its rows of the schedule and of the observations, and checks them against the span. */
#include "settings/rows.h"
#include "integrators/abi/boundaries.h"
#include "plan/stages.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Rows of the table that share an id share its ranges. */
static shoal_code match_ids(Plan *plan, const RowList *list, int lists, const char *option,
                            const RowRange **matched, Text *notices)
{
    const shoal_plan *view = &plan->view;
    *matched = list->ranges;
    if (list->ids.count == 0 || same_ids(&list->ids.texts, &plan->settings->ids))
        return SHOAL_OK;
    RowRange *ranges = NULL;
    bool *used = NULL;
    TAKE(ranges, plan, view->id_count * lists);
    TAKE(used, plan, list->ids.count);
    int64_t bare = 0, example = 0;
    for (int64_t row = 0; row < view->id_count; row++) {
        const int64_t group = ids_find(&list->ids, view->ids[row]);
        if (group < 0) {
            example = bare++ ? example : row;
            continue;
        }
        used[group] = true;
        memcpy(ranges + row * lists, list->ranges + group * lists, (size_t)lists * sizeof *ranges);
    }
    for (int64_t group = 0; group < list->ids.count; group++)
        if (!used[group])
            return REFUSE("%s has rows for the id '%.60s', which the %s lacks", option,
                          ids_text(&list->ids, group),
                          plan->settings->continuation.read ? "run to continue" : "table");
    if (bare > 0)
        text_printf(notices, "%s has no rows for %" PRId64 " of the ids, such as '%.60s'\n", option, bare,
                    view->ids[example]);
    *matched = ranges;
    return SHOAL_OK;
}

static bool is_plain(const Action *action, int number) { return action->operands[number] < 0; }

/* The boundaries that a row makes in the span. Where names stand for its interval or its count, only the
 * trajectory can know more than the first. */
static shoal_code count_boundaries(const Plan *plan, const Action *action, double *count)
{
    const double *numbers = action->numbers, every = numbers[ACTION_EVERY], t0 = plan->view.t0;
    double occurrences = 1;
    if (every > 0 && is_plain(action, ACTION_COUNT)) {
        const double start = is_plain(action, ACTION_TIME) ? fmax(numbers[ACTION_TIME] - t0, 0) : 0;
        occurrences = fmin(numbers[ACTION_COUNT], floor(fmax(plan->reach - start, 0) / every) + 2);
    }
    if (every > 0 && numbers[ACTION_COUNT] != 1 && every < 16 * instant_width(t0, plan->reach))
        return REFUSE("the schedule's interval %g is lost in the rounding of times near %g", every,
                      fabs(t0) + plan->reach);
    *count += occurrences * (is_plain(action, ACTION_DURATION) && numbers[ACTION_DURATION] == 0 ? 1 : 2);
    return SHOAL_OK;
}

static shoal_code count_segments(Plan *plan, const Schedule *schedule)
{
    double most = 0;
    for (int64_t group = 0; group < list_groups(&schedule->list); group++) {
        const RowRange *ranges = schedule->list.ranges + group * ACTION_LISTS;
        double count = (double)(ranges[SINGLE_ACTIONS].end - ranges[SINGLE_ACTIONS].first) *
                       (schedule->single_durations ? 2 : 1);
        for (int64_t row = ranges[OTHER_ACTIONS].first; row < ranges[OTHER_ACTIONS].end; row++)
            TRY(count_boundaries(plan, &schedule->actions[row], &count));
        most = count > most ? count : most;
    }
    if (most > (double)SHOAL_MAX_STEPS)
        return REFUSE("the schedule acts %.3g times on one trajectory; the limit is %" PRId64, most,
                      SHOAL_MAX_STEPS);
    plan->segments += (int64_t)most;
    return SHOAL_OK;
}

/* Setting one is allowed: it gives a new guess, which can choose another root. */
static shoal_code check_algebraic_targets(const shoal_model *model, const Schedule *schedule)
{
    const bool *algebraic = shoal_model_algebraic(model);
    for (int64_t row = 0; algebraic && row < schedule->list.count; row++) {
        const int64_t state = schedule->actions[row].target - shoal_model_count(model, SHOAL_PARAM);
        if (state >= 0 && algebraic[state] && !schedule->actions[row].sets)
            return REFUSE(
                "the schedule cannot add to %s, which is algebraic: its constraint decides its value",
                shoal_model_label(model, SHOAL_STATE, state));
    }
    return SHOAL_OK;
}

static shoal_code plan_schedule(Plan *plan, const Schedule *schedule, Text *notices)
{
    const Continuation *earlier = &plan->settings->continuation;
    shoal_plan *view = &plan->view;
    const RowRange *ranges = NULL;
    TRY(match_ids(plan, &schedule->list, ACTION_LISTS, "--schedule", &ranges, notices));
    if (schedule->list.count == 0)
        return SHOAL_OK;
    TRY(check_algebraic_targets(view->model, schedule));
    view->action_count = schedule->list.count;
    view->skips_start = earlier->read && earlier->acted_at_end && earlier->end == view->t0;
    plan->schedule = schedule->layout;
    plan->launch.schedule = (ScheduleRows){.stride = view->id_stride,
                                           .group_count = schedule->list.ids.count ? view->id_count : 1,
                                           .ranges = ranges,
                                           .actions = schedule->actions,
                                           .skips_start = view->skips_start};
    if (!earlier->read && !has_reached(view->t0, schedule->first_jump - view->t0, 0))
        text_printf(notices,
                    "the schedule acts on a state at t = %s; what it does to states before the start at %s "
                    "is ignored\n",
                    number_format(schedule->first_jump).text, number_format(view->t0).text);
    return count_segments(plan, schedule);
}

/* The order of a file's rows settles ties only if the schedule is from the same file. */
static shoal_code settle_ties(Plan *plan, const Observations *observations)
{
    const Schedule *schedule = plan->settings->schedule;
    const uint64_t source = observations->list.source;
    plan->launch.observations.rows = observations->rows;
    if (!observations->interleaved || !source || (schedule && schedule->list.source == source))
        return SHOAL_OK;
    Observation *rows = NULL;
    TAKE(rows, plan, observations->list.count);
    for (int64_t i = 0; i < observations->list.count; i++) {
        rows[i] = observations->rows[i];
        rows[i].order = INT32_MAX;
    }
    plan->launch.observations.rows = rows;
    return SHOAL_OK;
}

static shoal_code plan_observations(Plan *plan, const Observations *observations, Text *notices)
{
    shoal_plan *view = &plan->view;
    ObservationRows *launch = &plan->launch.observations;
    TRY(match_ids(plan, &observations->list, 1, "--observe", &launch->ranges, notices));
    launch->stride = view->id_stride;
    launch->group_count = observations->list.ids.count ? view->id_count : 1;
    view->observation_count = observations->list.count;
    view->observation_width = launch->width = observations->width;
    const bool early = !has_reached(view->t0, observations->earliest - view->t0, 0);
    if (early || !has_reached(view->t0, plan->reach, observations->latest - view->t0))
        text_printf(
            notices,
            "an observation at t = %s is outside the span; such rows give NaN, and so does the misfit "
            "if they have a value\n",
            number_format(early ? observations->earliest : observations->latest).text);
    return settle_ties(plan, observations);
}

shoal_code plan_rows(Plan *plan, Text *notices)
{
    const Settings *settings = plan->settings;
    if ((settings->schedule || settings->observations) && plan->launch.timeline.direction < 0)
        return REFUSE("%s needs time to run forward", settings->schedule ? "--schedule" : "--observe");
    if (settings->schedule)
        TRY(plan_schedule(plan, settings->schedule, notices));
    return settings->observations ? plan_observations(plan, settings->observations, notices) : SHOAL_OK;
}
