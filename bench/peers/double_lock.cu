// The yard sale with an ordered double lock: a block for each realisation, with wealth and locks in shared
// memory, 16-bit rows of neighbours, and one Philox block for each game. Its result differs from run to run.
// The method is the number of threads in a block. The networks are made beforehand, and are not timed.
#include "gpu.cuh"
#include "wealth.h"

#include <cmath>
#include <cstdlib>
#include <curand_philox4x32_x.h>
#include <numeric>
#include <vector>

// Takes the lower agent's lock first, and gives it back if the other is taken, so that nobody waits on a
// holder.
static __device__ void play_locked(volatile double *wealth, int *locks, int i, int j, bool heads)
{
    const int low = min(i, j), high = max(i, j);
    for (bool played = false; !played;) {
        if (atomicExch(&locks[low], 1) != 0)
            continue;
        if (atomicExch(&locks[high], 1) == 0) {
            __threadfence_block();
            const double a = wealth[i], b = wealth[j], stake = WEALTH_RISK * fmin(a, b);
            wealth[i] = a + (heads ? stake : -stake);
            wealth[j] = b - (heads ? stake : -stake);
            __threadfence_block();
            ((volatile int *)locks)[high] = 0;
            played = true;
        }
        ((volatile int *)locks)[low] = 0;
    }
}

static __global__ void trade(const Society *societies, int stride, double *ends)
{
    __shared__ double wealth[WEALTH_AGENTS];
    __shared__ int locks[WEALTH_AGENTS];
    const Society *society = societies + blockIdx.x * stride;
    for (int i = threadIdx.x; i < WEALTH_AGENTS; i += blockDim.x) {
        wealth[i] = 1;
        locks[i] = 0;
    }
    __syncthreads();
    for (int sweep = 0; sweep < WEALTH_SWEEPS; sweep++) {
        for (int base = 0; base < WEALTH_AGENTS; base += blockDim.x) {
            const int i = base + threadIdx.x;
            if (i < WEALTH_AGENTS) {
                const int first = society->offsets[i], degree = society->offsets[i + 1] - first;
                const uint4 bits =
                    curand_Philox4x32_10(make_uint4(sweep, 0, blockIdx.x, i), make_uint2(0, 0));
                play_locked(wealth, locks, i, society->neighbours[first + __umulhi(bits.x, degree)],
                            bits.y >> 31);
            }
            __syncwarp();
        }
        __syncthreads();
    }
    for (int i = threadIdx.x; i < WEALTH_AGENTS; i += blockDim.x)
        ends[blockIdx.x * WEALTH_AGENTS + i] = wealth[i];
}

static void run(const Job *job, const Societies *given, Outcome *outcome)
{
    DeviceArray<Society> societies(given->count);
    DeviceArray<double> ends(job->count * WEALTH_AGENTS);
    check(cudaMemcpy(societies.data, given->each, given->count * sizeof(Society), cudaMemcpyHostToDevice));
    describe_kernel(trade, outcome);
    const int block = std::atoi(job->method), stride = given->count > 1;
    outcome->seconds =
        time_kernels([&] { trade<<<(int)job->count, block>>>(societies.data, stride, ends.data); });
    outcome->steps = (double)job->count * WEALTH_AGENTS * WEALTH_SWEEPS;

    std::vector<double> first(WEALTH_AGENTS);
    check(cudaMemcpy(first.data(), ends.data, first.size() * sizeof(double), cudaMemcpyDeviceToHost));
    if (!(std::fabs(std::accumulate(first.begin(), first.end(), 0.0) - WEALTH_AGENTS) < 1e-8) ||
        first[0] == 1)
        throw "the games did not conserve wealth, or were not played";
}

const char *double_lock_play(const Job *job, const Societies *societies, Outcome *outcome)
{
    return guarded([&] { run(job, societies, outcome); });
}
