#include "command.h"
#include "run.h"

#include <signal.h>
#include <string.h>

static const char *program = "shoal";

int command_run(int argc, char **argv) { return run_with(&(Runner){.program = program}, argc, argv); }

#ifndef SHOAL_HAS_VALIDATION
int command_validate(__attribute__((unused)) int argc, __attribute__((unused)) char **argv)
{
    return complain(EXIT_ERROR,
                    "this shoal was built without SUNDIALS, which validation needs; install it "
                    "(apt install libsundials-dev, or sundials from conda-forge) and build again");
}
#endif

static const struct {
    const char *name, *about;
    int (*perform)(int argc, char **argv);
} COMMANDS[] = {
    {"run", "Integrate an ensemble into an HDF5 archive", command_run},
    {"validate", "Check an archive against SUNDIALS", command_validate},
    {"info", "Describe an archive", command_info},
    {"plot", "Draw an archive", command_plot},
    {"merge", "Join the shards of a run", command_merge},
    {"models", "List the built-in models, or describe one", command_models},
    {"import", "Write a model file from SBML", command_import},
    {"devices", "List the GPUs and the CPU", command_devices},
};
enum { COMMAND_COUNT = sizeof COMMANDS / sizeof *COMMANDS };

static int help(void)
{
    say("Usage: shoal COMMAND [arguments]\n\n"
        "Shoal integrates large ensembles of small ODE and SDE systems on GPUs and CPUs.\n\nCommands:\n");
    for (int i = 0; i < COMMAND_COUNT; i++)
        say("  %-10s%s\n", COMMANDS[i].name, COMMANDS[i].about);
    say("\n'shoal COMMAND --help' lists a command's options; 'shoal --version' gives the version.\n"
        "Exit status: 0 done; 1 error; 2 wrong usage; 3 trajectories failed or validation did not pass.\n\n"
        "Examples:\n"
        "  shoal run lorenz --sweep rho=0:28:1000 --time 0:10 --save 201 -o lorenz.h5\n"
        "  shoal validate lorenz.h5\n"
        "  shoal plot lorenz.h5 -o lorenz.png\n");
    return EXIT_DONE;
}

static int dispatch(int argc, char **argv)
{
    Nearest nearest = {.wanted = argv[0]};
    for (int i = 0; i < COMMAND_COUNT; i++) {
        if (!strcmp(argv[0], COMMANDS[i].name))
            return COMMANDS[i].perform(argc, argv);
        nearest_offer(&nearest, COMMANDS[i].name);
    }
    if (nearest_is_close(&nearest))
        return complain(EXIT_USAGE, "unknown command '%s'; did you mean '%s'?", argv[0], nearest.best);
    return complain(EXIT_USAGE, "unknown command '%s'; see 'shoal --help'", argv[0]);
}

static int perform(int argc, char **argv)
{
    if (argc < 1) {
        (void)help();
        return EXIT_USAGE;
    }
    if (!strcmp(argv[0], "--version") || !strcmp(argv[0], "version")) {
        say("shoal %s\n", shoal_version());
        return EXIT_DONE;
    }
    if (!strcmp(argv[0], "--help") || !strcmp(argv[0], "-h") || !strcmp(argv[0], "help"))
        return argc > 1 ? dispatch(2, (char *[]){argv[1], (char[]){"--help"}, NULL}) : help();
    return dispatch(argc, argv);
}

int main(int argc, char **argv)
{
    (void)signal(SIGXFSZ, SIG_IGN); /* a write past the file-size limit then fails, and is reported */
    if (argc > 0)
        program = argv[0];
    return output_finish(perform(argc - 1, argv + 1));
}
