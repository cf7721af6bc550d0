/* Subcommands that are written in Python. The package lies at a fixed place relative to this program. */
#include "command.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool find_script(char *script, size_t size)
{
    char own[PATH_MAX];
    if (!realpath("/proc/self/exe", own))
        return false;
    *strrchr(own, '/') = '\0';
    const char *const places[] = {SHOAL_PACKAGE_INSTALLED, SHOAL_PACKAGE_BUILT};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        if ((size_t)snprintf(script, size, "%s/%s/_subcommand.py", own, places[i]) < size &&
            access(script, R_OK) == 0)
            return true;
    return false;
}

/* Becomes shoal.PACKAGE.command. `needs` names what it imports, and how to install that. */
static int become_python(char *package, const char *needs, int argc, char **argv)
{
    char script[PATH_MAX];
    if (!find_script(script, sizeof script))
        return complain(EXIT_ERROR,
                        "the Python package is missing; it belongs at %s, relative to this program",
                        SHOAL_PACKAGE_INSTALLED);
    char *chosen = getenv("SHOAL_PYTHON");
    char **words = calloc((size_t)argc + 4, sizeof *words);
    if (!words)
        return complain(EXIT_ERROR, "out of memory");
    words[0] = chosen && *chosen ? chosen : "python3";
    words[1] = "-B"; /* leaves no bytecode in the installation */
    words[2] = script;
    words[3] = package;
    memcpy(&words[4], &argv[1], (size_t)(argc - 1) * sizeof *words);
    execvp(words[0], words);
    const int status =
        complain(EXIT_ERROR, "cannot start %s: %s; install Python with %s, or name one in SHOAL_PYTHON",
                 words[0], strerror(errno), needs);
    free(words);
    return status;
}

int command_plot(int argc, char **argv)
{
    return become_python("plot", "matplotlib and h5py (apt install python3-matplotlib python3-h5py)", argc,
                         argv);
}

int command_import(int argc, char **argv)
{
    return become_python("sbml", "libsbml (pip install python-libsbml)", argc, argv);
}
