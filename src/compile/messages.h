/* Turns a compiler's output into messages about the user's own files. */
#ifndef SHOAL_COMPILE_MESSAGES_H
#define SHOAL_COMPILE_MESSAGES_H

#include "compile/unit.h"

/* Appends the output with the user's file names restored. */
void messages_translate(const Unit *unit, const char *log, Text *out);

/* Sets the error for a unit that `compiler` rejected. `purpose` is such as " for the GPU", or "". */
shoal_code messages_fail(const Unit *unit, const char *compiler, const char *purpose, const char *log);

/* Appends one notice about the promotion warnings among translated messages, unless it is there already. */
void messages_note_promotions(const char *messages, Text *notices);

#endif
