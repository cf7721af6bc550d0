/* Memory and errors. */
#include "study.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Piece {
    struct Piece *next;
    max_align_t data[];
} Piece;

static _Thread_local char message[1024];

void *pool_take(Pool *pool, int64_t count, size_t size)
{
    const bool possible = count >= 0 && (size_t)count < SIZE_MAX / 2 / size;
    Piece *piece = possible ? calloc(1, sizeof(Piece) + (size_t)count * size) : NULL;
    if (!piece) {
        pool->failed = true;
        return NULL;
    }
    piece->next = pool->pieces;
    pool->pieces = piece;
    return piece->data;
}

void pool_free(Pool *pool)
{
    while (pool->pieces) {
        Piece *next = pool->pieces->next;
        free(pool->pieces);
        pool->pieces = next;
    }
}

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

bool study_check_pool(Study *study, const Pool *pool)
{
    if (pool->failed)
        return study_fail(study, SHOAL_ERROR_MEMORY, "out of memory");
    return study->code == SHOAL_OK;
}
