/* Where a run takes place, and in which arithmetic. */
#include "settings/setters.h"

#include <inttypes.h>

enum { MAX_THREADS = 4096, MAX_SHARDS = 1 << 20 };

shoal_code shoal_solver_set_backend(shoal_solver *solver, shoal_backend backend)
{
    TRY(check_range("the shoal_backend", backend, SHOAL_AUTO, SHOAL_CPU));
    settings_edit(solver)->backend = backend;
    return SHOAL_OK;
}

shoal_code shoal_solver_set_precision(shoal_solver *solver, shoal_precision precision)
{
    TRY(check_range("the shoal_precision", precision, SHOAL_F64, SHOAL_F32));
    settings_edit(solver)->precision = precision;
    return SHOAL_OK;
}

shoal_code shoal_solver_set_fast(shoal_solver *solver, bool on)
{
    settings_edit(solver)->fast = on;
    return SHOAL_OK;
}

shoal_code shoal_solver_set_threads(shoal_solver *solver, int threads)
{
    TRY(check_range("the number of threads", threads, 0, MAX_THREADS));
    settings_edit(solver)->threads = threads;
    return SHOAL_OK;
}

shoal_code shoal_solver_set_device(shoal_solver *solver, int index)
{
    TRY(check_range("the device's index", index, 0, INT32_MAX));
    Settings *settings = settings_edit(solver);
    settings->device = index;
    if (settings->backend == SHOAL_AUTO)
        settings->backend = SHOAL_GPU; /* whoever names a GPU does not want the CPU in its place */
    return SHOAL_OK;
}

shoal_code shoal_solver_set_batch(shoal_solver *solver, int64_t trajectories)
{
    TRY(check_range("the batch size", trajectories, 0, SHOAL_MAX_TRAJECTORIES));
    settings_edit(solver)->batch = trajectories;
    return SHOAL_OK;
}

shoal_code shoal_solver_set_shard(shoal_solver *solver, int64_t index, int64_t count)
{
    TRY(check_range("the number of shards", count, 1, MAX_SHARDS));
    if (index < 0 || index >= count)
        return FAIL(SHOAL_ERROR_USAGE, "shards count from 0 to %" PRId64 ", so there is no shard %" PRId64,
                    count - 1, index);
    Settings *settings = settings_edit(solver);
    settings->shard = index;
    settings->shards = count;
    return SHOAL_OK;
}
