#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Room for a compiler's first few diagnostics. */
static _Thread_local char message[8192];

void error_set(const char *format, ...)
{
    char fresh[sizeof message];
    va_list arguments;
    va_start(arguments, format);
    const locale_t previous = uselocale(c_locale());
    (void)vsnprintf(fresh, sizeof fresh, format, arguments);
    uselocale(previous);
    va_end(arguments);
    memcpy(message, fresh, strlen(fresh) + 1);
}

const char *shoal_error_message(void) { return message; }

const char *shoal_version(void) { return SHOAL_VERSION; }
