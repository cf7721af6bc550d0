/* Loads an archive's model. Its source and macros are code, so they are compiled only if they are known to
 * be harmless, or the caller trusts them. */
#include "base/error.h"
#include "io/archive/reader.h"
#include "model/model.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define DIGITS "0123456789"

/* A name, alone or with a value that has only numbers and arithmetic, and so can call nothing. */
static bool is_plain_macro(const char *macro)
{
    if (strspn(macro, LETTERS) == 0)
        return false;
    const char *rest = macro + strspn(macro, LETTERS DIGITS);
    if (*rest != '=')
        return *rest == '\0';
    if (strstr(rest, "/*") || strstr(rest, "//"))
        return false;
    int depth = 0;
    for (rest++; *rest && depth >= 0;) {
        const size_t number = strchr(DIGITS, *rest) ? strspn(rest, DIGITS ".eEfF") : 0;
        if (number == 0 && !strchr(" +-*/().", *rest))
            return false;
        depth += (*rest == '(') - (*rest == ')');
        rest += number > 0 ? number : 1;
    }
    return depth == 0;
}

static shoal_code read_macros(shoal_archive *archive, bool trust, const char *const **macros)
{
    int64_t count = 0;
    if (archive_entry(archive, PATH_MACROS))
        TRY(archive_labels(archive, PATH_MACROS, macros, &count));
    for (int64_t i = 0; i < count && !trust; i++)
        if (!is_plain_macro((*macros)[i]))
            return FAIL(SHOAL_ERROR_USAGE,
                        "%s was run with the macro '%.*s', which is code: pass --trust-model if you trust "
                        "the archive",
                        archive->path, (int)strcspn((*macros)[i], "\n"), (*macros)[i]);
    return SHOAL_OK;
}

static const shoal_builtin *matching_builtin(const char *text)
{
    const shoal_builtin *builtin = NULL;
    for (int64_t i = 0; (builtin = shoal_builtin_get(i)); i++)
        if (strcmp(builtin->source, text) == 0)
            break;
    return builtin;
}

static shoal_code load_archived(shoal_archive *archive, bool trust, const char *const *macros,
                                shoal_model **model)
{
    const char *const *paths = NULL, *const *texts = NULL;
    int64_t count = 0, text_count = 0;
    TRY(archive_labels(archive, PATH_FILES, &paths, &count));
    TRY(archive_labels(archive, PATH_SOURCES, &texts, &text_count));
    if (count < 1 || count != text_count)
        return archive_damaged(archive, PATH_SOURCES);
    Source *sources = arena_take(&archive->arena, count, sizeof *sources);
    if (!sources)
        return FAIL_MEMORY();
    for (int64_t i = 0; i < count; i++)
        sources[i] = (Source){paths[i], texts[i]};

    /* For a built-in model, no name from the archive comes near the compiler. */
    const shoal_builtin *builtin = count == 1 ? matching_builtin(texts[0]) : NULL;
    if (builtin) {
        sources[0].path = arena_printf(&archive->arena, "%s.c", builtin->name);
        return sources[0].path ? model_load_sources(builtin->name, sources, 1, macros, model) : FAIL_MEMORY();
    }
    if (!trust)
        return FAIL(
            SHOAL_ERROR_USAGE,
            "%s holds the source of %s, which is not a built-in model: name your own copy with --model, or "
            "pass --trust-model to compile and run the archive's",
            archive->path, archive_text(archive, "model"));
    return model_load_sources(archive_text(archive, "model"), sources, count, macros, model);
}

shoal_code shoal_archive_load_model(shoal_archive *archive, const char *file, bool trust, shoal_model **model)
{
    static const char *const none[] = {NULL};
    const char *const *macros = none;
    if (!model)
        return FAIL(SHOAL_ERROR_USAGE, "shoal_archive_load_model needs a place for the model");
    *model = NULL;
    TRY(check_archive(archive));
    TRY(read_macros(archive, trust, &macros));
    return file ? shoal_model_load(file, macros, model) : load_archived(archive, trust, macros, model);
}
