/* --force and --network, whose value is either a generator with its numbers or a file. */
#include "base/error.h"
#include "base/util.h"
#include "options/inputs.h"
#include "options/scan.h"
#include "options/values.h"

#include <string.h>
#include <unistd.h>

const char *const FORCE_WORDS[] = {"ou", "normal", "uniform", "table", NULL};
const char *const NETWORK_WORDS[] = {"complete", "ring", "grid", "er", "ba", "ws", NULL};

enum { KEY_SCALE, KEY_DT, KEY_TAU, KEYS };

static const struct {
    const char *keys[KEYS + 1];
    const char *syntax;
} FORCES[] = {
    [SHOAL_FORCE_OU] = {{"sigma", "dt", "tau"}, "ou:sigma=S,tau=T[,dt=D]"},
    [SHOAL_FORCE_NORMAL] = {{"sigma", "dt"}, "normal:sigma=S,dt=D"},
    [SHOAL_FORCE_UNIFORM] = {{"width", "dt"}, "uniform:width=W,dt=D"},
};

static shoal_code scan_keys(shoal_force_kind kind, Piece rest, Piece *values)
{
    const char *const *keys = FORCES[kind].keys;
    while (rest.text) {
        Piece pair[2];
        int key = 0;
        TRY(scan_pieces(piece_take(&rest, ','), '=', 2, 2, FORCES[kind].syntax, pair));
        TRY(scan_choice(pair[0], "setting", keys, &key));
        if (values[key].text)
            return FAIL(SHOAL_ERROR_USAGE, "%s is given twice", keys[key]);
        values[key] = pair[1];
    }
    for (int key = 0; keys[key]; key++)
        if (!values[key].text && !(kind == SHOAL_FORCE_OU && key == KEY_DT))
            return FAIL(SHOAL_ERROR_USAGE, "%s is missing; expected %s", keys[key], FORCES[kind].syntax);
    return SHOAL_OK;
}

static shoal_code force_randomly(shoal_solver *solver, const char *param, shoal_force_kind kind, Piece rest)
{
    Piece values[KEYS] = {{0}};
    shoal_force force = {.kind = kind};
    Word scale;
    TRY(scan_keys(kind, rest, values));
    TRY(scan_word(values[KEY_SCALE], &scale));
    if (strchr("0123456789+-.", scale.text[0]))
        TRY(scan_real(values[KEY_SCALE], &force.scale));
    else
        force.scale_param = scale.text;
    if (values[KEY_DT].text)
        TRY(scan_real(values[KEY_DT], &force.dt));
    if (values[KEY_TAU].text)
        TRY(scan_real(values[KEY_TAU], &force.tau));
    return shoal_solver_set_force(solver, param, &force);
}

bool force_names_file(const char *value)
{
    Piece rest = piece_of(value);
    (void)piece_take(&rest, '=');
    return piece_is(piece_take(&rest, ':'), FORCE_WORDS[SHOAL_FORCE_TABLE]);
}

shoal_code option_force(shoal_solver *solver, const char *value)
{
    Piece rest = piece_of(value);
    Word param;
    int kind = 0;
    TRY(scan_word(piece_take(&rest, '='), &param));
    if (!rest.text)
        return FAIL(SHOAL_ERROR_USAGE, "expected NAME=KIND:..., such as a=%s", FORCES[SHOAL_FORCE_OU].syntax);
    TRY(scan_choice(piece_take(&rest, ':'), "kind of force", FORCE_WORDS, &kind));
    if (kind != SHOAL_FORCE_TABLE)
        return force_randomly(solver, param.text, (shoal_force_kind)kind, rest);
    if (!rest.length)
        return FAIL(SHOAL_ERROR_USAGE, "expected NAME=table:FILE");
    return load_force_table(solver, param.text, rest.text);
}

static const struct {
    size_t numbers;
    const char *syntax;
} GENERATORS[] = {{1, "complete:N"},  {2, "ring:N:K"}, {2, "grid:W:H"},
                  {2, "er:N:DEGREE"}, {2, "ba:N:M"},   {3, "ws:N:K:P"}};

/* The file of "matrix:FILE", or NULL. */
static const char *matrix_path(const char *value)
{
    static const char prefix[] = "matrix:";
    return !strncmp(value, prefix, strlen(prefix)) && access(value, F_OK) != 0 ? value + strlen(prefix)
                                                                               : NULL;
}

bool network_names_file(const char *value)
{
    if (matrix_path(value))
        return true;
    Piece rest = piece_of(value);
    const Piece first = piece_take(&rest, ':');
    for (int i = 0; NETWORK_WORDS[i]; i++)
        if (piece_is(first, NETWORK_WORDS[i]))
            return !rest.text && access(value, F_OK) == 0;
    /* "rign:100:4" is taken for a misspelled generator, unless there is such a file. */
    return !rest.text || strchr(value, '/') || access(value, F_OK) == 0;
}

shoal_code option_network(shoal_solver *solver, const char *value)
{
    const char *matrix = matrix_path(value);
    if (matrix)
        return *matrix ? load_network_matrix(solver, matrix)
                       : FAIL(SHOAL_ERROR_USAGE, "expected matrix:FILE");
    if (network_names_file(value))
        return load_network(solver, value);
    Piece rest = piece_of(value), parts[3] = {{0}};
    int index = 0;
    TRY(scan_choice(piece_take(&rest, ':'), "kind of network", NETWORK_WORDS, &index));
    const size_t numbers = GENERATORS[index].numbers;
    TRY(scan_pieces(rest, ':', numbers, numbers, GENERATORS[index].syntax, parts));
    shoal_network network = {.kind = (shoal_network_kind)(SHOAL_NETWORK_COMPLETE + index)};
    TRY(scan_count(parts[0], &network.agents));
    if (network.kind == SHOAL_NETWORK_GRID) {
        int64_t height = 0;
        TRY(scan_count(parts[1], &height));
        network.width = network.agents;
        network.agents = times_capped(network.width, height);
    } else if (numbers > 1) {
        TRY(scan_real(parts[1], &network.degree));
    }
    if (numbers > 2)
        TRY(scan_real(parts[2], &network.rewiring));
    return shoal_solver_set_network(solver, &network);
}
