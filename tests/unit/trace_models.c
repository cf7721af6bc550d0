/* Every model that comes with Shoal traces, in all its functions. */
#include "tracing.h"

#include <glob.h>

static void check_file(const char *name)
{
    shoal_model *model = NULL;
    assert_ok(shoal_model_load(name, NULL, &model));
    const Trace *trace = NULL;
    assert_ok(whole_trace_of(model, SHOAL_F64, &trace));
    for (int hook = 0; hook < TRACED_HOOKS; hook++)
        if (trace->hooks[hook].obstacle)
            fail_msg("%s", trace->hooks[hook].obstacle);
    shoal_model_free(model);
}

static void check_files(const char *pattern)
{
    glob_t found;
    assert_int_equal(glob(source_path(pattern), 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        check_file(found.gl_pathv[i]);
    globfree(&found);
}

TEST(built_in_models_trace)
{
    assert_non_null(shoal_builtin_get(0));
    for (int64_t i = 0; shoal_builtin_get(i); i++)
        check_file(shoal_builtin_get(i)->name);
}

TEST(example_models_trace)
{
    check_files("examples/models/*.c");
    check_files("examples/porting/predators.c");
}

TEST(the_models_of_the_tests_trace) { check_files("tests/models/*.c"); }
