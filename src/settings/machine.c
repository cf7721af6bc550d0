/* Where a run takes place, and in which arithmetic. */
#include "settings/setters.h"

#include <inttypes.h>

enum { MAX_THREADS = 4096, MAX_SHARDS = 1 << 20 };

shoal_code shoal_solver_set_backend(shoal_solver *solver, shoal_backend backend)
{
    TRY(check_range("the shoal_backend", backend, SHOAL_AUTO, SHOAL_CPU));
    return STORE(solver, backend, backend);
}

shoal_code shoal_solver_set_precision(shoal_solver *solver, shoal_precision precision)
{
    TRY(check_range("the shoal_precision", precision, SHOAL_F64, SHOAL_F32));
    return STORE(solver, precision, precision);
}

shoal_code shoal_solver_set_opaque(shoal_solver *solver, bool on) { return STORE(solver, opaque, on); }

shoal_code shoal_solver_set_fast(shoal_solver *solver, bool on) { return STORE(solver, fast, on); }

shoal_code shoal_solver_set_compress(shoal_solver *solver, bool on) { return STORE(solver, compress, on); }

shoal_code shoal_solver_set_threads(shoal_solver *solver, int threads)
{
    TRY(check_range("the number of threads", threads, 0, MAX_THREADS));
    return STORE(solver, threads, threads);
}

shoal_code shoal_solver_set_device(shoal_solver *solver, int index)
{
    TRY(CHECK_CHANGE(solver));
    TRY(check_range("the device's index", index, 0, INT32_MAX));
    if (settings_of(solver)->backend == SHOAL_AUTO) /* naming a GPU rules out falling back to the CPU */
        settings_edit(solver)->backend = SHOAL_GPU;
    return STORE(solver, device, index);
}

shoal_code shoal_solver_set_batch(shoal_solver *solver, int64_t trajectories)
{
    TRY(check_range("the batch size", trajectories, 0, SHOAL_MAX_TRAJECTORIES));
    return STORE(solver, batch, trajectories);
}

shoal_code shoal_solver_set_shard(shoal_solver *solver, int64_t index, int64_t count)
{
    TRY(CHECK_CHANGE(solver));
    TRY(check_range("the number of shards", count, 1, MAX_SHARDS));
    if (index < 0 || index >= count)
        return FAIL(SHOAL_ERROR_USAGE, "shards count from 0 to %" PRId64 ", so there is no shard %" PRId64,
                    count - 1, index);
    settings_edit(solver)->shards = count;
    return STORE(solver, shard, index);
}
