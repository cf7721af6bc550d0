/* Schedules and observations in archives: restoring, merging, resuming and continuing. */
#include "archives.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MODEL "dosed.c"

static const char OWN[] = "id,time,target,add,set,duration,every,count,name,value,sigma\n"
                          "ann,4,,,,,,,conc,1,2\nann,4,gut,dose,,,,,,,\nbob,lag,central,10,,1.5,period,3,,,\n"
                          "ann,0,gut,50,,,2,,,,\ncy,3,k,,0.5,2,,,,,\nbob,6,,,,,,,central,,\n"
                          "ann,1,,,,,,,gut,3,\ncy,0,central,,7,,,,,,\n";
static const char NONMEM[] = "ID TIME AMT CMT DV WEIGHT\n9 0 100 1 . 60\n9 4 . 2 3 60\n9 4 100 1 . 65\n"
                             "2 1 50 2 . 80\n2 8 . 2 4 80\n4 4 1 1 . 90\n";
static const char *const FILES[] = {OWN, NONMEM, "time,target,add,name\n4,gut,1,\n5,,,gut\n"};

static Kind kind_of(int file, char options[512])
{
    const char *path = scratch_file("rows.txt", FILES[file]);
    (void)snprintf(
        options, 512,
        "--schedule %s --observe %s --time 0:8 --sweep lag=0,1 --sample period=uniform:1:2 -n 5 --save 3 "
        "--stats",
        path, path);
    return (Kind){"rows", MODEL, options};
}

/* The restored solver gives the same arrays, and takes the archive for its own run. */
static void assert_restores(const char *path)
{
    shoal_archive *archive = NULL;
    Run run = run_open(MODEL, "--time 0:1");
    assert_ok(shoal_archive_open(path, &archive));
    assert_ok(shoal_archive_restore(archive, run.solver));
    shoal_archive_close(archive);
    assert_ok(shoal_solver_write(run.solver, path, SHOAL_RESUME));
    assert_same_archives(write_run(run), path);
}

TEST(whole_and_merged_archives_hold_the_results_and_restore_the_run)
{
    for (int file = 0; file < COUNT(FILES); file++) {
        char options[512];
        const Kind kind = kind_of(file, options);
        const char *whole = kind_write(&kind, ""), *merged = fresh_path();
        const char *shards[] = {kind_write(&kind, "--shard 0/3"), kind_write(&kind, "--shard 1/3 --batch 2"),
                                kind_write(&kind, "--shard 2/3")};
        Run run = run_model(MODEL, "%s", options);
        assert_archive_holds(whole, run.results);
        run_close(&run);
        assert_ok(shoal_archive_merge(shards, 3, merged, SHOAL_MERGE_COMPRESS));
        assert_same_archives(merged, whole);
        assert_restores(merged);
        assert_restores(shards[1]);
    }
}

TEST(the_ids_are_numbers_if_they_can_be)
{
    char options[512];
    shoal_archive *archive = NULL;
    int64_t ids[3];
    Kind kind = kind_of(0, options);
    assert_ok(shoal_archive_open(kind_write(&kind, ""), &archive));
    assert_string_equal(shoal_archive_label(archive, "/id", 1), "bob");
    shoal_archive_close(archive);
    kind = kind_of(1, options);
    assert_ok(shoal_archive_open(kind_write(&kind, ""), &archive));
    assert_ok(shoal_archive_read(archive, "/id", 0, 3, ids));
    assert_memory_equal(ids, ((int64_t[]){9, 2, 4}), sizeof ids);
    shoal_archive_close(archive);
}

TEST(resuming_refuses_other_rows)
{
    char options[512];
    const Kind kind = kind_of(2, options);
    const char *path = kind_write(&kind, "");
    const char *const changes[][3] = {{"schedule", "time,target,add\n4,gut,2\n", "schedule differs"},
                                      {"observe", "time,name\n5,central\n", "observations differs"}};
    for (int i = 0; i < COUNT(changes); i++) {
        Run run = kind_open(&kind, "");
        assert_ok(shoal_solver_set_option(run.solver, changes[i][0], scratch_file("changed", changes[i][1])));
        assert_fails(shoal_solver_write(run.solver, path, SHOAL_RESUME), SHOAL_ERROR_INPUT, changes[i][2]);
        run_close(&run);
    }
}

TEST(a_continued_run_repeats_no_dose_and_loses_none)
{
    for (int file = 0; file < COUNT(FILES); file++) {
        char options[512];
        const Kind kind = kind_of(file, options);
        Run whole = run_model(MODEL, "%s --rtol 1e-11", options);
        const char *first = kind_write(&kind, "--rtol 1e-11 --time 0:4"), *rows = scratch_path("rows.txt");
        Run second = run_model(MODEL, "--continue %s --schedule %s --observe %s --time 4:8 --rtol 1e-11",
                               first, rows, rows);
        assert_int_equal(second.results->count, whole.results->count);
        for (int64_t i = 0; i < 3 * whole.results->count; i++)
            assert_near(second.results->state_end[i], whole.results->state_end[i], 1e-7);
        assert_restores(write_run(second));
        run_close(&whole);
    }
}

TEST(a_continued_run_keeps_ids_and_covariates_and_takes_doses_that_were_not_given)
{
    char options[512];
    const Kind kind = kind_of(1, options);
    Run washout = run_model(MODEL, "--continue %s --time 8:9", kind_write(&kind, ""));
    assert_non_null(strstr(shoal_solver_take_notices(washout.solver), "was run with --schedule"));
    assert_int_equal(washout.results->count, 30);
    assert_near(washout.results->inputs[29 * 3], 90, 0);
    const double before = washout.results->state_end[29 * 3];
    Run dosed = run_model(MODEL, "--continue %s --time 9:9 --schedule %s", write_run(washout),
                          scratch_file("late.csv", "id,time,target,add\n4,9,gut,5\n"));
    assert_near(dosed.results->state_end[29 * 3], before + 5, 0);
    run_apply(&dosed, "--time 9:10");
    assert_ok(shoal_solver_set_ids(dosed.solver, (const char *[]){"4", "2", "9"}, 3));
    assert_fails(shoal_solver_run(dosed.solver, &dosed.results), SHOAL_ERROR_USAGE, "keeps its ids");
    run_close(&dosed);
}
