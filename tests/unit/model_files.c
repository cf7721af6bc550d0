/* Loading model files: what is accepted, what is refused, and what the user is told. */
#include "compile/files.h"
#include "model/model.h"
#include "probe.h"

#include <string.h>
#include <unistd.h>

#define HEADER "#include <shoal/model.h>\n"
#define STATE_X "SHOAL_STATES(x);\n"
#define RHS(body) "void rhs(real t, const State *s, const Params *p, State *d) { " body " }\n"
#define DECAY STATE_X RHS("d->x = -s->x;")

static const char *write_file(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    assert_true(file_write(path, text, strlen(text)));
    return path;
}

static shoal_model *load(const char *path, const char *define)
{
    shoal_model *model = NULL;
    assert_ok(shoal_model_load(path, (const char *[]){define, NULL}, &model));
    return model;
}

static double first_slope(const shoal_model *model)
{
    double p[8] = {0}, s[8] = {0}, d[8] = {0};
    shoal_model_hooks(model)->rhs(0, s, p, d);
    return d[0];
}

TEST(faulty_models_are_refused_with_the_cause)
{
    static const struct {
        const char *text, *words;
    } cases[] = {
        {STATE_X RHS("d->y = 1;"), "faulty.c:3:"},
        {DECAY "void intial(const Params *p, State *s) {}", "spelt as there"},
        {DECAY "static void initial(const Params *p, State *s) {}", "cannot be `static`"},
        {DECAY "void initial(State *s, const Params *p) {}", "the types that it has"},
        {DECAY "void jacobian(real t, const State *s, const Params *p, real *J) {}", "the types that it has"},
        {STATE_X RHS("d->x = abs(s->x);"), "use fabs"},
        {STATE_X RHS("d->x = sine(t);"), "sine"},
        {STATE_X "real outside(real);\n" RHS("d->x = outside(t);"), "uses 'outside'"},
        {"#include \"absent.h\"\n" DECAY, "absent.h"},
        {DECAY "SHOAL_EVENTS(hit);", "no function `events`"},
        {DECAY "SHOAL_NOISES(w);", "no function `noise`"},
        {DECAY "SHOAL_OBSERVABLES(e);", "no function `observe`"},
        {DECAY "void event_directions(Events *e) {}", "no SHOAL_EVENTS"},
        {DECAY "SHOAL_NOISES(w);\nvoid noise(real t, const State *s, const Params *p, const Noises *w, State "
               "*d) {}\n"
               "void diffusion(real t, const State *s, const Params *p, State *g) {}",
         "both `diffusion` and `noise`"},
        {"SHOAL_STATES(x)\n" RHS(""), "';'"},
        {DECAY "static const real root = sqrt(2);", "use a macro"},
        {DECAY "SHOAL_ALGEBRAIC(y);", "has no state 'y'"},
        {DECAY "SHOAL_ALGEBRAIC(x);\nvoid diffusion(real t, const State *s, const Params *p, State *g) {}",
         "both SHOAL_ALGEBRAIC and white noise"},
        {DECAY "SHOAL_ALGEBRAIC(x);\nvoid exchange(State *a, State *b, const Params *p, const Params *q, "
               "Random *r) {}",
         "cannot run on a network"},
        {STATE_X, "nothing to compute"},
        {"", "has no states"},
        {DECAY "SHOAL_PARAMS(a, x);", "'x' is in both SHOAL_STATES and SHOAL_PARAMS"},
        {DECAY "SHOAL_PARAMS(a, a);", "duplicate member"},
        {DECAY "SHOAL_PARAMS(t1);", "reserved for the end time"},
        {DECAY "SHOAL_PARAMS(*a);", "neither a name nor an array"},
        {DECAY "SHOAL_PARAMS(a[0], b);", "'a' has no elements"},
        {DECAY "SHOAL_PARAMS(a[0]);", "'a' has no elements"},
        {STATE_X "static real last;\n" RHS("d->x = last; last = t;"), "changes a global or static variable"},
    };
    for (int64_t i = 0; i < COUNT(cases); i++) {
        shoal_model *model = NULL;
        const char *path = write_file("faulty.c", path_of(HEADER "%s\n", cases[i].text).text);
        assert_fails(shoal_model_load(path, NULL, &model), SHOAL_ERROR_MODEL, cases[i].words);
        assert_null(strstr(shoal_error_message(), "shoal_source"));
        assert_null(model);
    }
}

TEST(sizes_are_accepted_up_to_their_limit)
{
    const char *path = write_file("sized.c", HEADER "SHOAL_STATES(x[N]);\n" RHS(""));
    shoal_model *model = load(path, "N=512");
    assert_string_equal(shoal_model_label(model, SHOAL_STATE, 511), "x[511]");
    shoal_model_free(model);
    assert_fails(shoal_model_load(path, (const char *[]){"N=513", NULL}, &model), SHOAL_ERROR_USAGE,
                 "limit is 512");
    assert_fails(shoal_model_load(path, (const char *[]){"N=1L<<40", NULL}, &model), SHOAL_ERROR_USAGE,
                 "limit is 512");
}

TEST(missing_and_foreign_files_are_named)
{
    shoal_model *model = NULL;
    assert_fails(shoal_model_load("lorentz", NULL, &model), SHOAL_ERROR_USAGE, "did you mean 'lorenz'?");
    assert_fails(shoal_model_load("no/such.c", NULL, &model), SHOAL_ERROR_SYSTEM, "cannot read 'no/such.c'");
    assert_fails(shoal_model_load(scratch_path("."), NULL, &model), SHOAL_ERROR_SYSTEM, "Is a directory");
    assert_true(file_write(scratch_path("wide.c"), "\xFF\xFE#\0i\0", 6));
    assert_fails(shoal_model_load(scratch_path("wide.c"), NULL, &model), SHOAL_ERROR_MODEL, "UTF-16");
    assert_int_equal(truncate(scratch_path("wide.c"), 1 << 25), 0);
    assert_fails(shoal_model_load(scratch_path("wide.c"), NULL, &model), SHOAL_ERROR_USAGE, "16 MiB");
}

TEST(arrays_are_labelled_and_found)
{
    shoal_model *model = load(source_path("tests/models/awkward.c"), NULL);
    const unsigned settable = 1U << SHOAL_STATE | 1U << SHOAL_PARAM;
    assert_string_equal(shoal_model_warnings(model), "");
    assert_int_equal(shoal_model_count(model, SHOAL_STATE), 14);
    assert_string_equal(shoal_model_label(model, SHOAL_STATE, 10), "u[1][0]");
    assert_null(shoal_model_label(model, SHOAL_STATE, 14));
    static const struct {
        const char *name;
        Span span;
    } cases[] = {{"q", {SHOAL_STATE, 3, 4}},     {"q[3]", {SHOAL_STATE, 6, 1}},
                 {"u[1]", {SHOAL_STATE, 10, 3}}, {"u[0][2]", {SHOAL_STATE, 9, 1}},
                 {"exp", {SHOAL_STATE, 13, 1}},  {"m", {SHOAL_PARAM, 2, 3}}};
    Span span;
    for (int64_t i = 0; i < COUNT(cases); i++) {
        assert_ok(model_find(model, settable, cases[i].name, &span));
        assert_true(span.group == cases[i].span.group && span.first == cases[i].span.first &&
                    span.count == cases[i].span.count);
    }
    assert_fails(model_find(model, settable, "gama", &span), SHOAL_ERROR_USAGE,
                 "no state or parameter 'gama'; did you mean 'gamma'?");
    assert_fails(model_find(model, settable, "q[4]", &span), SHOAL_ERROR_USAGE, "q[0] to q[3]");
    assert_fails(model_find(model, 1U << SHOAL_PARAM, "y0", &span), SHOAL_ERROR_USAGE,
                 "states cannot be used");
    assert_fails(model_find(model, 1U << SHOAL_EVENT, "hit", &span), SHOAL_ERROR_USAGE, "it has none");
    assert_false(model_lookup(model, settable, "q[", &span) || model_lookup(model, settable, "", &span));
    shoal_model_free(model);
}

TEST(macros_reach_the_model_as_text)
{
    const char *path =
        write_file("macro.c", HEADER STATE_X "#ifndef K\n#define K 5\n#endif\n" RHS("d->x = K;"));
    static const struct {
        const char *define, *warning;
        double slope;
    } cases[] = {
        {"K", NULL, 1}, {"K=sizeof \"$(x) `y`;\"", NULL, 10}, {"k=2", "does not use the macro k", 5}};
    shoal_model *model = NULL;
    for (int64_t i = 0; i < COUNT(cases); i++) {
        model = load(path, cases[i].define);
        assert_near(first_slope(model), cases[i].slope, 0);
        assert_true(cases[i].warning ? strstr(shoal_model_warnings(model), cases[i].warning) != NULL
                                     : !*shoal_model_warnings(model));
        shoal_model_free(model);
    }
    static const char *const refused[] = {"", "2K", "K 2", "K=1\n#error", "K=1\\", "K=/*", "SHOAL_SINGLE"};
    for (int64_t i = 0; i < COUNT(refused); i++)
        assert_int_equal(shoal_model_load(path, (const char *[]){refused[i], NULL}, &model),
                         SHOAL_ERROR_USAGE);
    path = write_file("fixed.c", HEADER STATE_X "#define K 5\n" RHS("d->x = K;"));
    assert_fails(shoal_model_load(path, (const char *[]){"K=2", NULL}, &model), SHOAL_ERROR_MODEL,
                 "#ifndef K");
}

#define ODD_FOLDER "it's a \"folder\" $HOME/"

TEST(included_files_are_captured_as_people_save_them)
{
    const char *path =
        write_file(ODD_FOLDER "models/main file.c",
                   "\xEF\xBB\xBF#include \"shoal/model.h\"\r\n # include \"parts/a.h\" // caf\xE9\r\n"
                   "#if 0\r\n#include \"absent.h\"\r\n#endif\r\n#include \"./parts/../parts/a.h\"\r\n"
                   "SHOAL_STATES(x, \\\r\n y);\r\n" RHS("d->x = A;"));
    write_file(ODD_FOLDER "models/parts/a.h",
               "#pragma once\n#include \"../../common.h\"\nenum { A = B + 1 };");
    write_file(ODD_FOLDER "common.h", "\xEF\xBB\xBF#define B 2\r");
    shoal_model *model = load(path, NULL), *copy = NULL;
    int64_t count = 0;
    const Source *sources = model_sources(model, &count);
    assert_int_equal(count, 3);
    assert_string_equal(sources[2].path, "../common.h");

    write_file(ODD_FOLDER "common.h", "#define B 7\n");
    assert_near(probe_first_slope(model, SHOAL_F64), 3, 0);
    const Recipe recipe = probe_recipe(model, SHOAL_F64);
    Text cubin = {0};
    if (compile_gpu_ready(90) == SHOAL_OK)
        assert_ok(compile_for_gpu(&recipe, 90, NULL, &cubin));
    text_free(&cubin);
    assert_ok(model_load_sources("copy", sources, count, model_defines(model), &copy));
    assert_near(first_slope(copy), 3, 0);
    shoal_model_free(copy);
    shoal_model_free(model);

    model = load(path, NULL);
    assert_near(first_slope(model), 8, 0);
    shoal_model_free(model);
    write_file(ODD_FOLDER "common.h", "#define B 7\nwrong;\n");
    assert_fails(shoal_model_load(path, NULL, &model), SHOAL_ERROR_MODEL,
                 ODD_FOLDER "models/parts/../../common.h:2:");
}

int main(int argc, char **argv)
{
    test_start(argc, argv);
    use_cache("cache");
    return test_run(NULL, NULL);
}

TEST(algebraic_states_are_named_by_element_row_or_array)
{
    shoal_model *model =
        load(scratch_file("named.c",
                          "#include <shoal/model.h>\n#define LAST w\nSHOAL_STATES(x, q[2], u[2][2], w[2]);\n"
                          "SHOAL_ALGEBRAIC(q[1], u [0], LAST);\n" RHS("d->x = 1;")),
             NULL);
    const bool expected[] = {false, false, true, true, true, false, false, true, true};
    assert_memory_equal(shoal_model_algebraic(model), expected, sizeof expected);
    shoal_model_free(model);
    model = load("lorenz", NULL);
    assert_null(shoal_model_algebraic(model));
    shoal_model_free(model);
}
