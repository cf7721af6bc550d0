/* What the tests share: the back end under test, scratch files, short ways to run, and assertions on doubles.
 */
#ifndef SHOAL_TESTS_SUPPORT_H
#define SHOAL_TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <shoal/shoal.h>

/* Defines a test, and lists it. A program needs a main() of its own only to prepare something. */
#define TEST(name)                                                                                           \
    static void name(void **unused_state);                                                                   \
    __attribute__((constructor)) static void add_##name(void)                                                \
    {                                                                                                        \
        test_add((struct CMUnitTest)cmocka_unit_test(name), __LINE__);                                       \
    }                                                                                                        \
    static void name(__attribute__((unused)) void **unused_state)
#define COUNT(array) ((int64_t)(sizeof(array) / sizeof((array)[0])))

/* "cpu" or "gpu". */
extern const char *test_backend;
/* Whether runs leave their models untraced. */
extern bool test_opaque;

/* Reads `[cpu|gpu] [opaque] [pattern of test names]`. Exits with 77, "skipped", if the GPU is asked for and
 * absent. */
void test_start(int argc, char **argv);

/* Tests run in the order of their lines. test_run gives the exit status, which is 77 if none ran to its end.
 */
void test_add(struct CMUnitTest test, int line);
int test_run(CMFixtureFunction setup, CMFixtureFunction teardown);

/* A path in the source tree, or in a folder that is removed at exit. Both stay valid until then. */
const char *source_path(const char *relative);
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *text);

#define assert_ok(call) check_ok(call, __FILE__, __LINE__)
/* The call fails with this code, and its message contains `words`. */
#define assert_fails(call, code, words) check_fails(call, code, words, __FILE__, __LINE__)
/* Within an absolute tolerance; NaN never passes. */
#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, __FILE__, __LINE__)
void check_ok(shoal_code code, const char *file, int line);
void check_fails(shoal_code code, shoal_code expected, const char *words, const char *file, int line);
void check_near(double value, double expected, double tolerance, const char *file, int line);

typedef struct Run {
    shoal_model *model;
    shoal_solver *solver;
    const shoal_results *results;
} Run;

/* Loads a model and applies options, written as for the command: "--time 0:1 -n 4 -D K=3". The model is a
 * path, a built-in name, or "NAME.c" in tests/models. The back end is the one under test, unless the options
 * name one. */
__attribute__((format(printf, 2, 3))) Run run_open(const char *model, const char *options, ...);
/* The same, and runs into memory. */
__attribute__((format(printf, 2, 3))) Run run_model(const char *model, const char *options, ...);
/* Applies more options. The second then runs again. */
void run_apply(const Run *run, const char *options);
__attribute__((format(printf, 2, 3))) void run_again(Run *run, const char *options, ...);
void run_close(Run *run);

/* The data at an archive path; fails the test if there is none. */
const void *run_array(const Run *run, const char *path);

/* Both have the same arrays, with the same bits. */
void assert_same_results(const shoal_results *a, const shoal_results *b);

/* The options are refused, by a setter or by the run, with a message that contains `words`. */
void assert_refused(const char *model, const char *options, const char *words);

/* A mean is within five standard errors of what theory says. `value` may use the row `i`. */
#define assert_mean(run, value, expected)                                                                    \
    do {                                                                                                     \
        double sum = 0, squares = 0;                                                                         \
        const double n = (double)(run).results->count;                                                       \
        for (int64_t i = 0; i < (run).results->count; i++) {                                                 \
            const double excess = (value) - (expected);                                                      \
            sum += excess;                                                                                   \
            squares += excess * excess;                                                                      \
        }                                                                                                    \
        assert_near(sum / n, 0, 5 * sqrt(squares / n - sum * sum / n / n) / sqrt(n));                        \
    } while (0)

/* A seeded generator for property tests: uniform in [0, 1). */
double test_uniform(uint64_t *seed);

#endif
