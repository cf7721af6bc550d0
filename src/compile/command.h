/* An argument vector, and running it. */
#ifndef SHOAL_COMPILE_COMMAND_H
#define SHOAL_COMPILE_COMMAND_H

#include "base/arena.h"

#include <shoal/shoal.h>

enum { COMMAND_WORDS = 160 };

/* Starts zeroed. Running out of memory or room sets `failed`. */
typedef struct Command {
    Arena arena;
    char *words[COMMAND_WORDS + 1];
    int count;
    bool failed;
} Command;

void command_add(Command *command, const char *word);
void command_add_words(Command *command, const char *words); /* separated by blanks */
void command_free(Command *command);

/* Appends the words as a shell would need them. */
void command_quote(const Command *command, Text *line);

/* Runs the program in `folder`, in the C locale, and appends all that it prints to `output`. Fails only if no
 * process can start, or if it is killed. */
shoal_code command_run(const Command *command, const char *folder, Text *output, bool *succeeded);

#endif
