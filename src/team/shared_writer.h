/* The leader's writer, shared between the thread that serves the team and the one that computes. */
#ifndef SHOAL_TEAM_SHARED_WRITER_H
#define SHOAL_TEAM_SHARED_WRITER_H

#include "io/archive/writer.h"

typedef struct SharedWriter {
    pthread_mutex_t mutex; /* guards all that follows, while both threads run */
    Writer writer;
    int members;
    int64_t unassigned; /* trajectories */
    bool write_failed;  /* a write failed, so no more may be committed */
    shoal_code code;    /* the first failure; any stops the team */
    Text message;
} SharedWriter;

/* Notes the outcome of a member's step, whose reason is this thread's error message. */
void shared_writer_note(SharedWriter *shared, int rank, shoal_code code);
bool shared_writer_is_stopping(SharedWriter *shared);
int64_t shared_writer_done(SharedWriter *shared);

/* The sink's two functions; `context` is a SharedWriter. A failure is noted there, and not returned. */
shoal_code shared_writer_next(void *context, int64_t most, int64_t *first, int64_t *count);
shoal_code shared_writer_deliver(void *context, const Batch *batch);

#endif
