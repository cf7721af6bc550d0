/* The part of merging that a run uses to compress its own archive. */
#ifndef SHOAL_ARCHIVE_MERGE_H
#define SHOAL_ARCHIVE_MERGE_H

#include "io/archive/output.h"

/* Copies the partial file, which is whole, into a new draft with compressed datasets. A shard stays one. */
shoal_code compress_partial(Output *output);

#endif
