// The card's rate of f64 instructions: independent chains of fused multiply-adds. A step is one of them.
#include "gpu.cuh"

constexpr int chains = 8, length = 8192, block = 256, blocks_per_unit = 32;

static __global__ void multiply_add(double factor, double term, double *out)
{
    double x[chains], sum = 0;
    for (int i = 0; i < chains; i++)
        x[i] = 1.0 / (threadIdx.x + i + 1);
#pragma unroll 32
    for (int step = 0; step < length; step++)
        for (int i = 0; i < chains; i++)
            x[i] = fma(x[i], factor, term);
    for (int i = 0; i < chains; i++)
        sum += x[i];
    out[blockIdx.x * block + threadIdx.x] = sum;
}

const char *peer_solve(const Job *, Outcome *outcome)
{
    return guarded([&] {
        int units = 0;
        check(cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0));
        const int blocks = units * blocks_per_unit;
        DeviceArray<double> out(blocks * block);
        describe_kernel(multiply_add, outcome);
        outcome->seconds = time_kernels([&] { multiply_add<<<blocks, block>>>(-0.9999, 0.3, out.data); });
        outcome->steps = (double)blocks * block * chains * length;
    });
}
