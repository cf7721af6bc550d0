#include "compile/unit.h"

#include "base/util.h"
#include "compile/embedded.h"
#include "compile/files.h"

#include <inttypes.h>
#include <string.h>

/* The recipe's macros are the engine's, so the model must not see them. */
static void undefine_all(const char *macros, Text *defines)
{
    static const char directive[] = "#define ";
    for (const char *at = strstr(macros, directive); at; at = strstr(at, directive)) {
        at += strlen(directive);
        if (strncmp(at, "SHOAL_", strlen("SHOAL_")) != 0)
            text_printf(defines, "#undef %.*s\n", (int)strcspn(at, " (\n"), at);
    }
}

static void start(Unit *unit, const UserCode *user, shoal_precision precision, const char *macros)
{
    unit->user = user;
    text_printf(&unit->recipe, "#define SHOAL_SINGLE %d\n%s\n", precision == SHOAL_F32, macros ? macros : "");
    if (!user)
        return;
    text_printf(&unit->recipe, "#define SHOAL_MODEL \"" USER_FILE_FORMAT "\"\n", 0);
    if (user->digest)
        text_printf(&unit->recipe, "/* The preprocessed model: %016" PRIx64 " */\n", user->digest);
    undefine_all(macros ? macros : "", &unit->defines);
    text_printf(&unit->defines, "%s", user->defines);
}

void unit_of_kernel(Unit *unit, const Recipe *recipe, const UserCode *user)
{
    start(unit, user, recipe->precision, recipe->macros);
    unit->kernel = true;
    unit->traced = recipe->traced;
    text_printf(&unit->recipe, "#define SHOAL_KERNEL 1\n#define SHOAL_FAST %d\n#define SHOAL_ENGINE \"%s\"\n",
                recipe->fast, recipe->source);
    if (user)
        text_printf(&unit->recipe, "%s", user->traits);
}

void unit_of_model(Unit *unit, const UserCode *user, shoal_precision precision, const char *macros)
{
    start(unit, user, precision, macros);
}

void unit_free(Unit *unit)
{
    text_free(&unit->recipe);
    text_free(&unit->defines);
}

/* A model alone needs none of the engine, and its cache entry outlives changes to the engine. */
static bool is_needed(const Unit *unit, const char *path)
{
    return unit->kernel || !strncmp(path, "shoal/", strlen("shoal/")) || !strcmp(path, UNIT_MAIN);
}

static const char *const libc[] = {"assert.h", "float.h",  "inttypes.h", "limits.h", "math.h",   "stdbool.h",
                                   "stddef.h", "stdint.h", "stdio.h",    "stdlib.h", "string.h", "tgmath.h"};

bool unit_supplies(const char *header)
{
    for (size_t i = 0; i < COUNT_OF(libc); i++)
        if (!strcmp(header, libc[i]))
            return true;
    return !strncmp(header, "shoal/", strlen("shoal/"));
}

bool unit_visit(const Unit *unit, FileVisitor visit, void *context)
{
    bool going = visit("shoal_recipe.h", text_get(&unit->recipe), context) &&
                 visit("shoal_defines.h", text_get(&unit->defines), context);
    if (going && unit->traced)
        going = visit("shoal_traced.h", unit->traced, context);
    for (const EmbeddedFile *file = embedded_files; going && file->path; file++)
        going = !is_needed(unit, file->path) || visit(file->path, file->text, context);
    for (size_t i = 0; going && unit->kernel && i < COUNT_OF(libc); i++)
        going = visit(path_of("libc/%s", libc[i]).text, "#include \"standins/libc.h\"\n", context);
    for (int i = 0; going && unit->user && i < unit->user->count; i++)
        going = visit(path_of(USER_FILE_FORMAT, i).text, unit->user->files[i].text, context);
    return going;
}
