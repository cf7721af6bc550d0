/* Chooses the order of Taylor's method. It depends on no back end, since the bits depend on it. */
#include "graph/series.h"
#include "plan/methods.h"
#include "plan/stages.h"

#include <math.h>

/* A step takes about order^2 / 2 operations for each series, and compiling takes time in proportion. */
enum { MAX_OPERATIONS = 1 << 16 };

/* Twice a GPU thread's registers: spilling up to half of the series costs less than a lower order. */
enum { REGISTER_BYTES = 2048, LOWEST_TO_FIT = 8 };

static int highest_order(int32_t series)
{
    return (int)fmin(sqrt(2.0 * MAX_OPERATIONS / series), SHOAL_MAX_ORDER);
}

/* With `rtol` at 0, this takes the states to be about 1. */
static double tolerance_of(const Plan *plan)
{
    double least = INFINITY;
    for (int64_t i = 0; i < shoal_model_count(plan->view.model, SHOAL_STATE); i++)
        least = fmin(least, plan->view.atol[i]);
    return fmax(plan->view.rtol > 0 ? plan->view.rtol : least,
                plan->view.precision == SHOAL_F32 ? 1e-7 : 1e-16);
}

/* Work is least near the order -ln(tolerance) / 2 (Jorba and Zou, 2005). What a step costs besides its series
 * raises that. */
static int best_order(const Plan *plan, int32_t series)
{
    const int fitting = REGISTER_BYTES / (series * (plan->view.precision == SHOAL_F32 ? 4 : 8));
    const double wanted = fmax(rint(5.5 - log(tolerance_of(plan)) / 2), 6);
    return (int)fmin(fmin(wanted, fmax(fitting, fmax(0.6 * wanted, LOWEST_TO_FIT))), highest_order(series));
}

shoal_code plan_order(Plan *plan)
{
    const int given = plan->settings->order;
    if (!is_taylor(plan->view.method))
        return given ? REFUSE("--order is for --method taylor; other methods have an order of their own")
                     : SHOAL_OK;
    const TracedHook *rhs = &plan->trace->hooks[TRACED_RHS];
    const int32_t series = (plan->settings->sensitivity_count ? 2 : 1) *
                           count_series(&plan->trace->graph, (Roots){(NodeId *)rhs->outputs, rhs->count});
    if (highest_order(series) < (given ? given : SHOAL_MIN_ORDER))
        return REFUSE(
            "this model needs %d series, whose terms would take more than %d operations a step; use %s",
            series, MAX_OPERATIONS, highest_order(series) < SHOAL_MIN_ORDER ? "dop853" : "a lower --order");
    Method *method = NULL;
    TAKE(method, plan, 1);
    *method = *method_traits(plan->view.method);
    method->view.order = given ? given : best_order(plan, series);
    plan->view.method = &method->view;
    plan->compensates = tolerance_of(plan) < (plan->view.precision == SHOAL_F32 ? 2e-6 : 2e-13);
    return SHOAL_OK;
}
