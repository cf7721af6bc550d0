/* The three names of an archive, and the lock against a second writer.
 *
 * A file is laid out as PATH.partial.new, which holds no results. It is filled as PATH.partial, which can
 * always be resumed. It is whole as PATH. */
#ifndef SHOAL_ARCHIVE_OUTPUT_H
#define SHOAL_ARCHIVE_OUTPUT_H

#include "base/text.h"

#include <shoal/shoal.h>

typedef struct Output {
    char *path, *partial_path, *draft_path;
    int draft, partial; /* open and locked, or -1 */
    bool exists;        /* a file had the final name */
} Output;

/* Takes the lock, and an empty draft. Refuses what `mode` may not replace. Release it even after a failure.
 */
shoal_code output_claim(Output *output, const char *path, shoal_write_mode mode, Text *notices);

/* Makes the draft the partial file. */
shoal_code output_begin(Output *output);

/* Takes a new, empty draft beside the partial file. */
shoal_code output_redraft(Output *output);

/* Removes the draft, if there still is one. */
void output_drop_draft(Output *output);

/* Fails if a file has the final name, and may not be replaced. */
shoal_code output_check_name(const Output *output, bool replace);

/* Syncs the draft, or without one the partial file, and gives it the final name. */
shoal_code output_publish(Output *output, bool replace);

void output_release(Output *output);

#endif
