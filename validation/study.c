/* Keeps the first error of a validation, and reports its progress. */
#include "study.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

static _Thread_local char message[1024];

const char *shoal_validation_error(void) { return message; }

bool study_fail(Study *study, shoal_code code, const char *format, ...)
{
    if (study->code != SHOAL_OK)
        return false;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    study->code = code;
    return false;
}

bool study_check(Study *study, shoal_code library_result)
{
    if (library_result != SHOAL_OK)
        return study_fail(study, library_result, "%s", shoal_error_message());
    return study->code == SHOAL_OK;
}

bool study_check_arena(Study *study, const Arena *arena)
{
    if (arena->failed)
        return study_fail(study, SHOAL_ERROR_MEMORY, "out of memory");
    return study->code == SHOAL_OK;
}

double study_clock(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void study_keep_time(Study *study)
{
    if (study->work < study->checked_work + 1000)
        return;
    study->checked_work = study->work;
    const double now = study_clock();
    if (now > study->deadline)
        study->work_limit = 0;
    if (now > study->reported + 0.1)
        study_report_progress(study);
}

void study_report_progress(Study *study)
{
    const shoal_validation_options *options = &study->options;
    study->reported = study_clock();
    if (study->code == SHOAL_OK && options->progress &&
        options->progress(study->done, study->expected, options->user))
        study_fail(study, SHOAL_CANCELLED, "validation was cancelled");
}
