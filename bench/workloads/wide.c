/* Systems whose stages do not fit in a thread's registers. */
#include "textbook.h"

static const Problem lorenz96 = {"lorenz96",       .model = "lorenz96",  .options = "",
                                 .count = 1 << 17, .param = "F",         .low = 0,
                                 .high = 16,       .system = "lorenz96", .t1 = 1};
/* At some masses two stars all but collide. No tolerance then gets a digit right in double precision, and
 * without a limit those few would take nearly all the time. */
static const Problem pleiades = {
    "pleiades", .model = "pleiades",  .options = "", .count = 1 << 17, .param = "m[0]",     .low = 0.5,
    .high = 2,  .system = "pleiades", .t1 = 3,       .excused = 0.02,  .max_attempts = 3000};

static const Entry entries[] = {TEXTBOOK_ENTRIES(lorenz96, 9), TEXTBOOK_ENTRIES(pleiades, 8)};

static const Target targets[] = {TEXTBOOK_TARGETS("lorenz96", 1.2), TEXTBOOK_TARGETS("pleiades", 1.2)};

WORKLOAD(wide);
