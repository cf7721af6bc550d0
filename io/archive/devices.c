#include "io/archive/devices.h"

#include "base/error.h"

#include <stdio.h>

static const char *after_name(const char *name)
{
    name += strcspn(name, ";");
    return name + strspn(name, "; ");
}

static bool has_name(const Devices *devices, const char *wanted, size_t length)
{
    for (const char *name = devices->text; *name; name = after_name(name))
        if (strcspn(name, ";") == length && strncmp(name, wanted, length) == 0)
            return true;
    return false;
}

bool devices_add(Devices *devices, const char *names)
{
    bool added = false;
    for (const char *name = names; *name; name = after_name(name)) {
        const size_t length = strcspn(name, ";"), used = strlen(devices->text);
        if (has_name(devices, name, length))
            continue;
        added = true;
        if (used + length + 2 < sizeof devices->text)
            (void)snprintf(devices->text + used, sizeof devices->text - used, "%s%.*s", used > 0 ? "; " : "",
                           (int)length, name);
    }
    return added;
}

shoal_code devices_add_archive(Devices *devices, const shoal_archive *archive)
{
    const Entry *entry = archive_entry(archive, PATH_DEVICES);
    if (!entry || entry->stored != STORED_LINE || entry->array.rank != 1 || entry->array.shape[0] != 1)
        return archive_damaged(archive, PATH_DEVICES);
    Devices theirs;
    TRY(archive_rows(archive, entry, STORED_LINE, 0, 1, theirs.text));
    theirs.text[LINE_BYTES - 1] = '\0';
    devices_add(devices, theirs.text);
    return SHOAL_OK;
}
