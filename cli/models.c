#include "command.h"

#include <string.h>

static const shoal_option OPTIONS[] = {
    {"source", NULL, "Options", "Print a built-in model's C file, to start your own from.", NULL, false},
    {"D", "MACRO[=VALUE]", "Options", "Define a macro in the model's source.", "D", true},
    {0},
};

static const Command MODELS = {
    .name = "models",
    .usage = "[MODEL] [options]",
    .about = "Lists the built-in models. Given a built-in name or a C file, shows its names, defaults and "
             "functions, and whether it is traced or opaque.",
    .options = OPTIONS,
    .most_operands = 1,
    .examples = "  shoal models\n"
                "  shoal models lorenz\n"
                "  shoal models lorenz --source > my_model.c\n",
};

static int list_builtins(void)
{
    for (int64_t i = 0; shoal_builtin_get(i); i++)
        say("%-20s%s\n", shoal_builtin_get(i)->name, shoal_builtin_get(i)->summary);
    return EXIT_DONE;
}

static const shoal_builtin *find_builtin(const char *name, Nearest *nearest)
{
    *nearest = (Nearest){.wanted = name};
    for (int64_t i = 0; shoal_builtin_get(i); i++) {
        if (!strcmp(shoal_builtin_get(i)->name, name))
            return shoal_builtin_get(i);
        nearest_offer(nearest, shoal_builtin_get(i)->name);
    }
    return NULL;
}

static int print_source(const char *name)
{
    Nearest nearest;
    const shoal_builtin *builtin = find_builtin(name, &nearest);
    if (!builtin && nearest_is_close(&nearest))
        return complain(EXIT_USAGE, "'%s' is no built-in model; did you mean '%s'?", name, nearest.best);
    if (!builtin)
        return complain(EXIT_USAGE, "'%s' is no built-in model; 'shoal models' lists them", name);
    say("%s", builtin->source);
    return EXIT_DONE;
}

/* `before`, if not NULL, holds the values as they were before `prepare`. */
static void say_group(const shoal_model *model, shoal_group group, const char *title, const double *values,
                      const double *before)
{
    enum { WIDTH = 100, INDENT = 13 };
    const int64_t count = shoal_model_count(model, group);
    int column = INDENT;
    if (count > 0)
        say("%-*s", INDENT, title);
    for (int64_t i = 0; i < count; i++) {
        char value[64] = "";
        if (values)
            (void)snprintf(value, sizeof value, "=%.10g%s", values[i],
                           before && before[i] != values[i] ? " (from prepare)" : "");
        const char *label = shoal_model_label(model, group, i);
        const int length = (int)(strlen(label) + strlen(value)) + 2;
        if (column > INDENT && column + length > WIDTH) {
            say("\n%*s", INDENT, "");
            column = INDENT;
        }
        say("%s%s%s%s", column > INDENT ? "  " : "", label, value, i + 1 < count ? "" : "\n");
        column += length;
    }
}

static void say_algebraic(const shoal_model *model)
{
    const bool *algebraic = shoal_model_algebraic(model);
    if (!algebraic)
        return;
    say("%-11s", "Algebraic");
    for (int64_t i = 0; i < shoal_model_count(model, SHOAL_STATE); i++)
        if (algebraic[i])
            say("  %s", shoal_model_label(model, SHOAL_STATE, i));
    say("\n");
}

static void say_functions(const shoal_hooks *hooks)
{
#define HOOK(name) say("%s", hooks->name ? "  " #name : "");
    say("%-11s", "Functions");
    SHOAL_EACH_HOOK(HOOK)
    say("\n");
#undef HOOK
}

static void describe(const shoal_model *model)
{
    const shoal_hooks *hooks = shoal_model_hooks(model);
    double defaults[SHOAL_MAX_PARAMS] = {0}, params[SHOAL_MAX_PARAMS], state[SHOAL_MAX_STATES] = {0};
    if (hooks->defaults)
        hooks->defaults(defaults);
    memcpy(params, defaults, sizeof params);
    if (hooks->prepare)
        hooks->prepare(params);
    if (hooks->initial)
        hooks->initial(params, state);
    Nearest unused;
    const shoal_builtin *builtin = find_builtin(shoal_model_name(model), &unused);
    say("%s%s%s\n", shoal_model_name(model), builtin ? ": " : "", builtin ? builtin->summary : "");
    say_group(model, SHOAL_STATE, "States", state, NULL);
    say_algebraic(model);
    say_group(model, SHOAL_PARAM, "Parameters", params, defaults);
    say_group(model, SHOAL_NOISE, "Noises", NULL, NULL);
    say_group(model, SHOAL_OBSERVABLE, "Observables", NULL, NULL);
    say_group(model, SHOAL_EVENT, "Events", NULL, NULL);
    say_group(model, SHOAL_COUPLED, "Coupling", NULL, NULL);
    say_group(model, SHOAL_TOTAL, "Totals", NULL, NULL);
    say_functions(hooks);
}

static int say_tracing(const shoal_model *model)
{
    const char *obstacle = NULL;
    int64_t operations = 0, entries = 0;
    const shoal_code code = shoal_model_trace(model, &obstacle, &operations, &entries);
    if (code)
        return complain_of(code);
    say("%-13s", "Equations");
    if (obstacle)
        say("opaque: %s\n", obstacle);
    else if (entries < 0)
        say("traced: %lld operations, and a Jacobian too large to derive\n", (long long)operations);
    else
        say("traced: %lld operation%s, %lld Jacobian entr%s\n", (long long)operations,
            operations == 1 ? "" : "s", (long long)entries, entries == 1 ? "y" : "ies");
    return EXIT_DONE;
}

/* Silent if nothing prevents them. */
static int say_sensitivities(const shoal_model *model)
{
    const shoal_hooks *hooks = shoal_model_hooks(model);
    const char *obstacle = NULL;
    const shoal_code code = shoal_model_sensitivity_obstacle(model, &obstacle);
    if (code)
        return complain_of(code);
    if (hooks->diffusion || hooks->noise)
        obstacle = "the model has white noise";
    else if (hooks->total)
        obstacle = "the model runs only on a network";
    else if (!hooks->rhs)
        obstacle = "the model only exchanges";
    if (obstacle)
        say("%-13sno --sensitivity: %s\n", "Derivatives", obstacle);
    return EXIT_DONE;
}

static int show(const Arguments *arguments, __attribute__((unused)) const void *context)
{
    if (arguments->operand_count == 0)
        return arguments->given_count == 0
                   ? list_builtins()
                   : complain(EXIT_USAGE, "name a model, as in 'shoal models lorenz --source'");
    if (arguments_find(arguments, "source"))
        return print_source(arguments->operands[0]);
    shoal_model *model = NULL;
    const shoal_code code = shoal_model_load(arguments->operands[0], arguments->defines, &model);
    if (code)
        return complain_of(code);
    notify("", shoal_model_warnings(model));
    describe(model);
    int status = say_tracing(model);
    if (status == EXIT_DONE)
        status = say_sensitivities(model);
    shoal_model_free(model);
    return status;
}

int command_models(int argc, char **argv) { return command_perform(&MODELS, argc, argv, show, NULL); }
