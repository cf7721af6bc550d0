/* The list at PATH_DEVICES: every kind of device that has worked on a run, separated by "; ". */
#ifndef SHOAL_ARCHIVE_DEVICES_H
#define SHOAL_ARCHIVE_DEVICES_H

#include "io/archive/reader.h"

typedef struct Devices {
    char text[LINE_BYTES];
} Devices;

/* Adds those of `names`, itself such a list, that are new and fit. Returns whether any was new. */
bool devices_add(Devices *devices, const char *names);

shoal_code devices_add_archive(Devices *devices, const shoal_archive *archive);

#endif
