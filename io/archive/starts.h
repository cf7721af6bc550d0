/* The first states of a continued run, read from an archive as they are needed. */
#ifndef SHOAL_ARCHIVE_STARTS_H
#define SHOAL_ARCHIVE_STARTS_H

#include "io/archive/reader.h"
#include "plan/plan.h"

/* The source of a Continuation. */
typedef struct Starts {
    shoal_archive *archive;
    const char *path;      /* "/state_end" of the earlier run, or PATH_START of the continued one */
    const char *origin;    /* the earlier run's file, as the user named it */
    uint64_t identity;     /* of the earlier run */
    shoal_solver *earlier; /* its ensemble, if later settings are to be checked against it */
} Starts;

/* Gives the states at which the archive's run ended, or those from which it began. Checks that they fit the
 * model. A trajectory that failed has NaN for its end. */
shoal_code starts_after(shoal_archive *archive, const shoal_model *model, Continuation *continuation);
shoal_code starts_of(shoal_archive *archive, const shoal_model *model, Continuation *continuation);

/* Hands a continuation to the settings, and closes any that they had. */
void starts_install(Settings *settings, Continuation continuation);

static inline const Starts *starts_origin(const Continuation *continuation) { return continuation->source; }

/* Passes the first states of the plan's shard to `visit`, some rows of `width` at a time. */
typedef shoal_code StartsVisitor(void *context, int64_t first, int64_t count, int64_t width,
                                 const double *states);
shoal_code starts_visit(const Plan *plan, StartsVisitor *visit, void *context);

/* Fails unless the archive's states have the model's names. */
shoal_code archive_check_states(shoal_archive *archive, const shoal_model *model);

#endif
