/* Turns a file of integrators/ into code for the CPU or a GPU, through the per-user cache.
 *
 * The translation unit is: the macros below; <shoal/model.h>; `source`; then the model, with its own macros.
 * The engine and the model cannot see each other's file-scope names or macros. In `source`, State, Params and
 * the other structs are incomplete types, and the model's functions are declared and get inlined.
 *
 * Besides the recipe's own macros, these are always defined:
 * SHOAL_KERNEL, SHOAL_SINGLE (0 or 1), SHOAL_FAST (0 or 1), SHOAL_CURAND where cuRAND's header is found, and
 * the model's traits. */
#ifndef SHOAL_COMPILE_COMPILE_H
#define SHOAL_COMPILE_COMPILE_H

#include "base/text.h"

#include <shoal/shoal.h>

typedef struct UserFile {
    const char *shown; /* its name in messages */
    const char *text;
} UserFile;

typedef struct UserCode {
    const UserFile *files; /* the main one first */
    int count;
    const char *defines; /* the user's macros, as lines of #define */
    const char *traits;  /* lines of #define that describe the model to the engine */
    uint64_t digest;     /* of the preprocessed text, if that depends on more than these files; else 0 */
} UserCode;

typedef struct Recipe {
    const char *source;   /* such as "integrators/driver/integrate.h" */
    const UserCode *user; /* NULL for a kernel that needs no model */
    shoal_precision precision;
    bool fast;
    const char *macros; /* lines of #define, or NULL */
    const char *traced; /* the text of "shoal_traced.h", or NULL. `macros` must tell such texts apart */
} Recipe;

/* Appends the folders in which the C compiler looks for included files, each on a line. Those before the line
 * "<" are for names in quotation marks alone. */
shoal_code compile_include_folders(Text *folders);

/* Whether the compiler's own arguments make it include a file. */
bool compile_forces_include(void);

/* Gives a handle for dlsym, which the caller closes with dlclose. Warnings about the model go to `notices`.
 */
shoal_code compile_for_host(const Recipe *recipe, Text *notices, void **library);

/* Rules out, for this process, any NVRTC of a later major version than the driver's, which is such as 12040.
 */
void compile_gpu_for_driver(int version);

/* The most bytes of arguments that the driver and NVRTC let a kernel take. Follows compile_gpu_ready. */
size_t compile_gpu_argument_limit(int capability);

/* Whether NVRTC can be loaded and can build for `capability`; if not, the error says why. */
shoal_code compile_gpu_ready(int capability);

/* Appends a cubin for `capability`, such as 90, to `cubin`. Needs no GPU or driver. */
shoal_code compile_for_gpu(const Recipe *recipe, int capability, Text *notices, Text *cubin);

#endif
