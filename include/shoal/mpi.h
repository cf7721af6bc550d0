/* One run, and one archive, shared among the ranks of an MPI communicator. Link with -lshoal_mpi -lshoal. */
#ifndef SHOAL_MPI_H
#define SHOAL_MPI_H

#include <mpi.h>
#include <shoal/shoal.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As shoal_solver_write, but every rank calls it, with a solver that has the same model and settings. All get
 * the same code, message and totals.
 *
 * Ranks on one machine take its GPUs in turn, or divide its cores, unless the solver names a device or a
 * number of threads. Only rank 0 touches `path`. Only the calling thread calls MPI, so MPI_THREAD_FUNNELED is
 * enough. The driver's own messages on `communicator` are not disturbed. */
SHOAL_CHECKED shoal_code shoal_mpi_write(shoal_solver *solver, const char *path, shoal_write_mode mode,
                                         MPI_Comm communicator);

#ifdef __cplusplus
}
#endif

#endif
