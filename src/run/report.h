/* Totals of a run, and what to try about its failures. */
#ifndef SHOAL_RUN_REPORT_H
#define SHOAL_RUN_REPORT_H

#include "run/run.h"

typedef enum Stiffness { STIFFNESS_UNKNOWN, NOT_STIFF, LOOKS_STIFF } Stiffness;

/* Also adds the tally's number of trajectories to `trajectories`. */
void report_add(shoal_report *report, const Tally *tally, int64_t *trajectories);

/* Looks at a trajectory that ran out of steps, in the batch that `queue` has just finished. */
shoal_code report_diagnose(shoal_solver *solver, int queue, Stiffness *stiffness);

/* Writes the report's advice. */
void report_advise(shoal_solver *solver, Stiffness stiffness);

#endif
