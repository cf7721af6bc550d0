/* A run is killed, or its disk fails, at each of its writes in turn. Resuming must then give the same bits.
 *
 * This program's own pwrite and the like take the place of the C library's, for Shoal and for HDF5. */
#include "archives.h"
#include "io/archive/writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_FINISHED = 10, CHILD_KILLED, CHILD_SAW_FULL_DISK, CHILD_WENT_WRONG };

static atomic_long calls_left = LONG_MAX;
static bool killing, cannot_reserve;

/* Once the disk is full, it stays so. */
static bool strikes(void)
{
    if (--calls_left >= 0)
        return false;
    if (killing)
        _exit(CHILD_KILLED);
    errno = ENOSPC;
    return true;
}

/* Which of a function's two names gets called depends on _FILE_OFFSET_BITS. */
#define REPLACES(name) __asm__(name) __attribute__((visibility("default")))
ssize_t faulty_write(int file, const void *bytes, size_t count, off_t offset) REPLACES("pwrite");
ssize_t faulty_write64(int file, const void *bytes, size_t count, off_t offset) REPLACES("pwrite64");
int faulty_allocate(int file, int mode, off_t offset, off_t count) REPLACES("fallocate");
int faulty_allocate64(int file, int mode, off_t offset, off_t count) REPLACES("fallocate64");
int faulty_data_sync(int file) REPLACES("fdatasync");
int faulty_sync(int file) REPLACES("fsync");
int faulty_rename(const char *from, const char *to) REPLACES("rename");

ssize_t faulty_write(int file, const void *bytes, size_t count, off_t offset)
{
    if (calls_left == 0) /* the last write is torn */
        (void)syscall(SYS_pwrite64, file, bytes, count / 2, offset);
    return strikes() ? -1 : syscall(SYS_pwrite64, file, bytes, count, offset);
}

ssize_t faulty_write64(int file, const void *bytes, size_t count, off_t offset)
{
    return faulty_write(file, bytes, count, offset);
}

int faulty_allocate(int file, int mode, off_t offset, off_t count)
{
    errno = EOPNOTSUPP;
    return cannot_reserve || mode != 0 || strikes() ? -1 : ftruncate(file, offset + count);
}

int faulty_allocate64(int file, int mode, off_t offset, off_t count)
{
    return faulty_allocate(file, mode, offset, count);
}

/* The test needs no real syncs, and is much quicker without. */
int faulty_data_sync(int file) { return strikes() || file < 0 ? -1 : 0; }
int faulty_sync(int file) { return faulty_data_sync(file); }

int faulty_rename(const char *from, const char *to)
{
    return strstr(from, ".partial") && strikes() ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

static int write_in_child(const Run *run, const char *path, long calls, bool kill)
{
    const pid_t child = fork();
    if (child == 0) {
        killing = kill;
        calls_left = calls;
        const shoal_code code = shoal_solver_write(run->solver, path, SHOAL_RESUME);
        const bool clear = code == SHOAL_ERROR_SYSTEM && strstr(shoal_error_message(), "the disk is full");
        calls_left = LONG_MAX; /* the process must be able to go on, once there is room */
        if (code != SHOAL_OK &&
            (!clear || shoal_solver_write(run->solver, scratch_path("retry.h5"), SHOAL_OVERWRITE))) {
            (void)fprintf(stderr, "after %ld calls: %s\n", calls, shoal_error_message());
            _exit(CHILD_WENT_WRONG);
        }
        _exit(code == SHOAL_OK ? CHILD_FINISHED : CHILD_SAW_FULL_DISK);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static void assert_survives_every_fault(const Kind *kind, bool kill, bool compress)
{
    const char *expected = kind_write(kind, "--shard 1/2"), *path = fresh_path(),
               *partial = partial_path(path);
    Run run = kind_open(kind, "--shard 1/2 --threads 1 --batch 7");
    assert_ok(shoal_solver_set_compress(run.solver, compress));
    assert_ok(shoal_solver_write(run.solver, path, SHOAL_CREATE));
    int partials = 0;
    /* Until there is a partial file, all faults are alike, and a sample will do. */
    for (long calls = 0;; calls += partials > 0 ? 1 : 4) {
        assert_int_equal(unlink(path), 0);
        const int outcome = write_in_child(&run, path, calls, kill);
        if (outcome == CHILD_FINISHED)
            break;
        assert_int_equal(outcome, kill ? CHILD_KILLED : CHILD_SAW_FULL_DISK);
        if (access(path, F_OK) == 0)
            assert_same_archives(path, expected);
        partials += access(partial, F_OK) == 0;
        assert_ok(shoal_solver_write(run.solver, path, SHOAL_RESUME));
        assert_same_archives(path, expected);
        assert_int_not_equal(access(partial, F_OK), 0);
    }
    assert_true(partials > 10);
    run_close(&run);
}

TEST(a_kill_at_any_write_loses_nothing) { assert_survives_every_fault(&EVENTS_AND_STATISTICS, true, false); }

TEST(a_kill_while_compressing_loses_nothing) { assert_survives_every_fault(&PLAIN, true, true); }

TEST(a_disk_that_fills_at_any_write_gives_a_clear_error)
{
    assert_survives_every_fault(&STATISTICS_ALONE, false, false);
}

/* The C library would stand in by writing to each block, which takes as long as the run's own writing. */
TEST(a_file_system_that_cannot_reserve_space_gives_a_notice_and_a_sparse_file)
{
    Run run = run_open("lorenz", "--time 0:1 -n 100000 --save 100");
    const char *path = fresh_path();
    Writer writer;
    struct stat about;
    cannot_reserve = true;
    assert_ok(writer_claim(&writer, run.solver, path, SHOAL_CREATE));
    assert_ok(writer_begin(&writer, "CPU"));
    assert_int_equal(stat(partial_path(path), &about), 0);
    assert_true(about.st_size > 240000000 && about.st_blocks * 512 < about.st_size / 100);
    assert_non_null(strstr(shoal_solver_take_notices(run.solver), "cannot reserve space"));
    assert_int_equal(writer_end(&writer, SHOAL_CANCELLED), SHOAL_CANCELLED);
    const char *sparse = kind_write(&PLAIN, "");
    cannot_reserve = false;
    assert_same_archives(sparse, kind_write(&PLAIN, ""));
    run_close(&run);
}

/* ---- Runs that stop at chosen batches ---- */

typedef struct Choice {
    Writer writer;
    const Range *ranges; /* the list ends with an empty one */
} Choice;

static shoal_code choose(void *context, int64_t most, int64_t *first, int64_t *count)
{
    Choice *choice = context;
    *first = choice->ranges->first;
    *count = range_count(*choice->ranges);
    assert_true(*count <= most);
    choice->ranges += *count > 0;
    return SHOAL_OK;
}

/* Leaves the writer open. */
static void write_ranges(Choice *choice, const Run *run, const char *path, shoal_write_mode mode,
                         const Range *ranges)
{
    choice->ranges = ranges;
    assert_ok(writer_claim(&choice->writer, run->solver, path, mode));
    assert_ok(run_prepare(run->solver));
    assert_ok(writer_begin(&choice->writer, run->solver->report.device.name));
    assert_ok(
        run_batches(run->solver, &(Sink){.context = choice, .next = choose, .deliver = writer_deliver}));
}

static void write_part(const Run *run, const char *path, shoal_write_mode mode, const Range *ranges)
{
    Choice choice;
    write_ranges(&choice, run, path, mode, ranges);
    assert_int_equal(writer_end(&choice.writer, SHOAL_CANCELLED), SHOAL_CANCELLED);
}

static const Range SOME[] = {{12, 20}, {0, 5}, {5, 10}, {0, 0}};

TEST(batches_in_any_order_resume_to_the_same_bits)
{
    const Kind *const kinds[] = {&EVENTS_AND_STATISTICS, &STATISTICS_ALONE, &NETWORK};
    uint64_t seed = 1;
    for (int i = 0; i < COUNT(kinds); i++) {
        const char *expected = kind_write(kinds[i], ""), *path = fresh_path();
        Run run = kind_open(kinds[i], "");
        const shoal_plan *plan = NULL;
        assert_ok(shoal_solver_plan(run.solver, &plan));
        for (int trial = 0; trial < 8; trial++) {
            Range ranges[64] = {0};
            int64_t count = 0, done = 0;
            for (int64_t first = 0, end = 0; first < plan->count - 1; first = end) {
                end =
                    first + 1 + (int64_t)(test_uniform(&seed) * fmin(12, (double)(plan->count - 1 - first)));
                if (test_uniform(&seed) < 0.3)
                    continue;
                const int64_t place = (int64_t)(test_uniform(&seed) * (double)(count + 1));
                ranges[count++] = ranges[place];
                ranges[place] = (Range){first, end};
                done += end - first;
            }
            (void)unlink(path);
            write_part(&run, path, SHOAL_CREATE, ranges);
            assert_ok(shoal_solver_write(run.solver, path, SHOAL_RESUME));
            assert_int_equal(shoal_solver_report(run.solver)->resumed, done);
            assert_int_equal(shoal_solver_report(run.solver)->trajectories, plan->count - done);
            assert_same_archives(path, expected);
        }
        run_close(&run);
    }
}

TEST(what_is_unfinished_reads_as_nothing)
{
    const char *path = fresh_path();
    Run run = kind_open(&EVENTS_AND_STATISTICS, "");
    write_part(&run, path, SHOAL_CREATE, SOME);
    shoal_archive *archive = NULL;
    assert_fails(shoal_archive_open(path, &archive), SHOAL_ERROR_SYSTEM, "its run is unfinished");
    assert_ok(shoal_archive_open(partial_path(path), &archive));
    assert_string_equal(shoal_archive_attribute(archive, "complete"), "no");
    uint8_t status[4];
    double t_end[4], means[4];
    int64_t indices[4], pending = 0;
    assert_ok(shoal_archive_read(archive, "/status", 9, 4, status));
    assert_ok(shoal_archive_read(archive, "/t_end", 9, 4, t_end));
    assert_ok(shoal_archive_read(archive, "/trajectory", 9, 4, indices));
    assert_ok(shoal_archive_read(archive, "/stats/t_end_mean", 0, 4, means));
    assert_ok(shoal_archive_read(archive, "/provenance/tally", 0, 1, &pending));
    assert_memory_equal(status, ((uint8_t[]){1, 0, 0, 1}), sizeof status);
    assert_memory_equal(indices, ((int64_t[]){9, 10, 11, 12}), sizeof indices);
    assert_true(t_end[0] == 4 && isnan(t_end[1]) && isnan(t_end[2]) && t_end[3] == 4);
    assert_true(means[0] == 4 && isnan(means[1]) && isnan(means[2]) && isnan(means[3]));
    assert_int_equal(pending, 18);
    shoal_archive_close(archive);
    const char *partial = partial_path(path);
    assert_fails(shoal_archive_merge(&partial, 1, fresh_path(), 0), SHOAL_ERROR_INPUT, "unfinished");
    assert_fails(shoal_solver_set_continue(run.solver, partial), SHOAL_ERROR_INPUT, "unfinished");
    run_close(&run);
}

static void assert_resume_refused(const char *path, const char *change, const char *words)
{
    Run run = kind_open(&EVENTS_AND_STATISTICS, change);
    assert_fails(shoal_solver_write(run.solver, path, SHOAL_RESUME), SHOAL_ERROR_INPUT, words);
    run_close(&run);
}

TEST(resuming_names_what_has_changed)
{
    const char *path = fresh_path();
    Run run = kind_open(&EVENTS_AND_STATISTICS, "");
    write_part(&run, path, SHOAL_CREATE, SOME);
    assert_fails(shoal_solver_write(run.solver, path, SHOAL_CREATE), SHOAL_ERROR_SYSTEM,
                 "holds an unfinished run");
    run_close(&run);
    assert_resume_refused(path, "--rtol 1e-7", "the archive has 'rtol 1e-06', and this run has 'rtol 1e-07'");
    assert_resume_refused(path, "--sweep k=1:8:4", "this run has 'sweep k=1:8:4'");
    assert_resume_refused(path, "--set v=1", "this run has 'set v=1', and the archive has not");
    assert_resume_refused(path, "-D DRAG=1", "macro DRAG=1");
    assert_resume_refused(path, "--shard 0/2", "this run is shard 0/2");
    run = kind_open(&EVENTS_AND_STATISTICS, "--threads 1 --batch 5 --method rkf45");
    assert_ok(shoal_solver_write(run.solver, path, SHOAL_RESUME));
    assert_ok(shoal_solver_write(run.solver, path, SHOAL_RESUME));
    assert_int_equal(shoal_solver_report(run.solver)->trajectories, 0);
    assert_int_equal(shoal_solver_report(run.solver)->statuses[SHOAL_SUCCESS], 36);
    run_close(&run);
    assert_resume_refused(path, "--seed 6", "seed 6");
}

TEST(a_second_writer_is_refused_and_a_reader_is_not)
{
    const char *path = fresh_path();
    Run run = kind_open(&PLAIN, ""), second = kind_open(&PLAIN, "");
    Choice choice;
    write_ranges(&choice, &run, path, SHOAL_CREATE, SOME);
    for (unsigned mode = SHOAL_CREATE; mode <= SHOAL_RESUME; mode++)
        assert_fails(shoal_solver_write(second.solver, path, mode), SHOAL_ERROR_SYSTEM,
                     "another run is writing");
    shoal_archive *archive = NULL;
    assert_ok(shoal_archive_open(partial_path(path), &archive));
    shoal_archive_close(archive);
    assert_int_equal(writer_end(&choice.writer, SHOAL_CANCELLED), SHOAL_CANCELLED);
    assert_ok(shoal_solver_write(second.solver, path, SHOAL_OVERWRITE));
    assert_non_null(strstr(shoal_solver_take_notices(second.solver), "discarded the unfinished run"));
    run_close(&run);
    run_close(&second);
}

TEST(overwriting_keeps_the_old_archive_until_the_new_one_is_whole)
{
    const char *path = kind_write(&NETWORK, "");
    Run run = kind_open(&PLAIN, "");
    write_part(&run, path, SHOAL_OVERWRITE, SOME);
    assert_same_archives(path, kind_write(&NETWORK, ""));
    assert_ok(shoal_solver_write(run.solver, path, SHOAL_RESUME));
    assert_same_archives(path, kind_write(&PLAIN, ""));

    path = scratch_path("newcomer.h5");
    write_part(&run, path, SHOAL_CREATE, SOME);
    scratch_file("newcomer.h5", "notes");
    assert_fails(shoal_solver_write(run.solver, path, SHOAL_RESUME), SHOAL_ERROR_SYSTEM,
                 "has taken the name");
    run_close(&run);
}
