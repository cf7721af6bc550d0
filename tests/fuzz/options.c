/* Feeds lines of options to a solver. Whatever it accepts must come back the same from its own text. */
#include "demand.h"
#include "model/model.h"
#include "options/text.h"
#include "run/run.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static shoal_solver *new_solver(void)
{
    static const Source source = {"fuzzed.c",
                                  "#include <shoal/model.h>\n"
                                  "SHOAL_STATES (x, q[3]); SHOAL_PARAMS (a, b, k[9]);\n"
                                  "SHOAL_OBSERVABLES (e[20]); SHOAL_EVENTS (hit, wall[2]);\n"
                                  "void rhs(real t, const State *s, const Params *p, State *d) {}\n"
                                  "void observe(real t, const State *s, const Params *p, Observables *o) {}\n"
                                  "void events(real t, const State *s, const Params *p, Events *g) {}\n"};
    static shoal_model *model;
    shoal_solver *solver = NULL;
    demand(model || model_load_sources("fuzzed", &source, 1, NULL, &model) == SHOAL_OK);
    demand(shoal_solver_create(model, &solver) == SHOAL_OK);
    return solver;
}

static void describe(const shoal_solver *solver, Text *text)
{
    options_describe(&solver->settings, text);
    options_describe_machine(&solver->settings, text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    shoal_solver *solver = new_solver(), *copy = new_solver();
    char *lines = strndup((const char *)data, size), *rest = NULL;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (options_apply(solver, line, NULL) != SHOAL_OK) /* it opens no file */
            demand(*shoal_error_message() && !strchr(shoal_error_message(), '\n'));
    Text first = {0}, second = {0};
    describe(solver, &first);
    demand(options_apply(copy, text_get(&first), NULL) == SHOAL_OK);
    describe(copy, &second);
    demand(!strcmp(text_get(&first), text_get(&second)));
    text_free(&first);
    text_free(&second);
    free(lines);
    shoal_solver_free(solver);
    shoal_solver_free(copy);
    return 0;
}
