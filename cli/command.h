/* What the subcommands share: their description, their arguments, and their output. */
#ifndef SHOAL_CLI_COMMAND_H
#define SHOAL_CLI_COMMAND_H

#include "base/text.h"

#include <shoal/shoal.h>
#include <stdio.h>

enum {
    EXIT_DONE = 0,
    EXIT_ERROR = 1,
    EXIT_USAGE = 2,
    EXIT_FAILURES = 3 /* done, but trajectories failed or validation did not pass */
};

/* Each gets the arguments from its own name on, and returns the exit status. */
int command_run(int argc, char **argv);
int command_validate(int argc, char **argv);
int command_info(int argc, char **argv);
int command_plot(int argc, char **argv);
int command_import(int argc, char **argv);
int command_merge(int argc, char **argv);
int command_models(int argc, char **argv);
int command_devices(int argc, char **argv);

/* ---- Arguments ---- */

typedef struct Command {
    const char *name;
    const char *usage; /* what follows the name */
    const char *about;
    const shoal_option *options; /* these end with a NULL name; a NULL subject may be repeated freely */
    bool solver_options;         /* also takes those of shoal_option_get */
    int least_operands, most_operands;
    void (*more_help)(void); /* or NULL */
    const char *examples;
} Command;

typedef struct Given {
    const shoal_option *option;
    const char *value; /* NULL for a switch */
} Given;

typedef struct Arguments {
    Given *given; /* in order, without exact repeats */
    int given_count;
    const char **operands;
    int operand_count;
    int options_end;      /* the position of "--", or argc */
    const char **defines; /* the values of -D; the list ends with NULL */
} Arguments;

/* Reads the arguments and hands them to `act`, unless they are wrong or ask for help. */
int command_perform(const Command *command, int argc, char **argv,
                    int (*act)(const Arguments *arguments, const void *context), const void *context);

/* The option as it was given, or NULL. */
const Given *arguments_find(const Arguments *arguments, const char *name);
const char *arguments_value(const Arguments *arguments, const char *name);

/* The command's own options, then the solver's; NULL past the end. */
const shoal_option *command_option(const Command *command, int index);
const char *command_alias(const Command *command, int index); /* that option's second name, or NULL */
const char *option_dashes(const char *name);
void command_help(const Command *command);

/* ---- Output ---- */

/* After this, `say`, `notify` and the complaints print nothing. */
void output_mute(void);

/* To standard output. */
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);

/* To standard error: each line of `lines`, after `prefix`. */
void notify(const char *prefix, const char *lines);

/* These print one error, and return the exit status: `status`, or the one that fits the library's failure. */
__attribute__((format(printf, 2, 3))) int complain(int status, const char *format, ...);
int complain_of(shoal_code code);

/* Output that was lost, as to a full disk, turns the exit status into an error. */
int output_finish(int status);

/* The progress bar. It is drawn only on a terminal; clear it before other output. */
void bar_start(bool wanted);
void bar_show(int64_t done, int64_t total);
void bar_clear(void);

/* On a clock that never steps back. */
double seconds_now(void);

typedef struct Figure {
    char text[32];
} Figure;
Figure figure_count(int64_t count);                   /* 4,194,304 */
Figure figure_scaled(double value, const char *unit); /* 4.19 MB */
Figure figure_duration(double seconds);               /* 3 min 20 s */

#endif
