/* Text tables as people save them: each gives the clean file's values, or an error that names the cause. */
#include "loading.h"

#include "io/read/bytes.h"
#include "options/text.h"

#include <iconv.h>
#include <locale.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static bool has_clean_values(void)
{
    return solver->settings.assignment_count == 2 && HAS("rho", 28.5, 0.001) && HAS("sigma", -10, 1234);
}

static const Sample variants[] = {
    {"rho,sigma\n28.5,-10\n0.001,1234\n", "read 2 rows of rho, sigma\n"},
    {"\ufeffrho,sigma\r\n28.5,-10\r\n0.001,1234", NULL},
    {"rho,sigma\r28.5,-10\r0.001,1234\r\x1a", NULL},
    {"sigma\trho\n-10\t28.5\n1234\t.001\n", NULL},
    {"  rho   sigma \n 28.5 \t -10\n1.0D-3   +1.234d+03 \n", NULL},
    {"rho\t\tsigma\n28.5\t-10\n1e-3\t\t\t1234.\n", NULL},
    {"rho | sigma\n28.5 | \u221210\n0.001 |\u00a01234\n", NULL},
    {"\"rho\", \"sigma\"\n\"28.5\", \"-10\"\n\" 0.001 \",\"1234\"\n", NULL},
    {"rho;sigma\n28,5;-10\n1,0E-3;1234\n", "commas are decimal marks"},
    {"rho sigma\n28,5 -10\n0,001 1234\n", NULL},
    {"rho,sigma\n\"28,5\",-10\n\"0,001\",1234\n", NULL},
    {"sep=;\nrho;sigma\n28.5;-10\n0.001;1234\n", NULL},
    {"rho,sigma,,\n\n28.5,-10,,\n , ,,\n0.001,1234\n,,,\n\n", NULL},
    {"# rho is swept\nrho,sigma\n28.5,-10 # first, best\n#7,7\n0.001,1234\n", "comments among the rows: 1"},
    {"# made today\n# rho sigma\n2.85e+01 -1e+01\n1e-03 1.234e+03\n", NULL},
    {"% rho,sigma\n% rho is in the first column\n28.5,-10\n0.001,1234\n", NULL},
    {"Sweep of rho and sigma and x,\n,\nrho,sigma\n28.5,-10\n0.001,1234\n", "begins at line 3"},
    {"x,3\nDate,2021\n\nid,rho,sigma\na,28.5,-10\nb,0.001,1234\n", "begins at line 4"},
    {"```csv\nrho,sigma\n28.5,-10\n0.001,1234\n```\n", NULL},
    {"RHO ,Sigma\n28.5,-10\n0.001,1234\n", "'RHO' is rho"},
    {"rho (kg/m3),sigma [1/s]\n28.5,-10\n0.001,1234\n", "'sigma [1/s]' is sigma"},
    {"rho,sigma\n[kg/m3],(-)\n28.5,-10\n0.001,1234\n", "line 2 holds units"},
    {",rho,sigma\n0,28.5,-10\n1,0.001,1234\n", "ignored column 1, which has no name"},
    {"#,rho,sigma\n1,28.5,-10\n2,0.001,1234\n", NULL},
    {"\"rho\" \"sigma\"\n\"1\" 28.5 -10\n\"2\" 0.001 1234\n", NULL},
    {"note\tid\trho\tsigma\n\t#1\t28.5\t-10\n\t# remark\n\t#2\t0.001\t1234\n", NULL},
    {"rho sigma\n1 28.5 -10\n2 0.001 1234\n", "begins with its name, as R writes it"},
    {"rho,sigma\nfirst,28.5,-10\nsecond,0.001,1234\n", "as R writes it"},
    {"# rho sigma\n2.85e+01,-1e+01\n1e-03,1.234e+03\n", NULL},
    {"# rho,sigma\n28.5 -10\n0.001 1234\n", NULL},
    {"rho sigma\n28.5, -10\n0.001, 1234\n", NULL},
    {"run,rho,sigma\n\"#1\",28.5,-10\n# old,7,7\ncontrol,0.001,1234\n", NULL},
    {"run,rho,sigma\n1,28.5,-10\n#2,7,7\n3,0.001,1234\n", "comments among the rows: 1"},
    {"rho,sigma,\u03b8,note\n28.5,-10,1,caf\xe9\n0.001,1234,2,\n", "ignored column '\u03b8'"},
    {"id,rho,note,sigma\nrun #1,28.5,\"a, \"\"b\"\"\nc\",-10\nr2,0.001,5\" disc,1234\n",
     "column 'note' (the nearest name is"},
    {"rho,sigma,T\xb0,rho2,Rho,w\n28.5,-10,\xe9,1,1,1\n0.001,1234,,2,2,2\n", "ignored column 'T\u00b0'"},
};

TEST(variants_give_the_clean_values)
{
    for (int i = 0; i < COUNT(variants); i++) {
        renew_solver();
        assert_outcome(variants[i], load_table(solver, text_file(variants[i].text)), SHOAL_OK);
        if (!has_clean_values())
            fail_msg("misread:\n%s", variants[i].text);
    }
}

TEST(wide_encodings)
{
    const char *const encodings[] = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};
    for (int i = 0; i < 6; i++) {
        char text[] = "\ufeffrho\tsigma\t\U0001F41F\r\n28.5\t-10\ta\r\n0.001\t1234\tb\r\n", wide[400];
        char *from = text + (i < 4 ? 0 : 3), *to = wide;
        size_t left = strlen(from), room = sizeof wide;
        iconv_t converter = iconv_open(encodings[i % 4], "UTF-8");
        assert_int_equal(iconv(converter, &from, &left, &to, &room), 0);
        iconv_close(converter);
        renew_solver();
        assert_outcome((Sample){encodings[i % 4], "'\U0001F41F'"},
                       load_table(solver, file_of(wide, sizeof wide - room)), SHOAL_OK);
        assert_true(has_clean_values());
        assert_fails(load_table(solver, file_of(wide, sizeof wide - room - 1)), SHOAL_ERROR_INPUT,
                     "middle of a UTF");
    }
    const uint16_t halves[] = u"\ufeffrho,sigma,\xdc00z\xd800\n28.5,-10,a\n0.001,1234,\xd800";
    assert_outcome((Sample){"halves of surrogate pairs", "'\ufffdz\ufffd'"},
                   load_table(solver, file_of((const char *)halves, sizeof halves - 2)), SHOAL_OK);
}

/* A driver may have chosen any locale. Few machines have one with a decimal comma, so this makes its own. */
TEST(a_locale_with_decimal_commas_changes_nothing)
{
    const char *source = scratch_file("comma.txt", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\n"
                                                   "grouping 3\nEND LC_NUMERIC\n");
    const char *const words[] = {"localedef", "--quiet", "-c", "-i", source, scratch_path("comma"), NULL};
    pid_t child = 0;
    if (posix_spawnp(&child, words[0], NULL, NULL, (char *const *)words, environ) == 0)
        waitpid(child, NULL, 0);
    setenv("LOCPATH", scratch_path(""), 1);
    if (!setlocale(LC_NUMERIC, "comma"))
        skip();
    assert_string_equal(localeconv()->decimal_point, ",");
    variants_give_the_clean_values(NULL);
    assert_ok(shoal_solver_set_option(solver, "time", "0.25:1.5"));
    Text options = {0};
    options_describe(&solver->settings, &options);
    assert_non_null(strstr(text_get(&options), "time 0.25:1.5\n"));
    text_free(&options);
    assert_non_null(setlocale(LC_NUMERIC, "C"));
}

static const Sample faults[] = {
    {"", "input: the file is empty"},
    {"rho,sigma\n", "no rows"},
    {"1,2\n3,4\n", "no header"},
    {"alpha,sigmoidal\n1,2\n", "no column matches"},
    {"rho,sigam\n1,2\n", "column 2, 'sigam', matches no name; did you mean 'sigma'"},
    {"rh0\n1\n", "did you mean 'rho'"},
    {"rho,\u03c3\n1,2\n", "did you mean 'sigma'"},
    {"rho,t_end\n1,2\n", "did you mean 't1'"},
    {"rho,x0\n1,2\n", "did you mean 'x'"},
    {"rho,q_1\n1,2\n", "did you mean 'q["},
    {"rho,q[2]\n1,2\n", "did you mean 'q["},
    {"rho,gain\n1,2\n", "differ in case"},
    {"rho,x,rho\n1,2,3\n", "columns 1 and 3 both give 'rho'"},
    {"rho,sigma\n1,2\n\n3,n/a\n", "line 4, column 2: sigma needs a number, not 'n/a'"},
    {"rho,sigma\nNaN,NaN\n1,2\n", "line 2, column 1: rho needs a number"},
    {"rho,sigma\n1,2\n#N/A,3\n", "line 3, column 1: rho needs a number, not '#N/A'"},
    {"rho,sigma\n1,2\n#DIV/0!,3\n", "line 3, column 1"},
    {"rho,sigma\n1,\n", "line 2, column 2: sigma needs a number, but the cell is empty"},
    {"rho,sigma\n1,2\n3\n", "line 3, column 2: the row ends after 1 of 2"},
    {"rho sigma id\n1 2 a\n3 b \n", "line 3, column 3"},
    {"rho,sigma\n1,5,2,5\n", "line 2, column 4: the row has 4 values for 2 columns"},
    {"rho,sigma\n1,2\nrho,sigma\n3,4\n", "line 3, column 1"},
    {"rho,id\n1,\"a\nb\"\n2,\"c\n3,d\n", "line 4, column 2: a quotation mark opens"},
    {"rho\n\"1\"2\n", "text follows the closing"},
    {"rho\n1e999\n", "too large"},
    {"rho,t1\n1,inf\n", "too large for t1"},
    {"rho\n1\n0x10\n", "not '0x10'"},
    {"rho\n1\n5%\n", "not '5%'"},
    {"rho\n1\n\x1b[1m\n", "not '?[1m'"},
    {"rho\tsigma\n1,234\t2\n", "line 2, column 1: the mark in '1,234' could be for decimals or thousands"},
    {"rho;sigma\n1.234;2\n", "decimals or thousands"},
    {"rho;sigma\n1,5;2\n1.234;2\n", "mix points and commas"},
    {"rho;sigma\n1.234,5;2\n", "separators of thousands"},
    {"rho,sigma\nkg,-\n1,2\n", "begin it with #"},
    {"x,rho\nm,s\n1,2\n", "lines 1 and 2 could both be the header"},
    {"id,rho\na,1\nb,2\nTotal:,3\n", "line 4, column 1: 'Total:' looks like a row of totals"},
    {"run,rho\n#1,1\n#2,2\ncontrol,3\n", "line 2, column 1: '#1' could be a name, or begin a comment"},
    {"id rho\na 1\n%b 2\n", "'%b' could be a name"},
    {"rho,\u03c3,note\n1,2,caf\xe9\n", "did you mean 'sigma'"},
    {"rho sigma\n3 28 10\n7 14 8\n", "--columns can name them all"},
    {"# rho sigma\n1 28 10\n2 14 8\n", "3 values for 2 columns"},
    {"rho\n1,28\n2,14\n", "could be a decimal mark, or follow the row's number"},
    {" rho\n0 95,375\n1 0,500\n", "line 2"},
    {"rho (kg) sigma\n1 28 10\n2 14 8\n", "or part of the heading before it"},
    {"CDF\x01", "netCDF 3"},
    {"PK\x03\x04", "save it as CSV"},
    {"\x01\x02\x03\x04\x05\x06\x07", "not text"},
};

TEST(faults_are_named_and_change_nothing)
{
    renew_solver();
    assert_outcome(variants[0], load_table(solver, text_file(variants[0].text)), SHOAL_OK);
    for (int i = 0; i < COUNT(faults); i++) {
        assert_outcome(faults[i], load_table(solver, text_file(faults[i].text)), SHOAL_ERROR_INPUT);
        assert_true(has_clean_values());
        assert_string_equal(shoal_solver_take_notices(solver), "");
    }
    assert_fails(load_table(solver, scratch_path("absent.csv")), SHOAL_ERROR_SYSTEM,
                 "absent.csv: cannot read it");
    assert_fails(load_table(solver, source_path("tests")), SHOAL_ERROR_SYSTEM, "cannot read it");
    assert_fails(load_agent_table(solver, text_file("rho,x,t1\n1,2,3\n4,5,6\n")), SHOAL_ERROR_USAGE, "t1");
    assert_true(has_clean_values());
}

static shoal_code load_named(const char *columns, const char *text)
{
    renew_solver();
    return shoal_solver_set_options(solver, (const char *[]){"table", "columns"},
                                    (const char *[]){text_file(text), columns}, 2);
}

TEST(given_names_stand_in_for_a_header_or_over_it)
{
    const struct {
        const char *columns;
        Sample sample;
    } good[] = {{"rho,sigma", {"2.85e+01 -1e+01\n1e-03 1.234e+03\n", "2 rows of rho, sigma\n"}},
                {"sigma,rho", {"rho,sigma\n-10,28.5\n1234,0.001\n", "'rho' is sigma"}},
                {"rho,-,sigma", {"rho,rh0,s\n28.5,x,-10\n0.001,,1234\n", "line 1 is a header"}},
                {"id,-,-,rho,sigma",
                 {"My runs\n\nwho;a;b;c;d\nA;x;y;28,5;-10\nB;x;y;0,001;1234\n", "'who' names"}},
                {"-,rho,sigma", {"a b\n3 28.5 -10\n7 0.001 1234\n", NULL}},
                {"-,rho,sigma", {",0,1\n0,28.5,-10\n1,0.001,1234\n", NULL}},
                {"rho,sigma", {"# a b\n28.5\t-10\n0.001\t1234\n", NULL}},
                {"rho,sigma", {"a,b\n[m],[s]\n28.5,-10\n0.001,1234\n", "holds units"}}},
      bad[] = {{"rho,sigma", {"1,2,3\n4,5,6\n", "no row has as many cells"}},
               {"rho", {"1,5\n4,5\n", "no row has as many cells"}},
               {"rho,sigma", {"1,NA\n3,4\n", "line 1, column 2"}},
               {"rho,sigma", {"NA,NA\n3,4\n", "line 1, column 1"}},
               {"-,rho", {"0;a;0,005\n1;b;2,335\n", "either ',' or ';' could separate"}},
               {"-,rho", {"a,\nb,4\n", "line 1, column 2"}},
               {"rho,sigma", {"a,b\nc,d\n3,4\n", "line 2, column 1"}},
               {"rho,sigma", {"0,1\n28.5,4\n", "a header that numbers the columns"}}};
    for (int i = 0; i < COUNT(good); i++) {
        assert_outcome(good[i].sample, load_named(good[i].columns, good[i].sample.text), SHOAL_OK);
        assert_true(has_clean_values());
    }
    for (int i = 0; i < COUNT(bad); i++)
        assert_outcome(bad[i].sample, load_named(bad[i].columns, bad[i].sample.text), SHOAL_ERROR_INPUT);
    assert_fails(load_named("rh0", "1\n"), SHOAL_ERROR_USAGE, "'rho'");
    assert_fails(load_named("rho,rho", "1,2\n"), SHOAL_ERROR_USAGE, "two columns are named");
    assert_fails(load_named("id,-", "1,2\n"), SHOAL_ERROR_USAGE, "no column is given");
    assert_fails(load_named("rho,,x", "1,2,3\n"), SHOAL_ERROR_USAGE, "missing");
}

TEST(given_names_need_a_table_after_them)
{
    const shoal_plan *plan = NULL;
    renew_solver();
    assert_ok(shoal_solver_set_time(solver, 0, 1));
    assert_ok(shoal_solver_set_column_names(solver, (const char *[]){NULL, "t1", "q[1]"}, 3));
    assert_fails(shoal_solver_plan(solver, &plan), SHOAL_ERROR_USAGE, "no table was read after it");
    assert_ok(load_table(solver, text_file("a 1 5\n")));
    assert_true(HAS("t1", 1) && HAS("q[1]", 5));
    assert_ok(shoal_solver_plan(solver, &plan));
    assert_ok(shoal_solver_set_column_names(solver, NULL, 0));
    assert_ok(load_table(solver, text_file("rho\n4\n")));
    assert_true(HAS("rho", 4));
}

TEST(names_match_exactly_where_case_matters)
{
    renew_solver();
    assert_ok(load_table(solver, text_file("K,k,q[1],t1\n1,2,3,4\n")));
    assert_true(HAS("K", 1) && HAS("k", 2) && HAS("q[1]", 3) && HAS("t1", 4));
}

TEST(one_column_may_have_decimal_commas)
{
    renew_solver();
    assert_ok(load_table(solver, text_file("sep=;\nrho\n1,5\n2,25\n")));
    assert_true(HAS("rho", 1.5, 2.25));
    assert_ok(load_table(solver, text_file("rho\n0,5\n2,25\n")));
    assert_true(HAS("rho", 0.5, 2.25));
}

TEST(random_doubles_come_back_in_every_bit)
{
    enum { ROWS = 5000 };
    static double values[ROWS];
    uint64_t seed = 4;
    Text text = {0};
    text_printf(&text, "rho\n");
    for (int i = 0; i < ROWS; i++) {
        values[i] = ldexp(test_uniform(&seed) - 0.5, (int)(2090 * test_uniform(&seed)) - 1066);
        text_printf(&text, "%.17g\n", values[i]);
    }
    renew_solver();
    assert_ok(load_table(solver, text_file(text.data)));
    assert_true(has_column("rho", values, ROWS));
    text_free(&text);
}

TEST(a_pipe_is_read)
{
    int ends[2];
    char path[32];
    assert_int_equal(pipe(ends), 0);
    assert_true(write(ends[1], variants[0].text, strlen(variants[0].text)) > 0);
    close(ends[1]);
    (void)snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    renew_solver();
    assert_ok(load_table(solver, path));
    assert_true(has_clean_values());
    close(ends[0]);
}

TEST(limits_are_refused)
{
    Text text = {0};
    text_printf(&text, "rho\n1\n%*d\n", MAX_LINE_BYTES + 1, 2);
    renew_solver();
    assert_fails(load_table(solver, text_file(text.data)), SHOAL_ERROR_INPUT,
                 "line 3 is longer than the limit");
    text.length = strlen("rho\n1\n");
    for (int i = 0; i < 5000; i++)
        text_printf(&text, "1\t");
    const char *path = text_file(text.data);
    assert_fails(load_table(solver, path), SHOAL_ERROR_INPUT, "at most 4096 columns");
    assert_int_equal(truncate(path, MAX_FILE_BYTES + 1), 0);
    assert_fails(load_table(solver, path), SHOAL_ERROR_INPUT, "limit of 8 GiB");
    assert_int_equal(truncate(text_file("\x93NUMPY"), MAX_FILE_BYTES + 1), 0);
    assert_fails(load_table(solver, path), SHOAL_ERROR_INPUT, "a NumPy array");
    text_free(&text);
}

TEST(force_tables)
{
    const Sample forces[] = {
        {"0,5\n0.5,-1\n", "from t = 0 to 0.5"},
        {"0,0 5,0\n0,5 -1,0\n", NULL},
        {"Wind at the mast\nseconds;speed\n0;5\n0,5;-1\n", NULL},
        {"# measured\n0\t5\n0.5\t-1\n", NULL},
        {"signal,Time (s)\n5,0\n-1,0.5\n", "times are column 2"},
        {"day,T\n0,5\n0.5,-1\n", "times are column 1 ('day')"},
        {"T,Day\n5,0\n-1,0.5\n", "times are column 2"},
        {"T,value,x\n0,5,1\n0.5,-1,1\n", NULL},
        {"date,F\n2020-02-29,5\n2020-02-29 12:00,-1\n", "dates count days from 2020-02-29"},
        {"1999-12-31T18:00Z 5\n2000-01-01T01:00:00.0-05:00 -1\n", NULL},
        {",t,F\n0,0,5\n1,0.5,-1\n", NULL},
        {"sigma,rho,note,t\n9,5,a,0\n9,-1,b,0.5\n", NULL}};
    for (int i = 0; i < COUNT(forces); i++) {
        renew_solver();
        assert_outcome(forces[i], load_force_table(solver, "rho", text_file(forces[i].text)), SHOAL_OK);
        const Forcing *force = &solver->settings.forcings[0];
        assert_int_equal(force->times.count, 2);
        assert_memory_equal(force->times.values, ((const double[]){0, 0.5}), 2 * sizeof(double));
        assert_memory_equal(force->values.values, ((const double[]){5, -1}), 2 * sizeof(double));
    }
    const Sample wrong[] = {{"0,1\n1,2\n\n1,3\n", "line 4: times must ascend"},
                            {"0,1,2\n1,2,3\n", "two columns"},
                            {"t,a,b\n0,1,2\n1,2,3\n", "called 't' and 'rho'"},
                            {"0,abc\n1,2\n2,3\n", "line 1, column 2"},
                            {"0,1\n1,inf\n", "line 2, column 2"},
                            {"depth,T\n0,1\n1,2\n", "could each hold the times"},
                            {"year,month,rho\n1,1,2\n2,2,3\n", "2 columns could hold the times"},
                            {"t,F\n2021-02-28,1\n2021-02-29,2\n", "'2021-02-29' is not a date"},
                            {"t,F\n2021-02-01 00:00,1\n2021-02-02 00:00Z,2\n", "has a time zone"},
                            {"t,F\n01/02/2021,1\n02/02/2021,2\n", "needs a number"},
                            {"t,F\n0,1\n", "from 2 to"}};
    for (int i = 0; i < COUNT(wrong); i++)
        assert_outcome(wrong[i], load_force_table(solver, "rho", text_file(wrong[i].text)),
                       SHOAL_ERROR_INPUT);
}

static shoal_code load_chosen(const char *text, const char *choice)
{
    char value[4200];
    (void)snprintf(value, sizeof value, "rho=table:%s:%s", text_file(text), choice);
    renew_solver();
    return shoal_solver_set_option(solver, "force", value);
}

TEST(the_columns_of_a_force_can_be_chosen)
{
    const char *const good[][2] = {
        {"Year,Mean,Uncertainty\n1959,5,0.1\n1960,-1,0.1\n", "time=Year,value=Mean"},
        {"Year,Mean,Uncertainty\n1959,5,0.1\n1960,-1,0.1\n", "value=mean"},
        {"5 1959 0\n-1 1960 0\n", "value=1,time=2"},
        {"site,kind,t,\"a, b: c (K)\",when\nx,y,0,5,1959\nx,y,1,-1,1960\n", "time=when,value=a, b: c (K)"},
        {"t,T,x\n5,1959,0\n-1,1960,0\n", "time=T,value=t"}};
    for (int i = 0; i < COUNT(good); i++) {
        assert_outcome((Sample){good[i][0], "read 2 values"}, load_chosen(good[i][0], good[i][1]), SHOAL_OK);
        const Forcing *force = &solver->settings.forcings[0];
        assert_memory_equal(force->times.values, ((const double[]){1959, 1960}), 2 * sizeof(double));
        assert_memory_equal(force->values.values, ((const double[]){5, -1}), 2 * sizeof(double));
    }
    assert_fails(load_chosen(good[0][0], "value=Maen"), SHOAL_ERROR_INPUT,
                 "give 'Year', 'Mean', 'Uncertainty', or");
    assert_fails(load_chosen(good[0][0], "time=2,value=Mean"), SHOAL_ERROR_INPUT, "no column 'Mean' to take");
    assert_fails(load_chosen(good[0][0], "time=4"), SHOAL_ERROR_INPUT, "from 1 to 3");
    assert_fails(load_chosen(good[0][0], "time=1,time=2"), SHOAL_ERROR_USAGE, "time needs one column");
    assert_fails(load_chosen(good[0][0], "time=,value=2"), SHOAL_ERROR_USAGE, "time needs one column");
}

int main(void) { return test_run(open_model, close_model); }
