/* Which trajectory of the earlier run each one of a continued run starts from. New sweeps are the fastest
 * axes of the points, so they turn each earlier point into neighbouring copies. */
#include "plan/stages.h"

#include <stdlib.h>
#include <string.h>

static int64_t count_copies(const Plan *plan)
{
    return plan->view.points / plan->settings->continuation.points;
}

static int64_t origin_of(const Plan *plan, int64_t trajectory)
{
    const int64_t repeats = plan->view.repeats;
    return trajectory / repeats / count_copies(plan) * repeats + trajectory % repeats;
}

void plan_earlier_range(const Plan *plan, int64_t first, int64_t count, int64_t *earlier_first,
                        int64_t *earlier_count)
{
    const int64_t repeats = plan->view.repeats;
    const bool whole_points = count_copies(plan) > 1 && plan_point_count(plan, first, count) > 1;
    const int64_t low = origin_of(plan, first), end = origin_of(plan, first + count - 1) + 1;
    *earlier_first = whole_points ? low / repeats * repeats : low;
    *earlier_count = (whole_points ? round_up(end, repeats) : end) - *earlier_first;
}

shoal_code plan_read_starts(const Plan *plan, int64_t first, int64_t count, double *states)
{
    const Continuation *earlier = &plan->settings->continuation;
    const int64_t repeats = plan->view.repeats,
                  width = plan->fields[FIELD_STATE_END].row_bytes / (int64_t)sizeof *states;
    if (count_copies(plan) == 1 || plan_point_count(plan, first, count) == 1)
        return earlier->read(earlier->source, origin_of(plan, first), count, states);
    if (count < repeats) { /* two whole points would be far more than is needed */
        const int64_t head = repeats - first % repeats;
        TRY(earlier->read(earlier->source, origin_of(plan, first), head, states));
        return earlier->read(earlier->source, origin_of(plan, first + head), count - head,
                             states + head * width);
    }
    int64_t low = 0, rows = 0;
    plan_earlier_range(plan, first, count, &low, &rows);
    double *origins = malloc((size_t)(rows * width) * sizeof *origins);
    const shoal_code code = origins ? earlier->read(earlier->source, low, rows, origins) : FAIL_MEMORY();
    for (int64_t i = 0; origins && code == SHOAL_OK && i < count; i++)
        memcpy(states + i * width, origins + (origin_of(plan, first + i) - low) * width,
               (size_t)width * sizeof *states);
    free(origins);
    return code;
}
