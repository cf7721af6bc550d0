/* One run, and one archive, shared among processes.
 *
 * shoal/mpi.h is the short way to this. Use this header to carry the messages by other means. */
#ifndef SHOAL_TEAM_H
#define SHOAL_TEAM_H

#include <shoal/shoal.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Messages go between member 0 and each other member, and must arrive in order. A receive asks for exactly
 * the bytes of one send. The functions are called on the thread that called shoal_solver_write_team, and
 * return 0 on success. */
typedef struct shoal_team {
    int rank, size; /* this member, from 0, and how many there are */
    int local_rank; /* among the members on this machine: it picks the GPU, unless the solver names one */
    int threads;    /* this member's share of the cores, unless the solver gives a number; 0 for all */
    void *context;
    int (*send)(void *context, int to, const void *bytes, size_t count);
    int (*receive)(void *context, int from, void *bytes, size_t count);
    /* Without waiting, sets `from` to a member whose message has arrived, or to -1. Only member 0 calls it.
     */
    int (*poll)(void *context, int *from);
} shoal_team;

/* As shoal_solver_write, but every member calls it, with a solver that has the same model and settings.
 *
 * Member 0 hands out batches as members become free, computes some on a thread of its own, and alone touches
 * `path`. Any member's progress callback can cancel the run. All members get the same code, message and
 * totals.
 */
SHOAL_CHECKED shoal_code shoal_solver_write_team(shoal_solver *solver, const char *path,
                                                 shoal_write_mode mode, const shoal_team *team);

#ifdef __cplusplus
}
#endif

#endif
