/* shoal-mpi: `shoal run` on every rank of MPI_COMM_WORLD. Rank 0 speaks for all. */
#include "run.h"

#include <limits.h>
#include <shoal/mpi.h>
#include <stdlib.h>
#include <string.h>

typedef struct World {
    int rank, size;
    bool met;
} World;

/* Every rank comes here once, ready to run or not, so that none waits for one that has given up. Returns the
 * first that is not ready, or INT_MAX. */
static int meet(World *world, bool ready)
{
    int first_unready = ready ? INT_MAX : world->rank;
    MPI_Allreduce(MPI_IN_PLACE, &first_unready, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    world->met = true;
    return first_unready;
}

static shoal_code write_together(shoal_solver *solver, const char *path, shoal_write_mode mode, void *world)
{
    if (meet(world, true) != INT_MAX) {
        MPI_Finalize();
        exit(EXIT_ERROR);
    }
    return shoal_mpi_write(solver, path, mode, MPI_COMM_WORLD);
}

static int run(World *world, int argc, char **argv)
{
    char launcher[32];
    (void)snprintf(launcher, sizeof launcher, "mpirun -n %d", world->size);
    const Runner runner = {launcher, argv[0], world->rank > 0, write_together, world};
    const int status = run_with(&runner, argc - 1, argv + 1);
    if (!world->met && meet(world, false) == world->rank && world->rank > 0)
        (void)fprintf(stderr, "error: rank %d: %s\n", world->rank,
                      shoal_error_message()[0] ? shoal_error_message() : "its command is not that of rank 0");
    return status;
}

static int explain(const World *world, const char *word)
{
    if (world->rank > 0)
        output_mute();
    if (strcmp(word, "--version") == 0)
        say("shoal-mpi %s\n", shoal_version());
    else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        say("Usage: mpirun -n N shoal-mpi run MODEL --time T0:T1 [options] -o OUT.h5\n\n"
            "Shares a run among MPI ranks, and leaves one archive. 'shoal-mpi run --help' lists the "
            "options.\n");
    else
        return complain(EXIT_USAGE, "shoal-mpi has one command, 'run'; see 'shoal-mpi --help'");
    return EXIT_DONE;
}

int main(int argc, char **argv)
{
    int provided = 0;
    World world = {0};
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &world.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world.size);
    const char *word = argc > 1 ? argv[1] : "";
    const int status =
        output_finish(strcmp(word, "run") == 0 ? run(&world, argc, argv) : explain(&world, word));
    MPI_Finalize();
    return status;
}
