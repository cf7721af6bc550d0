/* Files that a model includes, but that were not captured: the system's, and those that a macro or the
 * compiler's arguments name. The preprocessed text stands for them in the key of the cache. */
#include "base/error.h"
#include "model/loaded.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The preprocessor marks the start of a file with `# 1 "NAME" 1`, and adds a 3 if it is the system's. */
static void warn_if_not_kept(shoal_model *model, const char *line, size_t length)
{
    static const char start[] = "# 1 \"/", end[] = "\" 1";
    if (length < strlen(start) + strlen(end) || strncmp(line, start, strlen(start)) != 0 ||
        strncmp(line + length - strlen(end), end, strlen(end)) != 0)
        return;
    const char *name = strchr(line, '/');
    text_printf(&model->warnings,
                "%s: warning: archives will not hold %.*s; name it in an #include line of the model\n",
                model->name, (int)(line + length - strlen(end) - name), name);
}

shoal_code model_digest_others(shoal_model *model)
{
    if (!model->includes_others && !compile_forces_include())
        return SHOAL_OK;
    Text text = {0};
    const shoal_code code = preprocess_model_afresh(&model->code, &text);
    uint64_t digest = 0;
    for (const char *line = text_get(&text); code == SHOAL_OK && *line;) {
        const size_t length = strcspn(line, "\n");
        /* Line markers can name the folder of this one compilation. */
        if (strncmp(line, "# ", 2) != 0)
            digest = XXH3_64bits_withSeed(line, length, digest);
        warn_if_not_kept(model, line, length);
        line += length + (line[length] != '\0');
    }
    model->code.digest = digest | 1;
    text_free(&text);
    return code;
}
