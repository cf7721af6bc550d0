/* Gathers the verdicts on single trajectories into the verdict on an archive. */
#ifndef SHOAL_VALIDATION_COMPARE_REPORT_H
#define SHOAL_VALIDATION_COMPARE_REPORT_H

#include "compare/verdict.h"

enum { REFINEMENTS = 4 };

typedef struct Report {
    shoal_validation view; /* first, so that the caller's pointer is the report's */
    char reason[512], reference[256], notes[2048];
    double total_changes[SHOAL_MAX_STATES];

    int64_t obstacles[OBSTACLES];
    double shortest_step; /* of the mean steps of the trajectories in which errors grow too much */
    int64_t erring[SHOAL_VALIDATION_CASES]; /* the quantity of each of the view's `errors` */
    int64_t by_ida, by_cvodes, by_differences;
    int64_t stiff; /* trajectories whose reference was implicit */

    /* Sums of squares for the convergence under white noise. */
    double from_archive[REFINEMENTS], from_coarser[REFINEMENTS];
    int64_t refined_values, refined_trajectories;
    double refined_work;
} Report;

/* Adds a trajectory. On a network this measures the change of each state's total; under white noise, the
 * convergence of the reference. */
bool report_add(Report *report, Study *study, SampledTrajectory *trajectory, const Verdict *verdict);

/* Gives the verdict, and words it. `sample` is NULL if the archive keeps no trajectory. */
void report_conclude(Report *report, const Study *study, const Sample *sample);

#endif
