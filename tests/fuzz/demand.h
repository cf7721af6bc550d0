/* Ends a fuzzer's run as a finding if something does not hold. */
#ifndef SHOAL_FUZZ_DEMAND_H
#define SHOAL_FUZZ_DEMAND_H

#include <shoal/shoal.h>
#include <stdio.h>
#include <stdlib.h>

static inline void demand(bool holds)
{
    if (!holds) {
        (void)fprintf(stderr, "last error: %s\n", shoal_error_message());
        abort();
    }
}

#endif
