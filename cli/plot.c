/* `shoal plot` becomes the Python program in plot/, which lies at a fixed place relative to this one. */
#include "command.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool find_plotter(char *folder, size_t size)
{
    char own[PATH_MAX];
    if (!realpath("/proc/self/exe", own))
        return false;
    *strrchr(own, '/') = '\0';
    const char *const places[] = {SHOAL_PLOTTER_INSTALLED, SHOAL_PLOTTER_BUILT};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if ((size_t)snprintf(folder, size, "%s/%s", own, places[i]) < size && access(folder, R_OK) == 0)
            return true;
    return false;
}

int command_plot(int argc, char **argv)
{
    char folder[PATH_MAX];
    if (!find_plotter(folder, sizeof folder))
        return complain(EXIT_ERROR,
                        "the plotting scripts are missing; they belong at %s, relative to this program",
                        SHOAL_PLOTTER_INSTALLED);
    char *chosen = getenv("SHOAL_PYTHON");
    char **words = calloc((size_t)argc + 3, sizeof *words);
    if (!words)
        return complain(EXIT_ERROR, "out of memory");
    words[0] = chosen && *chosen ? chosen : "python3";
    words[1] = "-B"; /* leaves no bytecode in the installation */
    words[2] = folder;
    memcpy(&words[3], &argv[1], (size_t)(argc - 1) * sizeof *words);
    execvp(words[0], words);
    const int status = complain(EXIT_ERROR,
                                "cannot start %s: %s; install Python with matplotlib and h5py (apt install "
                                "python3-matplotlib python3-h5py), or name one in SHOAL_PYTHON",
                                words[0], strerror(errno));
    free(words);
    return status;
}
