/* Captures a model's files, so that every kernel is built from the text that was loaded. */
#include "base/error.h"
#include "compile/files.h"
#include "model/loaded.h"

#include <errno.h>
#include <string.h>

static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* `name` as seen from the file `from`. */
static Path beside(const char *from, const char *name)
{
    return path_of("%.*s%s", name[0] == '/' ? 0 : (int)folder_length(from), from, name);
}

/* Drops "./" and "folder/../", so that a file has one name however it is reached. */
static Path simplify(const char *path)
{
    Path simple = {""};
    size_t length = 0, fixed = 0; /* the start, "/" or "../..", cannot be cancelled */
    while (*path) {
        const size_t word = strcspn(path, "/"), part = word + (path[word] == '/');
        const bool up = !strncmp(path, "../", 3), root = word == 0 && length == 0;
        if (up && length > fixed) {
            simple.text[length - 1] = '\0';
            length = folder_length(simple.text);
        } else if (root || (word > 0 && strncmp(path, "./", 2) != 0)) {
            memcpy(simple.text + length, path, part);
            length += part;
            fixed = up || root ? length : fixed;
        }
        simple.text[length] = '\0';
        path += part;
    }
    return simple;
}

static shoal_code add_source(shoal_model *model, const char *path, const char *shown, const char *text)
{
    const int index = model->code.count;
    if (index == MAX_SOURCES)
        return FAIL(SHOAL_ERROR_USAGE, "%s has more than %d files", model->name, MAX_SOURCES);
    model->sources[index].path = arena_printf(&model->arena, "%s", path);
    model->sources[index].text = arena_printf(&model->arena, "%s", text);
    model->files[index].shown = arena_printf(&model->arena, "%s", shown);
    if (!model->sources[index].path || !model->sources[index].text || !model->files[index].shown)
        return FAIL_MEMORY();
    model->code.count++;
    return SHOAL_OK;
}

/* An included file may be missing: it may be the system's, or lie in a branch that is not compiled. */
static shoal_code read_source(shoal_model *model, const char *path, const char *place, bool optional)
{
    Text text = {0};
    shoal_code code = SHOAL_OK;
    if (file_read(place, MAX_SOURCE_BYTES, &text))
        code = strlen(text_get(&text)) == text.length
                   ? add_source(model, path, place, text_get(&text))
                   : FAIL(SHOAL_ERROR_MODEL, "%s is binary or UTF-16: a model is C source in UTF-8", place);
    else if (errno == EFBIG)
        code = FAIL(SHOAL_ERROR_USAGE, "%s is larger than %d MiB, the limit for a model's file", place,
                    MAX_SOURCE_BYTES >> 20);
    else if (!optional || (errno != ENOENT && errno != ENOTDIR))
        code = FAIL(SHOAL_ERROR_SYSTEM, "cannot read '%s': %s", place, strerror(errno));
    text_free(&text);
    return code;
}

static int find_source(const shoal_model *model, const char *path)
{
    for (int i = 0; i < model->code.count; i++)
        if (!strcmp(model->sources[i].path, path))
            return i;
    return -1;
}

/* The length of the name if the line is #include "name", and else 0. */
static size_t included_name(const char *line, const char **name)
{
    line += strspn(line, " \t");
    if (*line++ != '#')
        return 0;
    line += strspn(line, " \t");
    if (strncmp(line, "include", strlen("include")) != 0)
        return 0;
    line += strlen("include");
    line += strspn(line, " \t");
    if (*line++ != '"')
        return 0;
    *name = line;
    const size_t length = strcspn(line, "\"\r\n");
    return line[length] == '"' ? length : 0;
}

/* Finds the source that file `from` includes as `name`, or gives -1. The files of a model on disk are read as
 * they are met. Shoal's own headers are never the user's. */
static shoal_code resolve(shoal_model *model, int from, const char *name, bool on_disk, int *index)
{
    const Path path = simplify(beside(model->sources[from].path, name).text);
    if (on_disk && find_source(model, path.text) < 0 && strncmp(name, "shoal/", strlen("shoal/")) != 0)
        TRY(read_source(model, path.text, beside(model->files[from].shown, name).text, true));
    *index = find_source(model, path.text);
    return SHOAL_OK;
}

/* Copies a source without its byte-order mark, and with the names under which its includes are compiled. */
static shoal_code flatten(shoal_model *model, int file, bool on_disk, Text *flat)
{
    static const char mark[] = "\xEF\xBB\xBF";
    const char *line = model->sources[file].text;
    line += strncmp(line, mark, strlen(mark)) ? 0 : strlen(mark);
    while (*line) {
        const char *end = line + strcspn(line, "\r\n"), *name = NULL;
        const size_t length = included_name(line, &name);
        int index = -1;
        if (length > 0)
            TRY(resolve(model, file, path_of("%.*s", (int)length, name).text, on_disk, &index));
        if (index >= 0) {
            text_printf(flat, "#include \"" USER_FILE_FORMAT, index);
            line = name + length;
        }
        text_append(flat, line, (size_t)(end - line));
        text_append(flat, "\n", 1);
        line = end + (strncmp(end, "\r\n", 2) ? *end != '\0' : 2);
    }
    model->files[file].text = arena_printf(&model->arena, "%s", text_get(flat));
    return model->files[file].text && !flat->failed ? SHOAL_OK : FAIL_MEMORY();
}

static shoal_code flatten_all(shoal_model *model, bool on_disk)
{
    Text flat = {0};
    shoal_code code = SHOAL_OK;
    for (int file = 0; file < model->code.count && code == SHOAL_OK; file++) {
        text_clear(&flat);
        code = flatten(model, file, on_disk, &flat);
    }
    text_free(&flat);
    model->code.files = model->files;
    return code;
}

shoal_code model_capture_file(shoal_model *model, const char *path)
{
    TRY(read_source(model, path + folder_length(path), path, false));
    return flatten_all(model, true);
}

shoal_code model_capture_texts(shoal_model *model, const Source *sources, int64_t count)
{
    if (count < 1)
        return FAIL(SHOAL_ERROR_USAGE, "%s has no source", model->name);
    for (int64_t i = 0; i < count; i++)
        TRY(add_source(model, sources[i].path, sources[i].path, sources[i].text));
    return flatten_all(model, false);
}

const Source *model_sources(const shoal_model *model, int64_t *count)
{
    *count = model->code.count;
    return model->sources;
}
