/* Gives options to a solver: one by one, as a list, from an archive's text, or from other settings. */
#include "options/inputs.h"
#include "options/scan.h"
#include "options/table.h"
#include "options/text.h"
#include "settings/setters.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *dashes(const char *name) { return name[0] && !name[1] ? "-" : "--"; }

static bool has_control_characters(const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ')
            return true;
    return false;
}

static const Option *option_named(const char *name)
{
    const Option *option = NULL;
    for (int64_t i = 0; (option = option_at(i)); i++)
        if (!strcmp(option->about.name, name) ||
            (option->traits.alias && !strcmp(option->traits.alias, name)))
            break;
    return option;
}

static shoal_code find_option(const char *name, const Option **found)
{
    if (!name || has_control_characters(name))
        return FAIL(SHOAL_ERROR_USAGE, "an option's name is missing or holds control characters");
    if ((*found = option_named(name)))
        return SHOAL_OK;
    if (name[0] == '-')
        return FAIL(SHOAL_ERROR_USAGE, "give the option '%.60s' without its leading dashes", name);
    Nearest nearest = {.wanted = name};
    for (int64_t i = 0; option_at(i); i++)
        nearest_offer(&nearest, option_at(i)->about.name);
    return FAIL(SHOAL_ERROR_USAGE, "unknown option '%s%.60s'; did you mean '%s%s'?", dashes(name), name,
                dashes(nearest.best), nearest.best);
}

static shoal_code read_value(shoal_solver *solver, const Option *option, const char *value)
{
    if (option->set_real) {
        double real = 0;
        TRY(scan_real(piece_of(value), &real));
        return option->set_real(solver, real);
    }
    if (option->set_count) {
        int64_t count = 0;
        TRY(scan_count(piece_of(value), &count));
        return option->set_count(solver, count);
    }
    if (option->set_int) {
        int number = 0;
        TRY(scan_int(piece_of(value), &number));
        return option->set_int(solver, number);
    }
    return option->read(solver, value);
}

shoal_code shoal_solver_set_option(shoal_solver *solver, const char *name, const char *value)
{
    TRY(check_solver(solver));
    enum { SHOWN = 60 };
    const Option *option = NULL;
    TRY(find_option(name, &option));
    name = option->about.name;
    if (option->set_switch)
        return value ? FAIL(SHOAL_ERROR_USAGE, "--%s takes no value", name)
                     : option->set_switch(solver, true);
    if (!value || !*value)
        return FAIL(SHOAL_ERROR_USAGE, "%s%s needs a value: %s", dashes(name), name, option->about.value);
    if (has_control_characters(value))
        return FAIL(SHOAL_ERROR_USAGE, "the value of %s%s holds a line break or another control character",
                    dashes(name), name);
    if (option->traits.type == SHOAL_OPTION_FILE && settings_of(solver)->under_way) {
        char action[64];
        (void)snprintf(action, sizeof action, "--%s", name);
        return check_change(solver, action);
    }
    const shoal_code code = read_value(solver, option, value);
    /* The errors of a file already begin with its name. */
    if (code == SHOAL_ERROR_USAGE && option->traits.type != SHOAL_OPTION_FILE)
        error_set("%s%s %.*s%s: %s", dashes(name), name, SHOWN, value, strlen(value) > SHOWN ? "..." : "",
                  shoal_error_message());
    return code;
}

static bool names_array(const shoal_model *model, const char *value)
{
    const size_t length = strcspn(value, "=");
    for (int group = SHOAL_STATE; group <= SHOAL_OBSERVABLE; group++) {
        for (int64_t i = 0; i < shoal_model_count(model, (shoal_group)group); i++) {
            const char *label = shoal_model_label(model, (shoal_group)group, i);
            if (!strncmp(label, value, length) && label[length] == '[')
                return true;
        }
    }
    return false;
}

/* The last entry of the list that has this reader, or -1. */
static int64_t last_read_by(OptionReader *read, const char *const *names, int64_t count)
{
    while (count-- > 0)
        if (names[count] && option_named(names[count]) && option_named(names[count])->read == read)
            return count;
    return -1;
}

/* A file that is both the schedule and the observations is read once, which a pipe needs. */
static shoal_code set_listed(shoal_solver *solver, const char *const *names, const char *const *values,
                             int64_t count, int64_t index)
{
    OptionReader *read = option_named(names[index])->read;
    if ((read == load_schedule || read == load_observations) && !settings_of(solver)->under_way) {
        const int64_t schedule = last_read_by(load_schedule, names, count);
        const int64_t observe = last_read_by(load_observations, names, count);
        if (schedule >= 0 && observe >= 0 && values[schedule] && values[observe] &&
            !has_control_characters(values[observe]) && observes_file(values[observe], values[schedule]))
            return index == observe ? load_schedule_and_observations(solver, values[index]) : SHOAL_OK;
    }
    return shoal_solver_set_option(solver, names[index], values[index]);
}

shoal_code shoal_solver_set_options(shoal_solver *solver, const char *const *names, const char *const *values,
                                    int64_t count)
{
    TRY(check_solver(solver));
    if (count > 0 && (!names || !values))
        return FAIL(SHOAL_ERROR_USAGE, "the array of the options' names or values is NULL");
    /* A new span ends a run in windows, which would refuse the other options. */
    for (int64_t i = 0; i < count && settings_of(solver)->under_way; i++)
        if (names[i] && !strcmp(names[i], "time"))
            TRY(shoal_solver_set_option(solver, names[i], values[i]));
    for (int stage = STAGE_CONTINUE; stage <= STAGE_DEFAULT; stage++) {
        for (int64_t i = 0; i < count; i++) {
            const Option *option = NULL;
            TRY(find_option(names[i], &option));
            const bool array =
                option->about.per_name && values[i] && names_array(settings_of(solver)->model, values[i]);
            if (stage == (array ? STAGE_ARRAYS : option->stage))
                TRY(set_listed(solver, names, values, count, i));
        }
    }
    return SHOAL_OK;
}

static shoal_code apply_line(shoal_solver *solver, char *line, OptionFilter *wanted)
{
    const char *name = strsep(&line, " ");
    const Option *option = option_named(name);
    if (wanted && !(option && wanted(&option->traits)))
        return SHOAL_OK;
    if (option && (option->traits.type == SHOAL_OPTION_FILE ||
                   (option->names_file && line && option->names_file(line))))
        return FAIL(SHOAL_ERROR_INPUT, "the stored option --%s names a file", name);
    return shoal_solver_set_option(solver, name, line);
}

shoal_code options_apply(shoal_solver *solver, const char *text, OptionFilter *wanted)
{
    char *copy = strdup(text), *rest = NULL;
    if (!copy)
        return FAIL_MEMORY();
    shoal_code code = SHOAL_OK;
    for (char *line = strtok_r(copy, "\n", &rest); line && !code; line = strtok_r(NULL, "\n", &rest))
        code = apply_line(solver, line, wanted);
    free(copy);
    return code;
}

void options_fill(Settings *settings, const Settings *from, OptionFilter *wanted)
{
    const Option *option = NULL;
    for (int64_t i = 0; (option = option_at(i)); i++)
        if (wanted(&option->traits) && !settings_was_set(settings, option->offset))
            memcpy((char *)settings + option->offset, (const char *)from + option->offset, option->size);
}
