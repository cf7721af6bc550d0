#include "run/widen.h"

#include "base/error.h"
#include "base/util.h"
#include "device/device.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { MOST_THREADS = 16, LEAST_SHARE = 1 << 17 /* values that are worth waking a thread for */ };

typedef struct Widening {
    double *to;
    const float *from;
    int64_t count;
} Widening;

shoal_code wideners_open(Pool *pool, int threads)
{
    shoal_device cpu;
    cpu_describe(&cpu);
    return pool_open(pool, threads > 0 ? threads : (int)min_i64(cpu.units, MOST_THREADS));
}

/* A large share is stored past the cache, which then need not first read what is to be overwritten. */
static void widen_share(const void *arguments, Worker worker)
{
    const Widening *all = arguments;
    const float *from = all->from;
    double *to = all->to;
    int64_t i = worker.index * all->count / worker.count;
    const int64_t end = (worker.index + 1) * all->count / worker.count;
#ifdef __SSE2__
    if (end - i >= LEAST_SHARE) {
        for (; (uintptr_t)(to + i) % sizeof(__m128d) != 0; i++)
            to[i] = from[i];
        for (; i + 4 <= end; i += 4) {
            const __m128 four = _mm_loadu_ps(from + i);
            _mm_stream_pd(to + i, _mm_cvtps_pd(four));
            _mm_stream_pd(to + i + 2, _mm_cvtps_pd(_mm_movehl_ps(four, four)));
        }
        _mm_sfence();
    }
#endif
    for (; i < end; i++)
        to[i] = from[i];
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the threads write through it */
shoal_code widen(Pool *pool, double *to, const float *from, int64_t count)
{
    const Widening all = {to, from, count};
    TRY(pool_start(pool, widen_share, &all, (int)max_i64(1, min_i64(count / LEAST_SHARE, pool->size)), true));
    while (!pool_wait(pool)) {
    }
    return SHOAL_OK;
}
