/* How failures travel: a code is returned, and the reason waits in a thread-local message. */
#ifndef SHOAL_BASE_ERROR_H
#define SHOAL_BASE_ERROR_H

#include <shoal/shoal.h>

/* The arguments may include shoal_error_message(), to add context to an earlier failure. */
__attribute__((format(printf, 1, 2))) void error_set(const char *format, ...);

/* return FAIL(SHOAL_ERROR_USAGE, "unknown method '%s'", name); */
#define FAIL(code, ...) (error_set(__VA_ARGS__), (code))
#define FAIL_MEMORY() FAIL(SHOAL_ERROR_MEMORY, "out of memory")

/* Returns early on failure. Use it only where the function owns nothing that needs freeing. */
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        const shoal_code tried = (call);                                                                     \
        if (tried != SHOAL_OK)                                                                               \
            return tried;                                                                                    \
    } while (0)

#endif
