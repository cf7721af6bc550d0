/* What the suites on stiff problems share. */
#ifndef SHOAL_TESTS_STIFF_H
#define SHOAL_TESTS_STIFF_H

#include "support.h"

static const char *const methods[] = {"ros23", "rodas4", "rodas5p"};
enum { METHODS = COUNT(methods) };

static inline void assert_succeeded(const Run *run)
{
    for (int64_t i = 0; i < run->results->count; i++)
        assert_int_equal(run->results->status[i], SHOAL_SUCCESS);
}

static inline void assert_ends_at(const Run *run, const double *expected, int64_t count, double relative)
{
    assert_succeeded(run);
    for (int64_t i = 0; i < count; i++)
        assert_near(run->results->state_end[i], expected[i], relative * fabs(expected[i]));
}

#endif
