// The baseline on the GPU: one thread for each trajectory, and no refill.
#include "gpu.cuh"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#ifndef TEXTBOOK_REAL
#define TEXTBOOK_REAL double
#endif
using real = TEXTBOOK_REAL;
#include "textbook.cuh"

// Small blocks free their registers soonest when trajectories are uneven.
constexpr int block = 64;

template <class System, class Method>
static __global__ void __launch_bounds__(block)
    solve(int count, const real *__restrict__ values, real t1, real rtol, real atol, int max_attempts,
          real *__restrict__ ends, int *__restrict__ attempts)
{
    const int index = blockIdx.x * block + threadIdx.x;
    real y[System::dim];
    if (index >= count)
        return;
    attempts[index] = integrate<System, Method>(values[index], t1, rtol, atol, max_attempts, y);
    UNROLLED
    for (int i = 0; i < System::dim; i++)
        ends[(int64_t)i * count + index] = y[i];
}

template <class System, class Method> static void run(const Job *job, Outcome *outcome)
{
    const int count = (int)job->count, samples = (int)(job->count / job->every);
    const std::vector<real> given(job->values, job->values + count);
    std::vector<real> sample(samples * System::dim);
    std::vector<int> taken(count);
    DeviceArray<real> values(count), ends(job->count * System::dim);
    DeviceArray<int> attempts(count);
    check(cudaMemcpy(values.data, given.data(), count * sizeof(real), cudaMemcpyHostToDevice));
    describe_kernel(solve<System, Method>, outcome);
    outcome->seconds = time_kernels([&] {
        solve<System, Method><<<(count + block - 1) / block, block>>>(
            count, values.data, (real)job->t1, (real)job->rtol, (real)job->atol, job->max_attempts, ends.data,
            attempts.data);
    });
    check(cudaMemcpy(taken.data(), attempts.data, count * sizeof(int), cudaMemcpyDeviceToHost));
    check(cudaMemcpy2D(sample.data(), sizeof(real), ends.data, job->every * sizeof(real), sizeof(real),
                       sample.size(), cudaMemcpyDeviceToHost));
    outcome->steps = (double)std::accumulate(taken.begin(), taken.end(), int64_t{0});
    outcome->failures = std::count(taken.begin(), taken.end(), job->max_attempts);
    for (int i = 0; i < samples * System::dim; i++)
        job->sample[i] = sample[i % System::dim * samples + i / System::dim];
}

const char *peer_solve(const Job *job, Outcome *outcome)
{
    const bool tsit5 = !std::strcmp(job->method, "tsit5");
#define TRY(name, dim)                                                                                       \
    if (!std::strcmp(job->system, #name))                                                                    \
        return guarded([&] { (tsit5 ? run<name, Tsit5> : run<name, Rkf45>)(job, outcome); });
    NON_STIFF_SYSTEMS(TRY)
    return "no such system";
}
