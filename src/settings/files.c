/* How files are to be read, and which have been. */
#include "settings/files.h"

#include "compile/files.h"
#include "settings/setters.h"

#include <string.h>
#include <sys/stat.h>

/* A new file can get the inode of a deleted one, but not its time as well. */
typedef struct FileId {
    uint64_t device, inode;
    int64_t seconds, nanoseconds;
} FileId;

static bool identify(const char *path, FileId *id)
{
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISREG(about.st_mode))
        return false;
    *id = (FileId){about.st_dev, about.st_ino, about.st_mtim.tv_sec, about.st_mtim.tv_nsec};
    return true;
}

static FileId *find_inode(const Settings *settings, const FileId *id)
{
    FileId *ids = (FileId *)(void *)settings->files.data;
    for (size_t i = 0; i < settings->files.length / sizeof *ids; i++)
        if (ids[i].device == id->device && ids[i].inode == id->inode)
            return &ids[i];
    return NULL;
}

void settings_note_read(Settings *settings, const char *path)
{
    const char *place = strstr(path, ":/");
    FileId id;
    if (!identify(path, &id) && !(place && identify(path_of("%.*s", (int)(place - path), path).text, &id)))
        return;
    FileId *known = find_inode(settings, &id);
    if (known)
        *known = id;
    else
        text_append(&settings->files, &id, sizeof id);
}

bool settings_has_read(const Settings *settings, const char *path)
{
    FileId id, source;
    if (!identify(path, &id))
        return false;
    const UserCode *code = model_code(settings->model);
    for (int i = 0; i < code->count; i++)
        if (identify(code->files[i].shown, &source) && memcmp(&source, &id, sizeof id) == 0)
            return true;
    const FileId *known = find_inode(settings, &id);
    return known && memcmp(known, &id, sizeof id) == 0;
}

static bool skips_column(const char *name) { return !name || strcmp(name, "-") == 0; }

static shoal_code check_column_name(const shoal_solver *solver, const char *const *names, int64_t index)
{
    const char *name = names[index];
    int32_t slot = 0;
    if (strcmp(name, "id") != 0 && strcmp(name, "t1") != 0)
        TRY(find_slot(solver, name, &slot));
    for (int64_t i = 0; i < index; i++)
        if (names[i] && strcmp(names[i], name) == 0)
            return FAIL(SHOAL_ERROR_USAGE, "two columns are named '%s'", name);
    return SHOAL_OK;
}

shoal_code shoal_solver_set_column_names(shoal_solver *solver, const char *const *names, int64_t count)
{
    enum { MOST_COLUMNS = 4096 };
    TRY(CHECK_CHANGE(solver));
    TRY(check_range("the number of columns", count, 0, MOST_COLUMNS));
    if (count > 0 && !names)
        return FAIL(SHOAL_ERROR_USAGE, "the array of the columns' names is NULL");
    bool gives_values = false;
    for (int64_t i = 0; i < count; i++) {
        if (skips_column(names[i]))
            continue;
        Span span;
        TRY(check_column_name(solver, names, i));
        gives_values |= strcmp(names[i], "id") != 0 ||
                        model_lookup(settings_of(solver)->model, PARAMS | STATES, "id", &span);
    }
    if (count > 0 && !gives_values)
        return FAIL(SHOAL_ERROR_USAGE, "no column is given to a parameter, a state or t1");
    Text list = {0};
    for (int64_t i = 0; i < count; i++)
        text_printf(&list, "%s%c", skips_column(names[i]) ? "" : names[i], '\0');
    if (list.failed) {
        text_free(&list);
        return FAIL_MEMORY();
    }
    Settings *settings = settings_edit(solver);
    text_free(&settings->column_names);
    settings->column_names = list;
    settings->column_name_count = count;
    settings->column_names_unused = count > 0;
    return SHOAL_OK;
}
