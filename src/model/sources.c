/* Captures a model's files, so that every kernel is built from the text that was loaded. */
#include "base/error.h"
#include "base/util.h"
#include "compile/files.h"
#include "model/loaded.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* What the compiler's search finds is kept as if it lay in this folder. */
#define SEARCHED_FOLDER "<include>"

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

typedef struct Include {
    Path name;       /* "" if a macro gives it */
    bool quoted;     /* or else it is in angle brackets */
    const char *end; /* of the name and its closing mark */
} Include;

static bool read_include(const char *line, Include *include)
{
    line += strspn(line, " \t");
    if (*line++ != '#')
        return false;
    line += strspn(line, " \t");
    if (strncmp(line, "include", strlen("include")) != 0)
        return false;
    line += strlen("include");
    line += strspn(line, " \t");
    *include = (Include){.quoted = *line == '"'};
    if (*line != '"' && *line != '<')
        return true;
    const size_t length = strcspn(++line, include->quoted ? "\"\r\n" : ">\r\n");
    if (line[length] == '"' || line[length] == '>') {
        include->name = path_of("%.*s", (int)length, line);
        include->end = line + length + 1;
    }
    return true;
}

typedef struct Capture {
    shoal_model *model;
    bool on_disk; /* files are read as they are met; otherwise they were all given */
    bool asked;   /* for `folders` */
    Text folders; /* see compile_include_folders */
} Capture;

/* The headers of the C library and of the compiler are no part of a model. */
static bool is_system_folder(const char *folder)
{
    static const char *const signs[] = {"stdio.h", "stddef.h", "syslimits.h", "bits/types.h"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (access(path_of("%s/%s", folder, signs[i]).text, F_OK) == 0)
            return true;
    return false;
}

/* Where the compiler would find the header; "" if nowhere, or among the system's. */
static shoal_code search_folders(Capture *capture, const Include *include, Path *place)
{
    if (!capture->asked)
        TRY(compile_include_folders(&capture->folders));
    capture->asked = true;
    bool applies = include->quoted;
    for (const char *line = text_get(&capture->folders); *line; line = strchr(line, '\n') + 1) {
        const Path folder = path_of("%.*s", (int)strcspn(line, "\n"), line);
        applies |= !strcmp(folder.text, "<");
        *place = path_of("%s/%s", folder.text, include->name.text);
        if (applies && access(place->text, F_OK) == 0) {
            if (!is_system_folder(folder.text))
                return SHOAL_OK;
            break;
        }
    }
    place->text[0] = '\0';
    return SHOAL_OK;
}

static bool is_other_file(const char *place, const char *known)
{
    struct stat a, b;
    return stat(place, &a) == 0 && stat(known, &b) == 0 && (a.st_dev != b.st_dev || a.st_ino != b.st_ino);
}

/* Gives the source that is kept as `path`, or -1. On disk, it is the file at `place`, if there is one. */
static shoal_code take(Capture *capture, const char *path, const char *place, int *index)
{
    shoal_model *model = capture->model;
    *index = find_source(model, path);
    if (!capture->on_disk)
        return SHOAL_OK;
    if (*index >= 0 && is_other_file(place, model->files[*index].shown))
        return FAIL(SHOAL_ERROR_MODEL,
                    "%s includes both %s and %s, which an archive would keep under one name; rename one",
                    model->name, model->files[*index].shown, place);
    if (*index < 0)
        TRY(read_source(model, path, place, true));
    *index = find_source(model, path);
    return SHOAL_OK;
}

/* Finds the source that file `from` includes, or gives -1. Shoal's own headers are never the user's. */
static shoal_code resolve(Capture *capture, int from, const Include *include, int *index)
{
    shoal_model *model = capture->model;
    const char *name = include->name.text;
    *index = -1;
    if (*name && (include->quoted || *name == '/') && strncmp(name, "shoal/", strlen("shoal/")) != 0)
        TRY(take(capture, simplify(beside(model->sources[from].path, name).text).text,
                 beside(model->files[from].shown, name).text, index));
    if (*index >= 0 || unit_supplies(name))
        return SHOAL_OK;
    Path place = {""};
    if (*name && capture->on_disk)
        TRY(search_folders(capture, include, &place));
    if (*name && (place.text[0] || !capture->on_disk))
        TRY(take(capture, simplify(path_of(SEARCHED_FOLDER "/%s", name).text).text, place.text, index));
    model->includes_others |= *index < 0;
    return SHOAL_OK;
}

/* Copies a source without its byte-order mark, and with the names under which its includes are compiled. */
static shoal_code flatten(Capture *capture, int file, Text *flat)
{
    static const char mark[] = "\xEF\xBB\xBF";
    shoal_model *model = capture->model;
    const char *line = model->sources[file].text;
    line += strncmp(line, mark, strlen(mark)) ? 0 : strlen(mark);
    while (*line) {
        const char *end = line + strcspn(line, "\r\n");
        Include include;
        int index = -1;
        if (read_include(line, &include))
            TRY(resolve(capture, file, &include, &index));
        if (index >= 0) {
            text_printf(flat, "#include \"" USER_FILE_FORMAT "\"", index);
            line = include.end;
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
    Capture capture = {.model = model, .on_disk = on_disk};
    Text flat = {0};
    shoal_code code = SHOAL_OK;
    for (int file = 0; file < model->code.count && code == SHOAL_OK; file++) {
        text_clear(&flat);
        code = flatten(&capture, file, &flat);
    }
    text_free(&flat);
    text_free(&capture.folders);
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
