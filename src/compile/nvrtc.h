/* The few functions of NVRTC that Shoal calls, found at run time. */
#ifndef SHOAL_COMPILE_NVRTC_H
#define SHOAL_COMPILE_NVRTC_H

#include "compile/files.h"

#include <shoal/shoal.h>

typedef struct NvrtcProgram NvrtcProgram;

enum { NVRTC_COMPILATION_FAILED = 6 };

/* Each function returns 0 on success. */
typedef struct Nvrtc {
    int (*version)(int *major, int *minor);
    int (*count_architectures)(int *count);
    int (*list_architectures)(int *capabilities);
    int (*create)(NvrtcProgram **program, const char *source, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names);
    int (*destroy)(NvrtcProgram **program);
    int (*compile)(NvrtcProgram *program, int option_count, const char *const *options);
    int (*log_size)(NvrtcProgram *program, size_t *bytes);
    int (*log)(NvrtcProgram *program, char *text);
    int (*cubin_size)(NvrtcProgram *program, size_t *bytes);
    int (*cubin)(NvrtcProgram *program, char *bytes);
    const char *(*error_text)(int code);

    int major, minor;
    Path file;   /* the library itself */
    Path curand; /* the folder of cuRAND's headers, or "" */
} Nvrtc;

/* The first that the driver accepts and that can build for `capability`. It stays loaded. */
shoal_code nvrtc_find(int capability, const Nvrtc **nvrtc);

#endif
