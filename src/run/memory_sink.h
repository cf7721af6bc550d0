/* The sinks that leave results with the caller: memory, and a callback. */
#ifndef SHOAL_RUN_MEMORY_SINK_H
#define SHOAL_RUN_MEMORY_SINK_H

#include "run/run.h"

/* Follows pipeline_prepare. With no callback the results stay in memory, but those of a window are copied
 * there only if `results` is not NULL. */
shoal_code memory_sink_run(shoal_solver *solver, shoal_batch_fn receive, void *user,
                           const shoal_results **results);

void memory_sink_free(MemorySink *sink);

#endif
