/* What follows when SUNDIALS finds a root: counting, recording, the handler, and stopping. */
#include "reference/driver.h"

void events_begin(Driver *driver)
{
    for (int64_t e = 0; e < driver->study->events; e++)
        driver->events[e] = (EventTally){.latest = NAN, .gap = NAN};
}

static bool accumulates(EventTally *tally, double t)
{
    const double gap = t - tally->latest;
    tally->shrinking = gap < tally->gap ? tally->shrinking + 1 : 0;
    if (tally->shrinking == 0)
        tally->first_gap = gap;
    tally->gap = gap;
    tally->latest = t;
    return tally->shrinking >= SHRINKING_GAPS && gap < SHRINKAGE * tally->first_gap;
}

/* Returns the index of the record in the row, or -1 if this firing has none. */
static int64_t count_and_record(Driver *driver, int64_t e)
{
    const Study *study = driver->study;
    const shoal_event_plan *asked = &study->plan->events[e];
    if (driver->t < study_elapsed(study, study->plan->from))
        return -1;
    const int64_t record = driver->events[e].count++ - asked->skip;
    driver->stopped = driver->stopped || driver->events[e].count == asked->stop_after;
    if (record < 0 || record >= asked->records)
        return -1;
    const int64_t index = row_record(study, e, record);
    store_time(driver, index, driver->t);
    store_values(driver, index + 1, driver->t, driver->y, true);
    return index;
}

void events_follow_archive(Driver *driver)
{
    const Study *study = driver->study;
    double y[SHOAL_MAX_STATES];
    driver->within_a_step = true;
    for (int64_t e = 0; e < study->events && study->plan->noises > 0; e++) {
        for (int64_t *record = &driver->events[e].count; *record < study->plan->events[e].records;
             ++*record) {
            const int64_t index = row_record(study, e, *record);
            const double t = study_elapsed(study, driver->trajectory->archived[index]);
            if (!(t <= driver->t + study_roundoff(study, driver->t)))
                break;
            driver->integrator->interpolate(driver->integrator, fmin(fmax(t, driver->t_before), driver->t),
                                            y);
            store_values(driver, index + 1, t, y, true);
        }
    }
    driver->within_a_step = false;
}

/* Moves to the archive's time and state of this event, if they can be those of the same crossing. */
static bool restart_from_record(Driver *driver, int64_t index, const double *signs)
{
    const double t = study_elapsed(driver->study, driver->trajectory->archived[index]);
    if (!(t > driver->system.begin && t < driver->system.end) || !restart_from_archive(driver, index + 1))
        return false;
    driver->t = t;
    for (int64_t e = 0; e < driver->study->events; e++)
        if (signs[e] != 0)
            driver->events[e].latest = t;
    return true;
}

/* At a computed root the event function is tiny, but not zero. Unless the handler moves it away, that
 * residual is subtracted for a while. SUNDIALS then sees an exact zero, and does not find the root again. */
static void disarm(Driver *driver, const double *signs, const double *before)
{
    double after[SHOAL_MAX_EVENTS];
    System *system = &driver->system;
    fill(system->zeros, 0, driver->study->events);
    system_events(system, driver->t, driver->y, after);
    for (int64_t e = 0; e < driver->study->events; e++) {
        if (signs[e] == 0)
            continue;
        driver->events[e].moved_away = fabs(after[e]) > 2 * fabs(before[e]) + 8 * system->grains[e];
        system->zeros[e] = driver->events[e].moved_away ? 0 : after[e];
    }
}

/* Residuals that stayed would add up, and move the root. */
void events_rearm(Driver *driver)
{
    double g[SHOAL_MAX_EVENTS], *zeros = driver->system.zeros;
    for (int64_t e = 0; e < driver->study->events; e++) {
        if (zeros[e] == 0)
            continue;
        system_events(&driver->system, driver->t, driver->y, g);
        if (fabs(g[e]) > 4 * fabs(zeros[e]) + 8 * driver->system.grains[e])
            zeros[e] = 0;
    }
}

static bool handle(Driver *driver, const double *signs, bool moved)
{
    const Study *study = driver->study;
    double y[SHOAL_MAX_STATES], g[SHOAL_MAX_EVENTS];
    copy(y, driver->y, study->states);
    system_events(&driver->system, driver->t, y, g);
    for (int64_t e = 0; e < study->events; e++)
        g[e] += driver->system.zeros[e];
    if (study->hooks->on_event && study->hooks->on_event(study_absolute(study, driver->t), driver->y,
                                                         system_params(&driver->system, driver->t), signs))
        driver->stopped = true;
    driver->jumped = memcmp(y, driver->y, (size_t)study->states * sizeof *y) != 0;
    if (driver->jumped || moved)
        disarm(driver, signs, g);
    return driver->jumped || moved;
}

void events_before_action(Driver *driver, double *g)
{
    if (driver->study->events > 0)
        system_events(&driver->system, driver->t, driver->y, g);
}

/* An event function that an action has moved is no longer at the root whose residual was kept. */
void events_after_action(Driver *driver, const double *g)
{
    double after[SHOAL_MAX_EVENTS];
    if (driver->study->events > 0)
        system_events(&driver->system, driver->t, driver->y, after);
    for (int64_t e = 0; e < driver->study->events; e++)
        if (after[e] != g[e]) {
            driver->system.zeros[e] = 0;
            driver->jumped = true;
        }
}

bool events_fire(Driver *driver, const int *crossed)
{
    double signs[SHOAL_MAX_EVENTS] = {0};
    bool fired = false;
    int64_t recorded = -1;
    for (int64_t e = 0; e < driver->study->events; e++) {
        /* Rounding noise can give the root that has just been left once more. */
        const bool again = driver->t - driver->events[e].latest <= 1000 * DBL_EPSILON * driver->t;
        if (crossed[e] == 0 || (again && !driver->events[e].moved_away))
            continue;
        driver->events[e].moved_away = false;
        if (accumulates(&driver->events[e], driver->t))
            driver->solution->ending = BROKEN;
        signs[e] = crossed[e];
        fired = true;
        const int64_t index = count_and_record(driver, e);
        recorded = index >= 0 ? index : recorded;
    }
    return fired && handle(driver, signs,
                           driver->solution->piecewise && recorded >= 0 &&
                               restart_from_record(driver, recorded, signs));
}
