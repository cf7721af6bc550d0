/* A stand-in for NVIDIA's driver: one small GPU that counts its memory, and whose kernels do nothing. */
#ifndef SHOAL_TESTS_STANDIN_DRIVER_H
#define SHOAL_TESTS_STANDIN_DRIVER_H

#include <stddef.h>

enum {
    STANDIN_MULTIPROCESSORS = 4,
    STANDIN_THREADS = STANDIN_MULTIPROCESSORS * 1024,
    STANDIN_LARGEST_STACK = 512 * 1024
};

typedef struct StandinGpu {
    size_t memory;
    _Atomic size_t allocated, stack_size;
    int stepper_local_bytes, other_local_bytes; /* of the kernels that are found from now on */
    _Atomic int resizes;                        /* by cuCtxSetLimit */
    _Atomic int resizes_at_launch;
    _Atomic int launches, launches_elsewhere; /* the latter while another context was current */
    int version;                              /* of CUDA, such as 12040; 0 means 13000 */
    int watchdog;                             /* it drives a display */
    int kernel_result;                        /* the error with which kernels end */
} StandinGpu;

extern StandinGpu standin;

int cuCtxSetCurrent(void *context);  // NOLINT(readability-identifier-naming)
int cuCtxGetCurrent(void **context); // NOLINT(readability-identifier-naming)

#endif
