/* The stack follows the documentation of cuCtxSetLimit: a launch raises its size, and never lowers it. */
#include "driver.h"

#include "device/cuda/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

StandinGpu standin;

#define PROTOTYPE(member, symbol, ...) int symbol(__VA_ARGS__);
DRIVER_FUNCTIONS(PROTOTYPE)

/* The driver fixes the parameters, and most of them mean nothing here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter, readability-identifier-naming,
// readability-function-size)

/* A function that succeeds, after at most one effect. */
#define SUCCEEDS(symbol, effect, ...)                                                                        \
    int symbol(__VA_ARGS__)                                                                                  \
    {                                                                                                        \
        (void)(effect);                                                                                      \
        return 0;                                                                                            \
    }

static size_t free_memory(void)
{
    return standin.memory - standin.allocated - standin.stack_size * STANDIN_THREADS;
}

static int device_attribute(int which)
{
    const int values[] = {[DEVICE_MULTIPROCESSORS] = STANDIN_MULTIPROCESSORS,
                          [DEVICE_THREADS_PER_MULTIPROCESSOR] = STANDIN_THREADS / STANDIN_MULTIPROCESSORS,
                          [DEVICE_KERNEL_TIMEOUT] = standin.watchdog,
                          [DEVICE_CAPABILITY_MAJOR] = 9,
                          [DEVICE_MAX_SHARED] = 1 << 16};
    return values[which];
}

/* A function's handle is an address in this array, at the offset of its local bytes. */
static char functions[2 * STANDIN_LARGEST_STACK];

static Handle function_named(const char *name)
{
    return functions +
           (strcmp(name, "shoal_integrate") ? standin.other_local_bytes : standin.stepper_local_bytes);
}

static int local_bytes(Handle function) { return (int)((char *)function - functions); }

static int function_attribute(Handle function, int which)
{
    return which == FUNCTION_LOCAL_BYTES ? local_bytes(function) : which == FUNCTION_MAX_BLOCK ? 1024 : 0;
}

/* Each thread has a stack of contexts, whose top is the current one. */
static _Thread_local Handle contexts[16];
static _Thread_local int depth;

SUCCEEDS(cuInit, 0, unsigned flags)
SUCCEEDS(cuDriverGetVersion, *version = standin.version ? standin.version : 13000, int *version)
SUCCEEDS(cuGetErrorString, *text = "the stand-in refuses", int result, const char **text)
SUCCEEDS(cuDeviceGetCount, *count = 1, int *count)
SUCCEEDS(cuDeviceGet, *device = index, int *device, int index)
SUCCEEDS(cuDeviceGetName, snprintf(name, (size_t)size, "Stand-in"), char *name, int size, int device)
SUCCEEDS(cuDeviceGetAttribute, *value = device_attribute(which), int *value, int which, int device)
SUCCEEDS(cuDeviceTotalMem_v2, *bytes = standin.memory, size_t *bytes, int device)
SUCCEEDS(cuDevicePrimaryCtxRetain, *context = &standin, Handle *context, int device)
SUCCEEDS(cuCtxPushCurrent_v2, contexts[++depth] = context, Handle context)
SUCCEEDS(cuCtxPopCurrent_v2, *context = contexts[depth--], Handle *context)
SUCCEEDS(cuCtxSetCurrent, contexts[depth] = context, Handle context)
SUCCEEDS(cuCtxGetCurrent, *context = contexts[depth], Handle *context)
SUCCEEDS(cuCtxGetLimit, *value = standin.stack_size, size_t *value, int limit)
SUCCEEDS(cuModuleLoadData, *module = &standin, Handle *module, const void *image)
SUCCEEDS(cuModuleUnload, 0, Handle module)
SUCCEEDS(cuModuleGetFunction, *function = function_named(name), Handle *function, Handle module,
         const char *name)
SUCCEEDS(cuModuleGetGlobal_v2, 0, void **address, size_t *bytes, Handle module, const char *name)
SUCCEEDS(cuFuncGetAttribute, *value = function_attribute(function, which), int *value, int which,
         Handle function)
SUCCEEDS(cuFuncSetAttribute, 0, Handle function, int which, int value)
SUCCEEDS(cuOccupancyMaxActiveBlocksPerMultiprocessor, *blocks = 1, int *blocks, Handle function, int block,
         size_t shared)
SUCCEEDS(cuMemGetInfo_v2, (*available = free_memory(), *total = standin.memory), size_t *available,
         size_t *total)
SUCCEEDS(cuMemHostRegister_v2, 0, void *host, size_t bytes, unsigned flags)
SUCCEEDS(cuMemHostUnregister, 0, void *host)
SUCCEEDS(cuMemcpyHtoDAsync_v2, 0, void *to, const void *from, size_t bytes, Handle stream)
SUCCEEDS(cuMemcpyDtoHAsync_v2, memset(to, 0, bytes), void *to, const void *from, size_t bytes, Handle stream)
SUCCEEDS(cuMemsetD8Async, 0, void *to, unsigned char byte, size_t bytes, Handle stream)
SUCCEEDS(cuStreamCreate, *stream = &standin, Handle *stream, unsigned flags)
SUCCEEDS(cuStreamDestroy_v2, 0, Handle stream)
SUCCEEDS(cuStreamSynchronize, 0, Handle stream)
SUCCEEDS(cuEventCreate, *event = &standin, Handle *event, unsigned flags)
SUCCEEDS(cuEventDestroy_v2, 0, Handle event)
SUCCEEDS(cuEventRecord, 0, Handle event, Handle stream)
SUCCEEDS(cuEventElapsedTime, *milliseconds = 0, float *milliseconds, Handle start, Handle end)

/* NVRTC loads the driver too, and calls this without checking that it is there. */
int cuGetExportTable(const void **table, const void *id);
int cuGetExportTable(const void **table, const void *id)
{
    *table = NULL;
    return CUDA_INVALID_VALUE;
}

static int resize_stack(size_t bytes)
{
    if (bytes > STANDIN_LARGEST_STACK)
        return CUDA_INVALID_VALUE;
    if (bytes > standin.stack_size && (bytes - standin.stack_size) * STANDIN_THREADS > free_memory())
        return CUDA_OUT_OF_MEMORY;
    standin.stack_size = bytes;
    return 0;
}

int cuStreamQuery(Handle stream) { return standin.kernel_result; }

int cuCtxSetLimit(int limit, size_t value)
{
    standin.resizes++;
    return resize_stack(value);
}

int cuLaunchCooperativeKernel(Handle function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                              unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                              Handle stream, void **parameters)
{
    return cuLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared, stream,
                          parameters, NULL);
}

int cuLaunchKernel(Handle function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                   unsigned block_y, unsigned block_z, unsigned shared, Handle stream, void **parameters,
                   void **extra)
{
    standin.launches++;
    standin.launches_elsewhere += contexts[depth] != &standin;
    if ((size_t)local_bytes(function) <= standin.stack_size)
        return 0;
    standin.resizes_at_launch++;
    return resize_stack((size_t)local_bytes(function));
}

/* A block's size is kept just before it. */
int cuMemAlloc_v2(void **memory, size_t bytes)
{
    size_t *block = bytes <= free_memory() ? malloc(sizeof *block + bytes) : NULL;
    if (!block)
        return CUDA_OUT_OF_MEMORY;
    *block = bytes;
    standin.allocated += bytes;
    *memory = block + 1;
    return 0;
}

int cuMemFree_v2(void *memory)
{
    size_t *block = (size_t *)memory - 1;
    standin.allocated -= *block;
    free(block);
    return 0;
}
// NOLINTEND(misc-unused-parameters, readability-non-const-parameter, readability-identifier-naming,
// readability-function-size)
