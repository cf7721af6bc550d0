/* The table of options. Parsing, the archive's text, --continue, the help and the man page all read it. */
#ifndef SHOAL_OPTIONS_TABLE_H
#define SHOAL_OPTIONS_TABLE_H

#include "options/values.h"
#include "settings/settings.h"

/* shoal_solver_set_options applies options in ascending stages, from the general to the particular. A value
 * that names a whole array moves its option to STAGE_ARRAYS, so that tables and elements override it. */
typedef enum Stage {
    STAGE_CONTINUE = -6,
    STAGE_DIRECTION,
    STAGE_NETWORK,
    STAGE_ARRAYS,
    STAGE_COLUMNS,
    STAGE_TABLES,
    STAGE_DEFAULT
} Stage;

/* Appends the option's lines to the text of the settings; none if it has its default value. */
struct Option;
typedef void OptionPrinter(const struct Option *option, const Settings *settings, Text *out);

typedef struct Option {
    shoal_option about;
    shoal_option_traits traits;
    const char *example; /* for tests/unit/options.c: a value that is not the default, or a file's content */
    Stage stage;

    /* One of these is set. The first four get the value already parsed. */
    shoal_code (*set_switch)(shoal_solver *solver, bool on);
    shoal_code (*set_real)(shoal_solver *solver, double value);
    shoal_code (*set_count)(shoal_solver *solver, int64_t value);
    shoal_code (*set_int)(shoal_solver *solver, int value);
    OptionReader *read;
    bool (*names_file)(const char *value); /* for text that may be a path */

    size_t offset, size;      /* of its member of Settings; size is 0 unless it is a scalar */
    OptionPrinter *print;     /* NULL if another row prints it, or if the archive holds it as datasets */
    bool print_default;       /* not for a new option, or an older archive's text would differ */
    const char *const *words; /* for print_word */
} Option;

/* NULL past the end. The archive's text follows this order, so a row must not move. */
const Option *option_at(int64_t index);

/* These print the row's member of Settings. */
OptionPrinter print_switch, print_real, print_count, print_int, print_word;

OptionPrinter print_assignments, print_seed, print_time, print_method, print_atol, print_stops, print_saves;
OptionPrinter print_keep, print_shard, print_forces, print_events, print_summaries, print_histograms;
OptionPrinter print_network, print_populations, print_nonnegative, print_sensitivities;

#endif
