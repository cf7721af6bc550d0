/* Shares a Lorenz sweep among all MPI ranks, and writes sweep.h5. Run it again to resume after a kill. */
#include <shoal/mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int threading = 0, rank = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    shoal_model *model = NULL;
    shoal_solver *solver = NULL;
    if (shoal_model_load("lorenz", NULL, &model) || shoal_solver_create(model, &solver) ||
        shoal_solver_set_sweep(solver, "rho", 0, 28, 10000, SHOAL_LINEAR) ||
        shoal_solver_set_time(solver, 0, 1) ||
        shoal_mpi_write(solver, "sweep.h5", SHOAL_RESUME, MPI_COMM_WORLD)) {
        (void)fprintf(stderr, "%s\n", shoal_error_message());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    if (rank == 0)
        printf("%lld succeeded\n", (long long)shoal_solver_report(solver)->statuses[SHOAL_SUCCESS]);

    shoal_solver_free(solver);
    shoal_model_free(model);
    MPI_Finalize();
    return 0;
}
