/* The part of CUDA's driver API that Shoal uses, loaded at run time. The numbers are those of cuda.h. */
#ifndef SHOAL_DEVICE_CUDA_DRIVER_H
#define SHOAL_DEVICE_CUDA_DRIVER_H

#include <shoal/shoal.h>

typedef void *Handle; /* a context, module, function, stream or event */

enum {
    CUDA_INVALID_VALUE = 1,
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_NOT_READY = 600,
    CUDA_LAUNCH_TIMEOUT = 702,

    DEVICE_MULTIPROCESSORS = 16,
    DEVICE_KERNEL_TIMEOUT = 17,
    DEVICE_L2_BYTES = 38,
    DEVICE_THREADS_PER_MULTIPROCESSOR = 39,
    DEVICE_CAPABILITY_MAJOR = 75,
    DEVICE_CAPABILITY_MINOR = 76,
    DEVICE_MAX_SHARED = 97,

    FUNCTION_MAX_BLOCK = 0,
    FUNCTION_STATIC_SHARED = 1,
    FUNCTION_LOCAL_BYTES = 3,
    FUNCTION_REGISTERS = 4,
    FUNCTION_MAX_DYNAMIC_SHARED = 8,

    LIMIT_STACK_SIZE = 0,

    STREAM_NON_BLOCKING = 1
};

/* F(member, symbol, parameters). Device addresses travel as pointers, which have their size. */
#define DRIVER_FUNCTIONS(F)                                                                                  \
    F(init, cuInit, unsigned)                                                                                \
    F(version, cuDriverGetVersion, int *)                                                                    \
    F(error_string, cuGetErrorString, int, const char **)                                                    \
    F(device_count, cuDeviceGetCount, int *)                                                                 \
    F(device_get, cuDeviceGet, int *, int)                                                                   \
    F(device_name, cuDeviceGetName, char *, int, int)                                                        \
    F(device_attribute, cuDeviceGetAttribute, int *, int, int)                                               \
    F(device_memory, cuDeviceTotalMem_v2, size_t *, int)                                                     \
    F(context_retain, cuDevicePrimaryCtxRetain, Handle *, int)                                               \
    F(context_push, cuCtxPushCurrent_v2, Handle)                                                             \
    F(context_pop, cuCtxPopCurrent_v2, Handle *)                                                             \
    F(limit_get, cuCtxGetLimit, size_t *, int)                                                               \
    F(limit_set, cuCtxSetLimit, int, size_t)                                                                 \
    F(module_load, cuModuleLoadData, Handle *, const void *)                                                 \
    F(module_unload, cuModuleUnload, Handle)                                                                 \
    F(module_function, cuModuleGetFunction, Handle *, Handle, const char *)                                  \
    F(module_global, cuModuleGetGlobal_v2, void **, size_t *, Handle, const char *)                          \
    F(function_get, cuFuncGetAttribute, int *, int, Handle)                                                  \
    F(function_set, cuFuncSetAttribute, Handle, int, int)                                                    \
    F(occupancy, cuOccupancyMaxActiveBlocksPerMultiprocessor, int *, Handle, int, size_t)                    \
    F(launch, cuLaunchKernel, Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,  \
      Handle, void **, void **)                                                                              \
    F(launch_together, cuLaunchCooperativeKernel, Handle, unsigned, unsigned, unsigned, unsigned, unsigned,  \
      unsigned, unsigned, Handle, void **)                                                                   \
    F(memory_info, cuMemGetInfo_v2, size_t *, size_t *)                                                      \
    F(allocate, cuMemAlloc_v2, void **, size_t)                                                              \
    F(release, cuMemFree_v2, void *)                                                                         \
    F(pin, cuMemHostRegister_v2, void *, size_t, unsigned)                                                   \
    F(unpin, cuMemHostUnregister, void *)                                                                    \
    F(upload, cuMemcpyHtoDAsync_v2, void *, const void *, size_t, Handle)                                    \
    F(download, cuMemcpyDtoHAsync_v2, void *, const void *, size_t, Handle)                                  \
    F(fill, cuMemsetD8Async, void *, unsigned char, size_t, Handle)                                          \
    F(stream_create, cuStreamCreate, Handle *, unsigned)                                                     \
    F(stream_destroy, cuStreamDestroy_v2, Handle)                                                            \
    F(stream_query, cuStreamQuery, Handle)                                                                   \
    F(stream_wait, cuStreamSynchronize, Handle)                                                              \
    F(event_create, cuEventCreate, Handle *, unsigned)                                                       \
    F(event_destroy, cuEventDestroy_v2, Handle)                                                              \
    F(event_record, cuEventRecord, Handle, Handle)                                                           \
    F(event_elapsed, cuEventElapsedTime, float *, Handle, Handle)

typedef struct Driver {
#define DECLARE(member, symbol, ...) int (*(member))(__VA_ARGS__);
    DRIVER_FUNCTIONS(DECLARE)
#undef DECLARE
} Driver;

/* Valid once shoal_gpu_count has succeeded. */
extern Driver cuda;

/* Turns a driver's result into a code and a message: "the GPU cannot `action`: why". */
shoal_code cuda_check(int result, const char *action);

/* The newest version of CUDA that the driver runs, such as 12040 for 12.4. */
int cuda_driver_version(void);

/* Both act on the current context. */
int64_t cuda_free_memory(void);
void cuda_pop_context(void);

#endif
