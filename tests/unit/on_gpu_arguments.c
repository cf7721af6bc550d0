/* Before CUDA 12.1, a kernel takes at most 4,096 bytes by value. Passing more by pointer changes no bit. */
#include "run/pipeline.h"
#include "support.h"

#define OPTIONS "-D N=80 --time 0:1 --save 3 --sweep F=1:9:1000 --batch 128"

TEST(arguments_by_pointer_give_the_same_bits)
{
    Run expected = run_model("lorenz96", OPTIONS " --backend cpu"), run = run_model("lorenz96", OPTIONS);
    run.solver->pipeline->device->argument_limit = 4096;
    run_again(&run, "--seed 0");
    assert_true(run.solver->pipeline->stepper.kernel.indirect_bytes > 4096);
    assert_same_results(run.results, expected.results);
    run_close(&run);
    run_close(&expected);
}
