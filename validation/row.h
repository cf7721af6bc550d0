/* A row holds every result of one trajectory, so that one loop can compare the archive with a reference. */
#ifndef SHOAL_VALIDATION_ROW_H
#define SHOAL_VALIDATION_ROW_H

#include "study.h"

typedef enum ValueKind {
    VALUE_SAVE,
    VALUE_OBSERVATION,
    VALUE_END,
    VALUE_T_END,
    VALUE_STATUS,
    VALUE_POPULATION,
    VALUE_SUMMARY,
    VALUE_EVENT_COUNT,
    VALUE_EVENT_TIME,
    VALUE_EVENT_STATE
} ValueKind;

typedef struct Value {
    ValueKind kind;
    int64_t number;    /* of the save, the observation, the summary or the record */
    int64_t component; /* -1 for times and counts */
    int64_t agent;
    int64_t source; /* the event, or the population figure */
    int64_t width;  /* how many values describe the same instant, from the one of component 0 */
} Value;

bool row_lay_out(Study *study);
Value row_value(const Study *study, int64_t index);

static inline int64_t row_save(const Study *study, int64_t save, int64_t agent)
{
    return study->layout.saves + (save * study->agents + agent) * study->components;
}

static inline int64_t row_observation(const Study *study, int64_t column)
{
    return study->layout.observations + column * study->components;
}

/* The record's time; its components follow. */
static inline int64_t row_record(const Study *study, int64_t event, int64_t record)
{
    return study->layout.events[event] + 1 + record * (1 + study->components);
}

/* Reads one trajectory's `count` numbers of an array into the trajectory's arena. NULL on failure. */
double *row_read_array(Study *study, SampledTrajectory *trajectory, const char *path, int64_t count);

/* Fills the trajectory's `archived`, and marks what the archive holds as compared. */
bool row_read(Study *study, SampledTrajectory *trajectory);

/* Reads /sensitivity/NAME into a row, and with observations into `misfit`. */
bool row_read_derivatives(Study *study, SampledTrajectory *trajectory, const char *name, double *row,
                          double *misfit);

/* Fills in which value this is: the trajectory, agent, name and time. */
void row_describe(const Study *study, const SampledTrajectory *trajectory, int64_t index,
                  shoal_comparison *comparison);

#endif
