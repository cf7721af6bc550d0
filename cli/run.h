/* `shoal run`, for any program that takes the same command line. */
#ifndef SHOAL_CLI_RUN_H
#define SHOAL_CLI_RUN_H

#include "command.h"

typedef struct Runner {
    const char *launcher; /* words before `program` in the command that resumes, or NULL */
    const char *program;
    bool quiet; /* prints nothing, errors included */
    /* Takes the place of shoal_solver_write, unless NULL. The summary is made from the solver's report. */
    shoal_code (*write)(shoal_solver *solver, const char *path, shoal_write_mode mode, void *user);
    void *user;
} Runner;

/* argv[0] is "run". Returns the exit status. */
int run_with(const Runner *runner, int argc, char **argv);

/* ---- Its parts ---- */

/* From here on, SIGINT, SIGTERM and SIGHUP cancel the solver's run, and its notices appear as they come. */
shoal_code watch_start(shoal_solver *solver, bool show_bar);
/* Clears the bar, and tells whether a signal came. */
bool watch_stop(void);
void watch_notices(shoal_solver *solver);

/* Returns the exit status of the finished run. */
int summary_print(const shoal_plan *plan, const shoal_report *report, const char *path);
/* One line for each status that occurs. */
void summary_statuses(const int64_t *counts, int indent);

#endif
