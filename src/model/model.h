/* A loaded model: its names, its source, and its functions compiled for the host. */
#ifndef SHOAL_MODEL_MODEL_H
#define SHOAL_MODEL_MODEL_H

#include "compile/compile.h"

enum { GROUPS = SHOAL_TOTAL + 1 };

typedef struct Source {
    const char *path; /* relative to the main file's folder, or "<include>/NAME" if a search found it */
    const char *text;
} Source;

/* The main file first, then each of the user's files that it includes, as they were at loading. */
const Source *model_sources(const shoal_model *model, int64_t *count);

/* What a Recipe takes. Its traits are SHOAL_N_STATES, SHOAL_N_PARAMS, SHOAL_N_NOISES, SHOAL_N_OBSERVABLES and
 * SHOAL_N_EVENTS, which may be 0, and for each hook a macro such as SHOAL_HAS_RHS, which is 0 or 1. A kernel
 * may call only the hooks that the model has. */
const UserCode *model_code(const shoal_model *model);

/* The model compiled alone in f64, for dlsym. */
void *model_library(const shoal_model *model);

/* Something that a higher layer derives from a model, in a few variants. A failed `make` leaves nothing. */
enum { KEPT_TRACES = 4 };
typedef struct Deriver {
    shoal_code (*make)(const shoal_model *model, int variant, void **made);
    void (*release)(void *made);
} Deriver;

/* Makes the model's trace at the first call from any thread, and keeps it until the model is freed. */
shoal_code model_keep_trace(const shoal_model *model, int variant, const Deriver *deriver,
                            const void **trace);

/* The macros given at loading. The list ends with NULL. */
const char *const *model_defines(const shoal_model *model);

/* Loads a model from text, such as an archive's. */
shoal_code model_load_sources(const char *name, const Source *sources, int64_t count,
                              const char *const *defines, shoal_model **model);

/* Where a name lies: one element, or all those of an array. */
typedef struct Span {
    shoal_group group;
    int64_t first, count;
} Span;

/* `groups` is a set of 1 << shoal_group. No two states, parameters or observables share a name. */
bool model_lookup(const shoal_model *model, unsigned groups, const char *name, Span *span);

/* The same, but an unknown name is a usage error that suggests the nearest. */
shoal_code model_find(const shoal_model *model, unsigned groups, const char *name, Span *span);

/* The parameter of each member of SHOAL_COUPLED or SHOAL_TOTAL. */
const int16_t *model_driven(const shoal_model *model, shoal_group group);

/* A component counts the states, then the observables. */
int64_t model_component_count(const shoal_model *model);
const char *model_component_label(const shoal_model *model, int64_t component);

#endif
