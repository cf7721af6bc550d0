#include "support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SKIPPED = 77 }; /* the exit status, to CTest */

const char *test_backend = "cpu";
bool test_opaque;

static char scratch_folder[256];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_scratch(void) { (void)nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

void test_start(int argc, char **argv)
{
    int next = 1, gpus = 0;
    if (next < argc && (!strcmp(argv[next], "cpu") || !strcmp(argv[next], "gpu")))
        test_backend = argv[next++];
    test_opaque = next < argc && !strcmp(argv[next], "opaque");
    next += test_opaque;
    if (next < argc)
        cmocka_set_test_filter(argv[next]);
    if (!strcmp(test_backend, "gpu") && shoal_gpu_count(&gpus) != SHOAL_OK) {
        printf("skipped: %s\n", shoal_error_message());
        exit(SKIPPED);
    }
}

static struct CMUnitTest tests[256];
static int lines[COUNT(tests)];
static size_t test_count;

void test_add(struct CMUnitTest test, int line)
{
    size_t at = test_count++;
    if (at == COUNT(tests))
        abort();
    for (; at > 0 && lines[at - 1] > line; at--) {
        tests[at] = tests[at - 1];
        lines[at] = lines[at - 1];
    }
    tests[at] = test;
    lines[at] = line;
}

static int finished;

/* A test that is skipped, or fails, does not come back here. */
static void run_and_count(void **state)
{
    const struct CMUnitTest *test = *state;
    void *own_state = test->initial_state;
    test->test_func(&own_state);
    finished++;
}

/* cmocka reports success when every test was skipped. */
int test_run(CMFixtureFunction setup, CMFixtureFunction teardown)
{
    static struct CMUnitTest counted[COUNT(tests)];
    for (size_t i = 0; i < test_count; i++)
        counted[i] = (struct CMUnitTest){tests[i].name, run_and_count, .initial_state = &tests[i]};
    const int failures = _cmocka_run_group_tests("tests", counted, test_count, setup, teardown);
    return failures == 0 && finished == 0 ? SKIPPED : failures != 0;
}

__attribute__((weak)) int main(int argc, char **argv)
{
    test_start(argc, argv);
    return test_run(NULL, NULL);
}

/* Paths are kept in a list, so that they stay reachable. */
static const char *join(const char *folder, const char *name)
{
    static struct Path {
        struct Path *next;
        char text[];
    } * paths;
    const size_t size = strlen(folder) + strlen(name) + 2;
    struct Path *path = malloc(sizeof *path + size);
    if (!path)
        abort();
    (void)snprintf(path->text, size, "%s/%s", folder, name);
    path->next = paths;
    paths = path;
    return path->text;
}

const char *source_path(const char *relative)
{
    char here[4096] = "";
    const char *root = getenv("SHOAL_SOURCE_DIR");
    return join(root ? root : getcwd(here, sizeof here), relative);
}

const char *scratch_path(const char *name)
{
    if (!scratch_folder[0]) {
        const char *temporary = getenv("TMPDIR");
        (void)snprintf(scratch_folder, sizeof scratch_folder, "%s/shoal-test-XXXXXX",
                       temporary ? temporary : "/tmp");
        assert_non_null(mkdtemp(scratch_folder));
        assert_int_equal(atexit(remove_scratch), 0);
    }
    return join(scratch_folder, name);
}

const char *scratch_file(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
    return path;
}

void check_ok(shoal_code code, const char *file, int line)
{
    if (code != SHOAL_OK) {
        print_error("error %d: %s\n", code, shoal_error_message());
        _fail(file, line);
    }
}

void check_fails(shoal_code code, shoal_code expected, const char *words, const char *file, int line)
{
    if (code != expected || !strstr(shoal_error_message(), words)) {
        print_error("expected error %d with \"%s\"; got %d: %s\n", expected, words, code,
                    code ? shoal_error_message() : "success");
        _fail(file, line);
    }
}

void check_near(double value, double expected, double tolerance, const char *file, int line)
{
    if (!(fabs(value - expected) <= tolerance)) {
        print_error("%.17g is %.3g from %.17g; allowed %.3g\n", value, fabs(value - expected), expected,
                    tolerance);
        _fail(file, line);
    }
}

/* SplitMix64 (Steele, Lea and Flood, OOPSLA 2014). */
double test_uniform(uint64_t *seed)
{
    uint64_t z = *seed += 0x9e3779b97f4a7c15ULL;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9ULL;
    z = (z ^ z >> 27) * 0x94d049bb133111ebULL;
    return (double)((z ^ z >> 31) >> 11) * 0x1p-53;
}
