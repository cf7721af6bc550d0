/* Carries a team's messages over MPI. */
#include <shoal/mpi.h>
#include <shoal/team.h>

#include <sched.h>
#include <stdlib.h>
#include <time.h>

enum { TAG = 0, PIECE_BYTES = 1 << 30, EAGER_TESTS = 1000, NAP_NANOSECONDS = 50000 };

/* MPI_Wait spins, which would take a core from the ranks that compute. */
static int wait_politely(MPI_Request *request)
{
    for (int64_t tests = 0;; tests++) {
        int done = 0;
        const int error = MPI_Test(request, &done, MPI_STATUS_IGNORE);
        if (error != MPI_SUCCESS || done)
            return error;
        if (tests > EAGER_TESTS)
            nanosleep(&(struct timespec){.tv_nsec = NAP_NANOSECONDS}, NULL);
    }
}

/* Receives into `into`, or else sends `from`. MPI counts in ints, so long messages go in pieces. */
static int transfer(MPI_Comm communicator, int peer, char *into, const char *from, size_t count)
{
    int error = MPI_SUCCESS;
    for (size_t done = 0; done < count && error == MPI_SUCCESS; done += PIECE_BYTES) {
        const int piece = count - done < PIECE_BYTES ? (int)(count - done) : PIECE_BYTES;
        MPI_Request request = MPI_REQUEST_NULL;
        error = into ? MPI_Irecv(into + done, piece, MPI_BYTE, peer, TAG, communicator, &request)
                     : MPI_Isend(from + done, piece, MPI_BYTE, peer, TAG, communicator, &request);
        if (error == MPI_SUCCESS)
            error = wait_politely(&request);
    }
    return error != MPI_SUCCESS;
}

static int send_bytes(void *communicator, int to, const void *bytes, size_t count)
{
    return transfer(*(MPI_Comm *)communicator, to, NULL, bytes, count);
}

static int receive_bytes(void *communicator, int from, void *bytes, size_t count)
{
    return transfer(*(MPI_Comm *)communicator, from, bytes, NULL, count);
}

static int poll_ranks(void *communicator, int *from)
{
    int arrived = 0;
    MPI_Status status;
    const int error = MPI_Iprobe(MPI_ANY_SOURCE, TAG, *(MPI_Comm *)communicator, &arrived, &status);
    *from = error == MPI_SUCCESS && arrived ? status.MPI_SOURCE : -1;
    return error != MPI_SUCCESS;
}

/* Each core is divided among the ranks that may run on it, however the launcher has bound them. */
static int share_of_cores(MPI_Comm machine)
{
    cpu_set_t allowed;
    int own[CPU_SETSIZE] = {0}, users[CPU_SETSIZE] = {0};
    const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    for (int core = 0; known && core < CPU_SETSIZE; core++)
        own[core] = CPU_ISSET(core, &allowed) != 0;
    if (MPI_Allreduce(own, users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine) != MPI_SUCCESS || !known)
        return 0;
    double share = 0;
    for (int core = 0; core < CPU_SETSIZE; core++)
        share += own[core] ? 1.0 / users[core] : 0;
    return share < 1 ? 1 : (int)(share + 0.5);
}

/* Ranks outside the communicator may share the machine, and only the launcher can tell. */
static int rank_on_machine(MPI_Comm communicator, MPI_Comm machine)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                            "MV2_COMM_WORLD_LOCAL_RANK", "PALS_LOCAL_RANKID",
                                            "SLURM_LOCALID"};
    int size = 0, world_size = 0, rank = 0;
    MPI_Comm_size(communicator, &size);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    for (size_t i = 0; size < world_size && i < sizeof variables / sizeof *variables; i++) {
        const char *value = getenv(variables[i]);
        if (value && *value >= '0' && *value <= '9')
            return (int)strtol(value, NULL, 10);
    }
    MPI_Comm_rank(machine, &rank);
    return rank;
}

static bool form_team(MPI_Comm communicator, MPI_Comm *own, shoal_team *team)
{
    int started = 0;
    MPI_Comm machine = MPI_COMM_NULL;
    if (MPI_Initialized(&started) != MPI_SUCCESS || !started || communicator == MPI_COMM_NULL ||
        MPI_Comm_dup(communicator, own) != MPI_SUCCESS ||
        MPI_Comm_split_type(*own, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine) != MPI_SUCCESS)
        return false;
    *team = (shoal_team){.threads = share_of_cores(machine),
                         .context = own,
                         .send = send_bytes,
                         .receive = receive_bytes,
                         .poll = poll_ranks};
    MPI_Comm_rank(*own, &team->rank);
    MPI_Comm_size(*own, &team->size);
    team->local_rank = rank_on_machine(*own, machine);
    MPI_Comm_free(&machine);
    return true;
}

shoal_code shoal_mpi_write(shoal_solver *solver, const char *path, shoal_write_mode mode,
                           MPI_Comm communicator)
{
    MPI_Comm own = MPI_COMM_NULL;
    shoal_team team;
    const shoal_code code =
        shoal_solver_write_team(solver, path, mode, form_team(communicator, &own, &team) ? &team : NULL);
    if (own != MPI_COMM_NULL)
        MPI_Comm_free(&own);
    return code;
}
