#include "archives.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const Kind PLAIN = {"plain", "lorenz", "--time 0:1 --sweep rho=0:28:5 --sweep sigma=9,10,11 -n 2 --save 4"};
const Kind EVENTS_AND_STATISTICS = {
    "events", "archived_spring.c",
    "--time 0:4 --sweep k=1:9:4 --sample push=normal:0:0.1 -n 9 --seed 5 --save 3 --record centre:2 "
    "--summary x:max,mean --stats --histogram energy=0:4:5"};
const Kind STATISTICS_ALONE = {"statistics", "gbm",
                               "--time 0:1 --dt 0.125 --sweep mu=0,1 -n 25 --save 3 --keep none --stats "
                               "--histogram x=0:4:8"};
const Kind NETWORK = {
    "network", "yard_sale",
    "--time 0:6 --network ba:12:2 --exchange-every 1 --agent-sample risk=uniform:0.1:0.5 -n 15 "
    "--save 3 --population w:gini --stats"};

Run kind_open(const Kind *kind, const char *more)
{
    return run_open(kind->model, "%s %s", kind->options, more);
}

const char *fresh_path(void)
{
    static int count;
    char name[32];
    (void)snprintf(name, sizeof name, "%d.h5", count++);
    return scratch_path(name);
}

const char *partial_path(const char *path)
{
    char name[256];
    (void)snprintf(name, sizeof name, "%s.partial", strrchr(path, '/') + 1);
    return scratch_path(name);
}

const char *kind_write(const Kind *kind, const char *more)
{
    const char *path = fresh_path();
    Run run = kind_open(kind, more);
    assert_ok(shoal_solver_write(run.solver, path, SHOAL_CREATE));
    run_close(&run);
    return path;
}

void *read_whole(shoal_archive *archive, const char *path, size_t *bytes)
{
    const shoal_array *array = shoal_archive_find(archive, path);
    if (!array) {
        fail_msg("the archive has no %s", path);
        abort();
    }
    size_t size = array->type == SHOAL_UINT8 ? 1 : 8;
    for (int axis = 0; axis < array->rank; axis++)
        size *= (size_t)array->shape[axis];
    void *data = malloc(size + 1);
    assert_ok(shoal_archive_read(archive, path, 0, array->shape[0], data));
    if (bytes)
        *bytes = size;
    return data;
}

static void assert_has_array(shoal_archive *archive, const shoal_array *expected, const void *data)
{
    size_t bytes = 0;
    void *stored = read_whole(archive, expected->path, &bytes);
    const shoal_array *array = shoal_archive_find(archive, expected->path);
    assert_int_equal(array->type, expected->type);
    assert_int_equal(array->rank, expected->rank);
    for (int axis = 0; axis < array->rank; axis++) {
        assert_int_equal(array->shape[axis], expected->shape[axis]);
        assert_string_equal(array->axes[axis], expected->axes[axis]);
    }
    const bool same = bytes == 0 || memcmp(stored, data, bytes) == 0;
    free(stored);
    if (!same)
        fail_msg("%s differs", expected->path);
}

void assert_archive_holds(const char *path, const shoal_results *results)
{
    shoal_archive *archive = NULL;
    assert_ok(shoal_archive_open(path, &archive));
    assert_true(results->array_count > 0);
    for (int64_t i = 0; i < results->array_count; i++)
        assert_has_array(archive, &results->arrays[i], results->arrays[i].data);
    shoal_archive_close(archive);
}

void assert_same_archives(const char *path, const char *other_path)
{
    shoal_archive *archive = NULL, *other = NULL;
    assert_ok(shoal_archive_open(path, &archive));
    assert_ok(shoal_archive_open(other_path, &other));
    int64_t count = 0;
    for (const shoal_array *array = NULL; (array = shoal_archive_get(archive, count)); count++) {
        void *data = read_whole(archive, array->path, NULL);
        assert_has_array(other, array, data);
        free(data);
    }
    assert_null(shoal_archive_get(other, count));
    static const char *const attributes[] = {"complete", "options", "fingerprint", "grid",
                                             "first",    "count",   "shards"};
    for (int i = 0; i < COUNT(attributes); i++)
        assert_string_equal(shoal_archive_attribute(archive, attributes[i]),
                            shoal_archive_attribute(other, attributes[i]));
    shoal_archive_close(archive);
    shoal_archive_close(other);
}

const char *write_run(Run run)
{
    const char *path = fresh_path();
    assert_ok(shoal_solver_write(run.solver, path, SHOAL_CREATE));
    run_close(&run);
    return path;
}
