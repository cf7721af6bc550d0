/* The stages of plan_build, in their order. Each fills its part of the plan, or says what does not fit. */
#ifndef SHOAL_PLAN_STAGES_H
#define SHOAL_PLAN_STAGES_H

#include "base/error.h"
#include "base/util.h"
#include "model/model.h"
#include "plan/plan.h"

shoal_code plan_table(Plan *plan, Text *notices);
shoal_code plan_coupling(Plan *plan);
shoal_code plan_method(Plan *plan);
shoal_code plan_trace(Plan *plan, Text *notices);
shoal_code plan_combinations(const Plan *plan);
shoal_code plan_ensemble(Plan *plan);
shoal_code plan_order(Plan *plan);
shoal_code plan_timeline(Plan *plan, Text *notices);
shoal_code plan_rows(Plan *plan, Text *notices); /* a part of plan_timeline */
shoal_code plan_saves(Plan *plan);
shoal_code plan_fields(Plan *plan);
void plan_note_initial_values(const Plan *plan, Text *notices);
void plan_note_timetables(const Plan *plan, Text *notices);
void plan_note_link_switch(const Plan *plan, Text *notices);
shoal_code plan_probe_model(const Plan *plan);

/* The least and the greatest value that an input can take. */
void input_range(const Input *input, double *low, double *high);

/* How a trajectory starts, but for a continuation. `state` and `prepared` may be NULL. */
void plan_start(const Plan *plan, int64_t trajectory, int64_t agent, double *params, double *prepared,
                double *state);
void plan_shifted_start(const Plan *plan, Shift shift, int64_t trajectory, int64_t agent, double *params,
                        double *prepared, double *state);

/* A trajectory's own end time. */
double plan_end(const Plan *plan, int64_t trajectory);

#define REFUSE(...) FAIL(SHOAL_ERROR_USAGE, __VA_ARGS__)

/* Points `target` at `count` zeroed items in the plan's arena, or returns. */
#define TAKE(target, plan, count)                                                                            \
    do {                                                                                                     \
        (target) = arena_take(&(plan)->arena, count, sizeof *(target));                                      \
        if (!(target))                                                                                       \
            return FAIL_MEMORY();                                                                            \
    } while (0)

#endif
