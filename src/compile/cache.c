#include "compile/cache.h"

#include "base/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#define BUILD_PREFIX "shoal-build-"
enum { LARGEST_ENTRY = 1 << 30, DAY = 24 * 60 * 60, DAYS_KEPT = 30 };

/* Ends an entry. The checksum covers all that comes before it. */
typedef struct Trailer {
    uint64_t code_bytes, checksum;
} Trailer;

static bool hash_file(const char *path, const char *text, void *key)
{
    const XXH128_hash_t chain[] = {*(XXH128_hash_t *)key, XXH3_128bits(path, strlen(path)),
                                   XXH3_128bits(text, strlen(text))};
    *(XXH128_hash_t *)key = XXH3_128bits(chain, sizeof chain);
    return true;
}

static Path entry_name(const Unit *unit, const Toolchain *toolchain)
{
    XXH128_hash_t key = XXH3_128bits(toolchain->identity, strlen(toolchain->identity));
    (void)unit_visit(unit, hash_file, &key);
    return path_of("%016" PRIx64 "%016" PRIx64 "-%s", key.high64, key.low64, toolchain->product);
}

/* Code is loaded from this folder, so only the user may write to it. Gives "" if there is no such place. */
static Path cache_folder(void)
{
    const char *own = environment("SHOAL_CACHE_DIR"), *xdg = environment("XDG_CACHE_HOME");
    const char *home = environment("HOME");
    const Path none = {""};
    if (!own && !xdg && !home)
        return none;
    const Path root = own   ? path_of("%s", own)
                      : xdg ? path_of("%s/shoal", xdg)
                            : path_of("%s/.cache/shoal", home);
    const Path folder = path_of("%s/user-%u", root.text, (unsigned)geteuid());
    struct stat status;
    const bool usable = root.text[0] && folder_make(folder.text) && lstat(folder.text, &status) == 0 &&
                        S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
                        !(status.st_mode & (S_IWGRP | S_IWOTH));
    return usable ? folder : none;
}

static bool read_entry(Entry *entry)
{
    Text *bytes = &entry->code;
    Trailer trailer;
    if (!file_read(entry->file.text, LARGEST_ENTRY, bytes) || bytes->length < sizeof trailer)
        return false;
    const size_t body = bytes->length - sizeof trailer;
    memcpy(&trailer, bytes->data + body, sizeof trailer);
    if (trailer.code_bytes > body ||
        trailer.checksum != XXH3_64bits(bytes->data, bytes->length - sizeof trailer.checksum))
        return false;
    text_append(&entry->log, bytes->data + trailer.code_bytes, body - trailer.code_bytes);
    bytes->length = trailer.code_bytes;
    (void)utimensat(AT_FDCWD, entry->file.text, NULL, 0); /* marks it as in use */
    return true;
}

/* Removes entries that have long gone unused, and the folders of builds that were killed. */
static void prune(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    const time_t now = time(NULL);
    for (const struct dirent *item = readdir(listing); item; item = readdir(listing)) {
        const bool build_folder = !strncmp(item->d_name, BUILD_PREFIX, strlen(BUILD_PREFIX));
        struct stat status;
        if (item->d_name[0] != '.' &&
            fstatat(dirfd(listing), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            now - status.st_mtime > (time_t)DAY * (build_folder ? 1 : DAYS_KEPT))
            folder_remove(path_of("%s/%s", folder, item->d_name).text);
    }
    (void)closedir(listing);
}

/* A failure here costs only a later compilation. */
static void publish(const Entry *entry, const char *path)
{
    Text bytes = {0};
    const uint64_t code_bytes = entry->code.length;
    text_append(&bytes, entry->code.data, entry->code.length);
    text_append(&bytes, entry->log.data, entry->log.length);
    text_append(&bytes, &code_bytes, sizeof code_bytes);
    const uint64_t checksum = XXH3_64bits(text_get(&bytes), bytes.length);
    text_append(&bytes, &checksum, sizeof checksum);
    const Path draft = path_of("%s/entry", entry->build_folder.text);
    if (!bytes.failed && file_write(draft.text, bytes.data, bytes.length))
        (void)rename(draft.text, path);
    text_free(&bytes);
}

static bool write_into(const char *path, const char *text, void *folder)
{
    return file_write(path_of("%s/%s", (const char *)folder, path).text, text, strlen(text));
}

/* Makes a new folder under `parent` that holds the unit's files. */
static bool make_build_folder(const char *parent, const Unit *unit, Path *build_folder)
{
    *build_folder = path_of("%s/" BUILD_PREFIX "XXXXXX", parent);
    const bool made = mkdtemp(build_folder->text) != NULL;
    if (made && unit_visit(unit, write_into, build_folder->text))
        return true;
    const int cause = errno;
    if (made)
        folder_remove(build_folder->text);
    build_folder->text[0] = '\0';
    errno = cause;
    return false;
}

/* For debugging: leaves the sources, the command, the messages and the code under `parent`. */
static void keep(const char *parent, const Unit *unit, const Toolchain *toolchain, const Entry *entry,
                 const Text *command)
{
    Path folder = path_of("%s/%s", parent, entry_name(unit, toolchain).text);
    (void)unit_visit(unit, write_into, folder.text);
    (void)write_into("command.sh", text_get(command), folder.text);
    (void)write_into("messages.txt", text_get(&entry->log), folder.text);
    if (entry->code.length > 0)
        (void)file_write(path_of("%s/%s", folder.text, toolchain->product).text, entry->code.data,
                         entry->code.length);
}

static shoal_code build(const Unit *unit, const Toolchain *toolchain, const char *cache, Entry *entry)
{
    const char *temporary = environment("TMPDIR") ? environment("TMPDIR") : "/tmp";
    if (!(cache[0] && make_build_folder(cache, unit, &entry->build_folder)) &&
        !make_build_folder(temporary, unit, &entry->build_folder))
        return FAIL(SHOAL_ERROR_SYSTEM,
                    "cannot compile in the cache folder or in '%s': %s; set SHOAL_CACHE_DIR", temporary,
                    strerror(errno));
    Text command = {0};
    shoal_code code =
        toolchain->build(toolchain->context, unit, entry->build_folder.text, &entry->log, &command);
    entry->file = path_of("%s/%s", entry->build_folder.text, toolchain->product);
    if (code == SHOAL_OK && !file_read(entry->file.text, LARGEST_ENTRY, &entry->code))
        code = FAIL(SHOAL_ERROR_SYSTEM, "cannot read the compiler's output '%s': %s", entry->file.text,
                    strerror(errno));
    if (environment("SHOAL_KEEP_DIR") && unit->kernel)
        keep(environment("SHOAL_KEEP_DIR"), unit, toolchain, entry, &command);
    text_free(&command);
    return code;
}

shoal_code cache_open(const Unit *unit, const Toolchain *toolchain, Entry *entry)
{
    if (unit->recipe.failed || unit->defines.failed)
        return FAIL_MEMORY();
    const Path cache = cache_folder(), name = entry_name(unit, toolchain);
    const Path stored = path_of("%s/%s", cache.text, name.text);
    const bool keeping = unit->kernel && environment("SHOAL_KEEP_DIR");
    entry->file = stored;
    if (cache.text[0] && !keeping && !unit->uncached && read_entry(entry))
        return SHOAL_OK;
    text_clear(&entry->code);
    TRY(build(unit, toolchain, cache.text, entry));
    if (cache.text[0] && !unit->uncached) {
        publish(entry, stored.text);
        if (name.text[0] == '0') /* one build in 16 */
            prune(cache.text);
    }
    return SHOAL_OK;
}

void cache_close(Entry *entry)
{
    if (entry->build_folder.text[0])
        folder_remove(entry->build_folder.text);
    text_free(&entry->code);
    text_free(&entry->log);
}
