/* What the setters share. Each checks all its arguments and reserves its memory before it changes anything.
 */
#ifndef SHOAL_SETTINGS_SETTERS_H
#define SHOAL_SETTINGS_SETTERS_H

#include "base/error.h"
#include "model/model.h"
#include "settings/settings.h"

enum {
    STATES = 1U << SHOAL_STATE,
    PARAMS = 1U << SHOAL_PARAM,
    OBSERVABLES = 1U << SHOAL_OBSERVABLE,
    EVENTS = 1U << SHOAL_EVENT
};

/* The settings are the first member of a solver. */
static inline Settings *settings_of(const shoal_solver *solver) { return (Settings *)solver; }

/* Refuses NULL, and a solver that is running: the caller is then one of its callbacks. Every public function
 * that changes or runs a solver begins with this or check_change, unless it only STOREs. */
shoal_code check_solver(const shoal_solver *solver);

/* The same, for a setting that must stay as it is between windows. `action` is what is refused: a public
 * function's name, or words such as "reading a table". */
shoal_code check_change(const shoal_solver *solver, const char *action);
#define CHECK_CHANGE(solver) check_change(solver, __func__)
#define START_AGAIN "shoal_solver_set_time starts again from T0"

/* The settings, for a change that can no longer fail. The next run makes a new plan. */
static inline Settings *settings_edit(shoal_solver *solver)
{
    settings_of(solver)->planned = false;
    settings_of(solver)->reshaped = true;
    return settings_of(solver);
}

/* The same for where a slot's value comes from. A solver that is being advanced goes on with a parameter's.
 */
static inline Settings *settings_edit_slot(shoal_solver *solver, int64_t slot)
{
    if (slot >= shoal_model_count(settings_of(solver)->model, SHOAL_PARAM) ||
        settings_of(solver)->sensitivity_count > 0)
        return settings_edit(solver);
    settings_of(solver)->planned = false;
    return settings_of(solver);
}

/* Checks the solver, assigns a member of its settings, and records that the caller has set it. */
#define STORE(solver, member, value)                                                                         \
    (CHECK_CHANGE(solver) != SHOAL_OK                                                                        \
         ? SHOAL_ERROR_USAGE                                                                                 \
         : (settings_edit(solver)->member = (value),                                                         \
            settings_mark_set(settings_of(solver), offsetof(Settings, member))))
shoal_code settings_mark_set(Settings *settings, size_t offset);

/* Gives a solver an entry of other settings of the same model. */
shoal_code copy_assignment(shoal_solver *solver, const Assignment *entry);

/* Makes room for `count` values, and keeps those that are there. */
shoal_code doubles_reserve(Doubles *list, int64_t count);
/* Copies the values into room that doubles_reserve has made. */
void doubles_fill(Doubles *list, const double *values, int64_t count);
void doubles_free(Doubles *list);

/* `what` begins the message: "the step must be positive, not -1". */
shoal_code check_finite(const char *what, double value);
shoal_code check_positive(const char *what, double value);
shoal_code check_not_negative(const char *what, double value);
shoal_code check_step(const char *what, double length); /* 0 stands for the default */
shoal_code check_range(const char *what, int64_t value, int64_t least, int64_t most);
shoal_code check_list(const char *what, const double *values, int64_t count, bool allow_infinity);
shoal_code check_network(const shoal_network *network); /* its numbers, or its CSR arrays */

shoal_code find_name(const shoal_solver *solver, unsigned groups, const char *name, Span *span);
/* The same, but a whole array is refused. */
shoal_code find_element(const shoal_solver *solver, unsigned groups, const char *name, Span *span);
/* A state or observable. `first` counts the states, then the observables. */
shoal_code find_components(const shoal_solver *solver, const char *name, Span *span);
/* One state or observable, and one parameter or state. */
shoal_code find_component(const shoal_solver *solver, const char *name, int32_t *component);
shoal_code find_slot(const shoal_solver *solver, const char *name, int32_t *slot);

/* Distinct reals, in the order in which they were named. Starts zeroed. */
typedef struct NameList {
    int64_t indices[SHOAL_MAX_PARAMS + SHOAL_MAX_STATES], count;
    bool has[SHOAL_MAX_PARAMS + SHOAL_MAX_STATES];
} NameList;

/* Reads names with commas between them, or NULL for none. `groups` is STATES, alone or with one other. The
 * indices are slots with PARAMS, and otherwise components. */
shoal_code find_names(const shoal_solver *solver, unsigned groups, const char *names, NameList *list);

#endif
