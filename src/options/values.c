#include "options/values.h"

#include "options/scan.h"
#include "settings/setters.h"

#include <stdlib.h>
#include <string.h>

const char *const BACKEND_WORDS[] = {"auto", "gpu", "cpu", NULL};
const char *const PRECISION_WORDS[] = {"f64", "f32", NULL};
const char *const DISTRIBUTION_WORDS[] = {"uniform", "loguniform", "normal", "lognormal", NULL};

static shoal_code scan_named(const char *value, char separator, const char *syntax, Word *name, Piece *rest)
{
    *rest = piece_of(value);
    TRY(scan_word(piece_take(rest, separator), name));
    return rest->text && name->text[0] ? SHOAL_OK : FAIL(SHOAL_ERROR_USAGE, "expected %s", syntax);
}

/* Refuses a name that is also a column of a table, since the user may not know the file's header. (The typed
 * setters replace the column.) A continued run may replace a column that it inherited. */
static shoal_code scan_assigned(const shoal_solver *solver, const char *value, const char *syntax, Word *name,
                                Piece *rest)
{
    TRY(scan_named(value, '=', syntax, name, rest));
    const Settings *settings = settings_of(solver);
    for (int64_t i = 0; i < settings->assignment_count && !settings->continuation.read; i++) {
        const Assignment *entry = &settings->assignments[i];
        if (entry->origin != ORIGIN_COLUMN && entry->origin != ORIGIN_AGENT_COLUMN)
            break;
        if (!strcmp(settings_slot_label(settings, entry->slot), name->text))
            return FAIL(SHOAL_ERROR_USAGE, "'%s' is given twice: it is also a column of the %s", name->text,
                        entry->origin == ORIGIN_COLUMN ? "table" : "agent table");
    }
    return SHOAL_OK;
}

shoal_code option_set(shoal_solver *solver, const char *value)
{
    Word name;
    Piece rest;
    double number = 0;
    TRY(scan_assigned(solver, value, "NAME=V", &name, &rest));
    TRY(scan_real(rest, &number));
    return shoal_solver_set_value(solver, name.text, number);
}

static shoal_code sweep_list(shoal_solver *solver, const char *name, Piece piece)
{
    Doubles list;
    shoal_code code = scan_list(piece, &list);
    if (!code)
        code = shoal_solver_set_sweep_values(solver, name, list.values, list.count);
    doubles_free(&list);
    return code;
}

static shoal_code scan_grid(const Piece *parts, double *first, double *last, int64_t *count)
{
    TRY(scan_real(parts[0], first));
    TRY(scan_real(parts[1], last));
    return scan_count(parts[2], count);
}

shoal_code option_sweep(shoal_solver *solver, const char *value)
{
    static const char syntax[] = "NAME=A:B:N, NAME=A:B:N:log or NAME=V1,V2,...";
    static const char *const spacings[] = {"linear", "log", NULL};
    Word name;
    Piece rest, parts[4];
    TRY(scan_assigned(solver, value, syntax, &name, &rest));
    if (piece_count(rest, ':') == 1)
        return sweep_list(solver, name.text, rest);
    double first = 0, last = 0;
    int64_t count = 0;
    int spacing = SHOAL_LINEAR;
    TRY(scan_pieces(rest, ':', 3, 4, syntax, parts));
    TRY(scan_grid(parts, &first, &last, &count));
    if (parts[3].text)
        TRY(scan_choice(parts[3], "spacing", spacings, &spacing));
    return shoal_solver_set_sweep(solver, name.text, first, last, count, (shoal_spacing)spacing);
}

static shoal_code sample(shoal_solver *solver, const char *value,
                         shoal_code (*set)(shoal_solver *, const char *, shoal_distribution, double, double))
{
    static const char syntax[] = "NAME=uniform:A:B, or loguniform:A:B, normal:M:S or lognormal:M:S";
    Word name;
    Piece rest, parts[3];
    int distribution = 0;
    double a = 0, b = 0;
    TRY(scan_assigned(solver, value, syntax, &name, &rest));
    TRY(scan_pieces(rest, ':', 3, 3, syntax, parts));
    TRY(scan_choice(parts[0], "distribution", DISTRIBUTION_WORDS, &distribution));
    TRY(scan_real(parts[1], &a));
    TRY(scan_real(parts[2], &b));
    return set(solver, name.text, (shoal_distribution)distribution, a, b);
}

shoal_code option_sample(shoal_solver *solver, const char *value)
{
    return sample(solver, value, shoal_solver_set_sample);
}

shoal_code option_agent_sample(shoal_solver *solver, const char *value)
{
    return sample(solver, value, shoal_solver_set_agent_sample);
}

shoal_code option_columns(shoal_solver *solver, const char *value)
{
    Piece rest = piece_of(value);
    const size_t count = piece_count(rest, ',');
    Word *words = calloc(count, sizeof *words);
    const char **names = calloc(count, sizeof *names);
    shoal_code code = words && names ? SHOAL_OK : FAIL_MEMORY();
    for (size_t i = 0; i < count && code == SHOAL_OK; i++) {
        code = scan_word(piece_take(&rest, ','), &words[i]);
        names[i] = words[i].text;
    }
    if (code == SHOAL_OK)
        code = shoal_solver_set_column_names(solver, names, (int64_t)count);
    free(names);
    free(words);
    return code;
}

shoal_code option_seed(shoal_solver *solver, const char *value)
{
    uint64_t seed = 0;
    TRY(scan_unsigned(piece_of(value), &seed));
    return shoal_solver_set_seed(solver, seed);
}

shoal_code option_time(shoal_solver *solver, const char *value)
{
    Piece parts[2];
    double t0 = 0, t1 = 0;
    TRY(scan_pieces(piece_of(value), ':', 2, 2, "T0:T1, such as 0:10", parts));
    TRY(scan_real(parts[0], &t0));
    TRY(scan_real(parts[1], &t1));
    return shoal_solver_set_time(solver, t0, t1);
}

shoal_code set_rtol(shoal_solver *solver, double rtol)
{
    return shoal_solver_set_tolerances(solver, rtol, settings_of(solver)->atol);
}

shoal_code option_atol(shoal_solver *solver, const char *value)
{
    Word name = {""};
    Piece rest = piece_of(value);
    double atol = 0;
    if (strchr(value, '='))
        TRY(scan_named(value, '=', "V or NAME=V", &name, &rest));
    TRY(scan_real(rest, &atol));
    return name.text[0] ? shoal_solver_set_state_atol(solver, name.text, atol)
                        : shoal_solver_set_tolerances(solver, settings_of(solver)->rtol, atol);
}

static shoal_code times(shoal_solver *solver, const char *value,
                        shoal_code (*set)(shoal_solver *, const double *, int64_t))
{
    Doubles list;
    shoal_code code = scan_list(piece_of(value), &list);
    if (!code)
        code = set(solver, list.values, list.count);
    doubles_free(&list);
    return code;
}

shoal_code option_stops(shoal_solver *solver, const char *value)
{
    return times(solver, value, shoal_solver_set_stops);
}

shoal_code option_save_at(shoal_solver *solver, const char *value)
{
    return times(solver, value, shoal_solver_set_save_times);
}

shoal_code option_backend(shoal_solver *solver, const char *value)
{
    int backend = 0;
    TRY(scan_choice(piece_of(value), "back end", BACKEND_WORDS, &backend));
    return shoal_solver_set_backend(solver, (shoal_backend)backend);
}

shoal_code option_precision(shoal_solver *solver, const char *value)
{
    int precision = 0;
    TRY(scan_choice(piece_of(value), "precision", PRECISION_WORDS, &precision));
    return shoal_solver_set_precision(solver, (shoal_precision)precision);
}

shoal_code option_shard(shoal_solver *solver, const char *value)
{
    Piece parts[2];
    int64_t index = 0, count = 0;
    TRY(scan_pieces(piece_of(value), '/', 2, 2, "I/N, such as 0/8", parts));
    TRY(scan_count(parts[0], &index));
    TRY(scan_count(parts[1], &count));
    return shoal_solver_set_shard(solver, index, count);
}

shoal_code option_record(shoal_solver *solver, const char *value)
{
    static const char syntax[] = "EVENT:K or EVENT:K:skip=M";
    Word event;
    Piece rest, parts[2];
    int64_t count = 0, skip = 0;
    TRY(scan_named(value, ':', syntax, &event, &rest));
    TRY(scan_pieces(rest, ':', 1, 2, syntax, parts));
    TRY(scan_count(parts[0], &count));
    if (parts[1].text) {
        if (!piece_is(piece_take(&parts[1], '='), "skip"))
            return FAIL(SHOAL_ERROR_USAGE, "expected %s", syntax);
        TRY(scan_count(parts[1], &skip));
    }
    return shoal_solver_set_record(solver, event.text, count, skip);
}

shoal_code option_stop_after(shoal_solver *solver, const char *value)
{
    Word event;
    Piece rest;
    int64_t count = 0;
    TRY(scan_named(value, ':', "EVENT:K", &event, &rest));
    TRY(scan_count(rest, &count));
    return shoal_solver_set_stop_after(solver, event.text, count);
}

static shoal_code reduce(shoal_solver *solver, const char *value, unsigned offered,
                         shoal_code (*set)(shoal_solver *, const char *, unsigned))
{
    const char *choices[16] = {0};
    unsigned bits[16] = {0};
    for (unsigned bit = 1, count = 0; bit <= offered; bit *= 2) {
        if (offered & bit) {
            choices[count] = statistic_name((shoal_statistic)bit);
            bits[count++] = bit;
        }
    }
    Word name;
    Piece rest;
    unsigned statistics = 0;
    TRY(scan_named(value, ':', "NAME:STATISTIC,..., such as x:min,max", &name, &rest));
    while (rest.text) {
        int choice = 0;
        TRY(scan_choice(piece_take(&rest, ','), "statistic", choices, &choice));
        statistics |= bits[choice];
    }
    return set(solver, name.text, statistics);
}

shoal_code option_summary(shoal_solver *solver, const char *value)
{
    return reduce(solver, value, SUMMARY_STATISTICS, shoal_solver_set_summary);
}

shoal_code option_population(shoal_solver *solver, const char *value)
{
    return reduce(solver, value, POPULATION_STATISTICS, shoal_solver_set_population);
}

shoal_code option_histogram(shoal_solver *solver, const char *value)
{
    static const char syntax[] = "NAME=A:B:BINS";
    Word name;
    Piece rest, parts[3];
    double low = 0, high = 0;
    int64_t bins = 0;
    TRY(scan_named(value, '=', syntax, &name, &rest));
    TRY(scan_pieces(rest, ':', 3, 3, syntax, parts));
    TRY(scan_grid(parts, &low, &high, &bins));
    TRY(check_range("the number of bins", bins, 1, SHOAL_MAX_BINS));
    return shoal_solver_set_histogram(solver, name.text, low, high, bins);
}
