// Geometric Brownian motion as cuRAND's manual would have it: a set-up kernel gives each path a stored XORWOW
// state on its own subsequence. The method is "f32" or "f64", followed by "+setup" to time that kernel too.
#include "gpu.cuh"

#include <cmath>
#include <cstring>
#include <curand_kernel.h>
#include <numeric>
#include <vector>

constexpr int steps = 256, block = 256;

static __global__ void set_up(curandState *states)
{
    const int index = blockIdx.x * block + threadIdx.x;
    curand_init(0, index, 0, &states[index]);
}

static __device__ float2 two_normals(curandState *state, float) { return curand_normal2(state); }
static __device__ double2 two_normals(curandState *state, double) { return curand_normal2_double(state); }

template <class real> static __global__ void walk(curandState *states, real drift, real spread, real *ends)
{
    const int index = blockIdx.x * block + threadIdx.x;
    curandState state = states[index];
    real x = 1;
#pragma unroll 8
    for (int step = 0; step < steps; step += 2) {
        const auto normals = two_normals(&state, x);
        x += x * (drift + spread * normals.x);
        x += x * (drift + spread * normals.y);
    }
    states[index] = state;
    ends[index] = x;
}

template <class real> static void run(const Job *job, Outcome *outcome)
{
    const int blocks = (int)(job->count / block);
    const double dt = job->t1 / steps;
    DeviceArray<curandState> states(job->count);
    DeviceArray<real> ends(job->count);
    describe_kernel(set_up, outcome);
    describe_kernel(walk<real>, outcome);
    const double setting_up = time_kernels([&] { set_up<<<blocks, block>>>(states.data); });
    outcome->seconds = time_kernels([&] {
        walk<real><<<blocks, block>>>(states.data, (real)dt, (real)(0.5 * std::sqrt(dt)), ends.data);
    });
    outcome->seconds += std::strstr(job->method, "+setup") ? setting_up : 0;
    outcome->steps = (double)job->count * steps;

    std::vector<real> some(job->count < 65536 ? job->count : 65536);
    check(cudaMemcpy(some.data(), ends.data, some.size() * sizeof(real), cudaMemcpyDeviceToHost));
    const double mean = std::accumulate(some.begin(), some.end(), 0.0) / some.size();
    if (!(std::fabs(mean / std::pow(1 + dt, steps) - 1) < 4 / std::sqrt(some.size())))
        throw "the paths have the wrong mean";
}

const char *peer_solve(const Job *job, Outcome *outcome)
{
    return guarded([&] { (std::strncmp(job->method, "f32", 3) ? run<double> : run<float>)(job, outcome); });
}
