/* Usage: driver decay.c OUT.h5. Writes an archive and checks a value in it. This is both C99 and C++. */
#include <shoal/shoal.h>
#include <stdio.h>

/* The library has an internal function of this name. */
int error_set(const char *message);
int error_set(const char *message) { return fprintf(stderr, "driver: %s\n", message) != 0; }

int main(int argc, char **argv)
{
    shoal_model *model = NULL;
    shoal_solver *solver = NULL;
    shoal_archive *archive = NULL;
    double x = 0;
    if (argc != 3)
        return error_set("give a model and an archive");
    if (shoal_model_load(argv[1], NULL, &model) || shoal_solver_create(model, &solver) ||
        shoal_solver_set_sweep(solver, "rate", 0, 1, 5, SHOAL_LINEAR) ||
        shoal_solver_set_time(solver, 0, 1) || shoal_solver_write(solver, argv[2], SHOAL_CREATE) ||
        shoal_archive_open(argv[2], &archive) || shoal_archive_read(archive, "/state_end", 4, 1, &x))
        return error_set(shoal_error_message());
    shoal_archive_close(archive);
    shoal_solver_free(solver);
    shoal_model_free(model);
    printf("x(1) = %.5f\n", x);
    return x > 0.36787 && x < 0.36789 ? 0 : error_set("that is not 1 / e");
}
