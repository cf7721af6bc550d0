/* The files that a solver's settings came from, which its archive must not replace. */
#ifndef SHOAL_SETTINGS_FILES_H
#define SHOAL_SETTINGS_FILES_H

#include "settings/settings.h"

/* `path` may be FILE:/PLACE. */
void settings_note_read(Settings *settings, const char *path);

/* Whether `path` leads, by whatever name, to a file that was noted, or to one of the model's. */
bool settings_has_read(const Settings *settings, const char *path);

#endif
