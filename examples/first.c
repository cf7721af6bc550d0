/* first.c */
#include <shoal/shoal.h>
#include <stdio.h>

int main(void)
{
    shoal_model *model = NULL;
    shoal_solver *solver = NULL;
    int failed = shoal_model_load("models/duffing.c", NULL, &model) || shoal_solver_create(model, &solver) ||
                 shoal_solver_set_sweep(solver, "frequency", 0.5, 2, 1000, SHOAL_LINEAR) ||
                 shoal_solver_set_time(solver, 0, 50) || shoal_solver_set_save_count(solver, 201) ||
                 shoal_solver_write(solver, "first.h5", SHOAL_OVERWRITE);
    puts(failed ? shoal_error_message() : "wrote first.h5");
    shoal_solver_free(solver);
    shoal_model_free(model);
    return failed;
}
