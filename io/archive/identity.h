/* What makes two runs the same run, so that one may resume the other, or both may be merged. */
#ifndef SHOAL_ARCHIVE_IDENTITY_H
#define SHOAL_ARCHIVE_IDENTITY_H

#include "io/archive/reader.h"
#include "run/run.h"

/* Each member is a root attribute. The first two are lines of text, the same for every shard. */
typedef struct Identity {
    Text options;
    Text fingerprint; /* the library's version, and digests of the model and of bulk inputs */
    uint64_t
        start_digest; /* of a continued run's first states; that of a whole run is the sum of its shards' */
} Identity;

/* Lines of the fingerprint that are followed by a name, and by a digest. */
#define LINE_COLUMN "table column "
#define LINE_AGENT_COLUMN "agent table column "
#define LINE_FORCE "force table "

/* Follows solver_plan. Free it even after a failure. */
shoal_code identity_of(const shoal_solver *solver, Identity *identity);
void identity_free(Identity *identity);

/* Fails with a message that names the first difference between two such texts, and calls their owners by the
 * given names. */
shoal_code identity_compare(const char *text, const char *owner, const char *other_text,
                            const char *other_owner);

/* Fails unless the archive is of the solver's run, and of the same shard. */
shoal_code identity_check(const Identity *identity, const shoal_solver *solver, const shoal_archive *archive);

#endif
