/* Loads a model: captures its text, compiles it alone, and checks that its parts fit together. */
#include "base/error.h"
#include "base/util.h"
#include "compile/embedded.h"
#include "compile/files.h"
#include "model/loaded.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Without their macros, `couple` and `total` are names like any other. */
static bool is_declared(const shoal_model *model, const char *name)
{
    return !strcmp(name, "couple") ? model->groups[SHOAL_COUPLED].count > 0
                                   : strcmp(name, "total") != 0 || model->groups[SHOAL_TOTAL].count > 0;
}

static void bind_hook(shoal_model *model, const char *name, void *member)
{
    void *address = is_declared(model, name) ? dlsym(model->library, name) : NULL;
    memcpy(member, (const void *)&address, sizeof address);
    text_printf(&model->traits, "#define SHOAL_HAS_");
    for (; *name; name++)
        text_printf(&model->traits, "%c", *name >= 'a' ? *name - 'a' + 'A' : *name);
    text_printf(&model->traits, " %d\n", address != NULL);
}

/* Finds the compiled hooks, and writes the traits that kernels are specialised by. */
static shoal_code bind_hooks(shoal_model *model)
{
    static const char *const groups[] = {"STATES", "PARAMS", "NOISES", "OBSERVABLES", "EVENTS"};
    Text *traits = &model->traits;
    for (size_t group = 0; group < COUNT_OF(groups); group++)
        text_printf(traits, "#define SHOAL_N_%s %d\n", groups[group], (int)model->groups[group].count);
#define BIND(name) bind_hook(model, #name, (void *)&model->hooks.name);
    SHOAL_EACH_HOOK(BIND)
    model->code.traits = text_get(traits);
    return traits->failed ? FAIL_MEMORY() : SHOAL_OK;
}

static shoal_code check_parts(const shoal_model *model)
{
    const shoal_hooks *has = &model->hooks;
    const bool noises = model->groups[SHOAL_NOISE].count > 0, events = model->groups[SHOAL_EVENT].count > 0;
    const bool observables = model->groups[SHOAL_OBSERVABLE].count > 0;
    const struct {
        bool broken;
        const char *fault;
    } rules[] = {
        {model->groups[SHOAL_STATE].count == 0, "has no states: name them with SHOAL_STATES(...);"},
        {noises && !has->noise, "has SHOAL_NOISES but no function `noise`"},
        {has->noise && !noises, "has `noise` but no SHOAL_NOISES"},
        {observables && !has->observe, "has SHOAL_OBSERVABLES but no function `observe`"},
        {has->observe && !observables, "has `observe` but no SHOAL_OBSERVABLES"},
        {events && !has->events, "has SHOAL_EVENTS but no function `events`"},
        {has->events && !events, "has `events` but no SHOAL_EVENTS"},
        {has->event_directions && !events, "has `event_directions` but no SHOAL_EVENTS"},
        {has->on_event && !events, "has `on_event` but no SHOAL_EVENTS"},
        {model->groups[SHOAL_COUPLED].count > 0 && !has->couple,
         "has SHOAL_COUPLING but no function `couple`"},
        {model->groups[SHOAL_TOTAL].count > 0 && !has->total, "has SHOAL_TOTALS but no function `total`"},
        {has->diffusion && has->noise,
         "has both `diffusion` and `noise`: write all the noise in one of them"},
        {has->jacobian && !has->rhs, "has `jacobian` but no function `rhs`"},
        {model->algebraic && !has->rhs, "has SHOAL_ALGEBRAIC but no function `rhs` to give the residuals"},
        {model->algebraic && (has->diffusion || has->noise),
         "has both SHOAL_ALGEBRAIC and white noise, which no method integrates; --force can add coloured "
         "noise"},
        {model->algebraic && has->exchange,
         "has both SHOAL_ALGEBRAIC and `exchange`, but algebraic states cannot run on a network"},
        {!has->rhs && !has->diffusion && !has->noise && !has->exchange,
         "has nothing to compute: it needs `rhs`, `diffusion`, `noise` or `exchange`"},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].broken)
            return FAIL(SHOAL_ERROR_MODEL, "%s %s", model->name, rules[i].fault);
    return SHOAL_OK;
}

/* Without `sources`, the name is a path. */
static shoal_code fill(shoal_model *model, const char *name, const Source *sources, int64_t count,
                       const char *const *defines)
{
    model->name = arena_printf(&model->arena, "%s", name);
    if (!model->name)
        return FAIL_MEMORY();
    TRY(sources ? model_capture_texts(model, sources, count) : model_capture_file(model, name));
    TRY(model_take_defines(model, defines));
    TRY(model_digest_others(model));
    TRY(compile_model(&model->code, SHOAL_F64, NULL, &model->warnings, &model->library));
    TRY(model_check_defines(model));
    TRY(model_read_names(model));
    TRY(bind_hooks(model));
    return check_parts(model);
}

static shoal_code load(const char *name, const Source *sources, int64_t count, const char *const *defines,
                       shoal_model **model)
{
    *model = calloc(1, sizeof **model);
    if (*model)
        (*model)->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    const shoal_code code = *model ? fill(*model, name, sources, count, defines) : FAIL_MEMORY();
    if (code != SHOAL_OK) {
        shoal_model_free(*model);
        *model = NULL;
    }
    return code;
}

shoal_code model_load_sources(const char *name, const Source *sources, int64_t count,
                              const char *const *defines, shoal_model **model)
{
    *model = NULL;
    return sources ? load(name, sources, count, defines, model)
                   : FAIL(SHOAL_ERROR_USAGE, "%s has no source", name);
}

/* A built-in name wins over a file, which is most likely a program: "./lorenz" names the file. */
shoal_code shoal_model_load(const char *name, const char *const *defines, shoal_model **model)
{
    if (model)
        *model = NULL;
    if (!name || !*name || !model)
        return FAIL(SHOAL_ERROR_USAGE, "shoal_model_load needs a name, and a place for the model");
    Nearest nearest = {.wanted = name};
    for (const shoal_builtin *builtin = embedded_models; builtin->name; builtin++) {
        if (!strcmp(builtin->name, name)) {
            const Path path = path_of("%s.c", name);
            return load(name, &(Source){path.text, builtin->source}, 1, defines, model);
        }
        nearest_offer(&nearest, builtin->name);
    }
    if (strpbrk(name, "./") || access(name, F_OK) == 0)
        return load(name, NULL, 0, defines, model);
    const Path file = path_of("%s.c", name);
    return FAIL(SHOAL_ERROR_USAGE, "'%s' is neither a file nor a built-in model; did you mean '%s'?", name,
                access(file.text, F_OK) == 0 ? file.text : nearest.best);
}

shoal_code shoal_model_load_source(const char *name, const char *source, const char *const *defines,
                                   shoal_model **model)
{
    if (model)
        *model = NULL;
    if (!name || !*name || !source || !model)
        return FAIL(SHOAL_ERROR_USAGE,
                    "shoal_model_load_source needs a name, a text, and a place for the model");
    return load(name, &(Source){name, source}, 1, defines, model);
}

void shoal_model_free(shoal_model *model)
{
    if (!model)
        return;
    for (size_t i = 0; i < COUNT_OF(model->traces); i++)
        if (model->traces[i])
            model->tracer->release(model->traces[i]);
    if (model->library)
        (void)dlclose(model->library);
    text_free(&model->warnings);
    text_free(&model->traits);
    arena_free(&model->arena);
    free(model);
}

const UserCode *model_code(const shoal_model *model) { return &model->code; }

void *model_library(const shoal_model *model) { return model->library; }

shoal_code model_keep_trace(const shoal_model *model, int variant, const Deriver *deriver, const void **trace)
{
    shoal_model *keeper = (shoal_model *)model;
    void **kept = &keeper->traces[variant];
    (void)pthread_mutex_lock(&keeper->lock);
    keeper->tracer = deriver;
    const shoal_code code = *kept ? SHOAL_OK : deriver->make(model, variant, kept);
    *trace = *kept;
    (void)pthread_mutex_unlock(&keeper->lock);
    return code;
}

const char *shoal_model_name(const shoal_model *model) { return model ? model->name : NULL; }

const char *shoal_model_warnings(const shoal_model *model) { return model ? text_get(&model->warnings) : ""; }

const shoal_hooks *shoal_model_hooks(const shoal_model *model) { return model ? &model->hooks : NULL; }

const bool *shoal_model_algebraic(const shoal_model *model) { return model ? model->algebraic : NULL; }

const shoal_builtin *shoal_builtin_get(int64_t index)
{
    for (const shoal_builtin *builtin = embedded_models; builtin->name; builtin++)
        if (builtin - embedded_models == index)
            return builtin;
    return NULL;
}
