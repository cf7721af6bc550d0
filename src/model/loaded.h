/* The inside of a model, for the files that load and compile it. */
#ifndef SHOAL_MODEL_LOADED_H
#define SHOAL_MODEL_LOADED_H

#include "base/arena.h"
#include "compile/unit.h"
#include "model/model.h"

#include <pthread.h>

enum { MAX_SOURCES = 256, MAX_SOURCE_BYTES = 1 << 24, MAX_RANK = 4 };

/* One name in SHOAL_STATES or its like. */
typedef struct Member {
    const char *name;
    int rank;
    int64_t extents[MAX_RANK + 1]; /* the reals in name, name[0], name[0][0] and so on */
    int64_t first;
} Member;

typedef struct Group {
    Member *members;
    int64_t member_count;
    const char **labels;
    int64_t count;
    int16_t *driven; /* in Coupling and Totals, the parameter of each real */
} Group;

struct shoal_model {
    Arena arena; /* owns all but the two Texts, `library` and the traces */
    const char *name;
    const char **defines;
    Source sources[MAX_SOURCES];
    UserFile files[MAX_SOURCES]; /* the same, as compilers get them */
    bool includes_others;        /* than these, and than what unit_supplies */
    UserCode code;
    Text warnings, traits;
    void *library;
    shoal_hooks hooks;
    Group groups[GROUPS];
    bool *algebraic;      /* for each state; NULL if none is */
    pthread_mutex_t lock; /* of the next two */
    void *traces[KEPT_TRACES];
    const Deriver *tracer;
};

/* The stages of loading. The first two are alternatives. */
shoal_code model_capture_file(shoal_model *model, const char *path);
shoal_code model_capture_texts(shoal_model *model, const Source *sources, int64_t count);
shoal_code model_take_defines(shoal_model *model, const char *const *defines);
shoal_code model_digest_others(shoal_model *model);
shoal_code model_check_defines(const shoal_model *model);
shoal_code model_read_names(shoal_model *model);

#endif
