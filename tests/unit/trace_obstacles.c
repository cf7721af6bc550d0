/* What does not trace is reported with its line and its cause, and leaves the rest of the model traced. */
#include "trace_snippets.h"

/* The name is part of the cause, and the obstacle is on the snippet's second line. */
static const Snippet obstacles[] = {
    {"a loop whose end depends on a real", "", "real w = x;\nwhile (w > 1)\nw /= 2; d->x = w;"},
    {"a loop whose end depends on a real", "", "\nfor (int i = 0; i < (int)p->a; i++)\nd->x += x;"},
    {"a loop whose end depends on a real", "", "real w = x;\nfor (;;) {\nif (w < 1) break; w--; } d->x = w;"},
    {"recursion", "static real halve(real x) {\nreturn x > 1 ? halve(x / 2) : x; }\n", "d->x = halve(x);"},
    {"runs too long", "", "\nfor (long i = 0; i < 1000000000; i++) d->x = x;"},
    {"more operations than a graph can hold", "", "\nfor (int i = 0; i < 100000; i++) d->x += x;"},
    {"a goto", "", "if (x > 0)\ngoto end;\nd->x = 1; end:;"},
    {"a case label inside another statement", "",
     "switch ((int)x) { case 0: if (z > 0) {\ncase 1:\nd->x = 1; } }"},
    {"a jump out of an expression", "", "\nd->x = ({ if (x > 0) return; z; });"},
    {"inline assembly", "", "\n__asm__(\"\");\nd->x = x;"},
    {"a union", "", "\nunion { double v; uint64_t bits; } u = {x};\nd->x = u.bits >> 63;"},
    {"two different types", "", "double w = x;\nd->x = *(int64_t *)&w > 0;\n"},
    {"two different types", "", "double w = x; uint64_t bits;\nmemcpy(&bits, &w, 8);\nd->x = bits;"},
    {"a long double", "", "\nlong double w = x;\nd->x = w * w;"},
    {"a long double", "", "\nd->x = 0.1L * x;\n"},
    {"complex", "", "\n_Complex double w = x;\nd->x = w * w;"},
    {"an extension of C", "", "\nd->x = x ?: z;\n"},
    {"a bit-field", "", "\nstruct { int n : 3; } f = {2};\nd->x = f.n;"},
    {"a bit operation on an integer that depends on a real", "", "\nd->x = (int)x & 6;\n"},
    {"a bit operation on an integer that depends on a real", "", "\nd->x = (int)x ^ (int)z;\n"},
    {"a bit operation on an integer that depends on a real", "", "\nd->x = 1 << (int)x;\n"},
    {"may pass 2^53", "", "\nd->x = (long)x * (long)z;\n"},
    {"an integer past 2^53", "", "\nd->x = (long)x + INT64_MAX / 2;\n"},
    {"may have wrapped around", "", "\nd->x = (size_t)(int)x / 3;\n"},
    {"a call through a pointer that depends on a real",
     "static real up(void) { return 1; } "
     "static real down(void) { return -1; }",
     "\nd->x = (x > 0 ? up : down)();\n"},
    {"an array whose length depends on a real", "", "\nreal v[1 + (x > 0)];\nv[0] = x; d->x = v[0];"},
    {"into more than 512 values", "", "real v[600] = {x};\nd->x = v[(int)z];\n"},
    {"a call of 'printf'", "", "\nprintf(\"%g\", x);\n"},
    {"a call of 'rand'", "", "if (x > 0)\nd->x = rand();\n"},
    {"a variable number of arguments", "\nstatic real first(real a, ...) { return a; }\n",
     "d->x = first(x, z);"},
    {"a memset to a value other than 0", "", "\nmemset(d, 1, sizeof *d);\n"},
    {"'memcpy' whose size depends on a real", "", "\nmemcpy(d, s, sizeof(real) * (x > 0));\n"},
    {"a conversion between a pointer and a number", "", "\nd->x = (uintptr_t)s % 8;\n"},
    {"'calls', which the model changes", "static int calls = 1;", "\nd->x = calls++;\n"},
    {"a write to a global or static variable", "static real last = 1;",
     "real *to = &last;\n*to = x;\nd->x = last;"},
    {"a write to a const argument", "", "\n((State *)s)->x = 0;\n"},
    {"a variable that has no value", "", "real w;\nd->x = w;\n"},
    {"out of range", "", "for (int i = 0; i <= 4; i++)\nd->x += s->y[i];\n"},
    {"an integer divided by zero", "", "int n = 0;\nd->x = 1 / n;\n"},
    {"an integer that overflows", "", "int n = INT_MAX;\nd->x = n + 1;\n"},
    {"too large for its integer", "", "real w = 1e20;\nd->x = (int)w;\n"},
    {"an assert that always fails", "", "\nassert(SHOAL_DIM == 1);\n"},
};

TEST(each_obstacle_has_its_line_and_cause)
{
    shoal_model *model = load_snippets(obstacles, COUNT(obstacles));
    Text text = {0};
    Program program = {0};
    int wrong = 0;
    parse_model(model, SHOAL_F64, &text, &program);
    for (int i = 0; i < COUNT(obstacles); i++) {
        char function[16];
        NodeId outputs[SNIPPET_STATES];
        Outcome outcome = {.outputs = outputs};
        const Obstacle *found = &outcome.obstacle;
        Graph graph;
        (void)snprintf(function, sizeof function, "f%d", i);
        if (trace_snippet(&program, function, TYPE_F64, &graph, &outcome) || found->at.file != 0 ||
            found->at.line != LINES_EACH * (i + 1) + 1 || !strstr(found->cause, obstacles[i].name)) {
            print_error("snippet %d, \"%s\": line %d, \"%s\"\n", i + 1, obstacles[i].name, found->at.line,
                        found->cause);
            wrong++;
        }
        graph_release(&graph);
    }
    assert_int_equal(wrong, 0);
    program_free(&program);
    text_free(&text);
    shoal_model_free(model);
}

#define START "#include <shoal/model.h>\nSHOAL_STATES(x);\n"
#define RHS "void rhs(real t, const State *s, const Params *p, State *d)"

static void assert_opaque(shoal_model *model, const char *expected)
{
    const char *obstacle = NULL;
    int64_t operations = -1, entries = -1;
    assert_ok(shoal_model_trace(model, &obstacle, &operations, &entries));
    assert_non_null(obstacle);
    assert_string_equal(obstacle, expected);
    assert_true(operations == 0 && entries == 0);
    shoal_model_free(model);
}

TEST(an_obstacle_in_an_included_file_names_that_file)
{
    const Source sources[] = {{"model.c", START "#include \"wrap.h\"\n" RHS " { d->x = wrap(s->x); }\n"},
                              {"wrap.h", "static real wrap(real x)\n{\nwhile (x > 1) x--;\nreturn x;\n}\n"}};
    shoal_model *model = NULL;
    assert_ok(model_load_sources("model.c", sources, COUNT(sources), NULL, &model));
    assert_opaque(model, "wrap.h:3: a loop whose end depends on a real");
}

TEST(a_function_of_a_system_header_is_an_obstacle_and_hides_nothing_after_it)
{
    static const char text[] = "# 1 \"/usr/include/braces.h\" 1\n"
                               "static const char opening[] = {'{', '\\''};\n"
                               "static int brace(int i) { if (i) { return \"\\\"{\"[i]; }\n"
                               "#pragma message '\nreturn '{'; }\n"
                               "# 1 \"" USER_FILE_PREFIX "0.c\" 1\n"
                               "void f(double t, double *s, double *p, double *d)\n{ *d = brace(1); }\n";
    Program program = {0};
    NodeId outputs[SNIPPET_STATES];
    Outcome outcome = {.outputs = outputs};
    Graph graph;
    assert_true(program_parse(&program, text));
    assert_false(trace_snippet(&program, "f", TYPE_F64, &graph, &outcome));
    assert_non_null(strstr(outcome.obstacle.cause, "a call of 'brace'"));
    assert_int_equal(outcome.obstacle.at.line, 2);
    graph_release(&graph);
    program_free(&program);
}

/* The tracer drops attributes, and so misreads the size of a packed struct. */
TEST(a_graph_that_differs_from_the_compiled_code_is_not_used)
{
    assert_opaque(load_text(START "struct __attribute__((packed)) Tight { char c; int n; };\n" RHS
                                  " { d->x = s->x < -1 ? sizeof(struct Tight) : 1; }\n"),
                  "model.c:4: the graph of `rhs` differs from the compiled function in 'x'");
}

TEST(the_comparison_does_not_call_a_function_where_it_would_crash)
{
    shoal_model *model = load_text(START "#include <assert.h>\nstatic const real table[] = {1, 2, 3};\n" RHS
                                         " { assert(t >= 0); d->x = table[(int)s->x] + 6 / (int)t; }\n");
    assert_null(trace_obstacle(trace_in(model, SHOAL_F64)));
    shoal_model_free(model);
    assert_opaque(load_text(START "#include <assert.h>\n" RHS " { assert(s->x == 0.123); d->x = 1; }\n"),
                  "model.c:4: `rhs` fails an assert or is undefined at nearly all the points tried");
}

TEST(an_obstacle_in_another_function_leaves_the_equations_traced)
{
    shoal_model *model =
        load_text(START "SHOAL_OBSERVABLES(turns);\n" RHS " { d->x = -s->x; }\n"
                        "void initial(const Params *p, State *s) { goto set; set: s->x = 1; }\n"
                        "void observe(real t, const State *s, const Params *p, Observables *o)\n"
                        "{ while (o->turns < s->x) o->turns++; }\n");
    const Trace *trace = trace_in(model, SHOAL_F64);
    assert_null(trace_obstacle(trace));
    assert_string_equal(trace->hooks[TRACED_OBSERVE].obstacle,
                        "model.c:7: a loop whose end depends on a real");
    shoal_model_free(model);
}

#define JUMPING                                                                                              \
    "#include <shoal/model.h>\nSHOAL_STATES(x, y);\nSHOAL_PARAMS(k);\nSHOAL_EVENTS(up, down);\n" RHS         \
    " { d->x = 1; }\nvoid events(real t, const State *s, const Params *p, Events *g) { g->up = s->x; }\n"
#define ON_EVENT "int on_event(real t, State *s, const Params *p, const Events *crossed)"

static void assert_outputs(const Trace *trace, TracedHookId id, const double *crossed, double x, double y)
{
    double *values = calloc((size_t)trace->graph.count, sizeof *values);
    const GraphInputs at = {0.5, (const double[]){2, 3}, .params = (const double[]){7}, .noises = crossed};
    graph_evaluate(&trace->graph, &at, values);
    assert_true(values[trace->hooks[id].outputs[0]] == x && values[trace->hooks[id].outputs[1]] == y);
    free(values);
}

TEST(a_whole_trace_has_the_start_and_the_handler)
{
    shoal_model *model =
        load_text(JUMPING "void initial(const Params *p, State *s) { s->y = 2 * p->k; }\n" ON_EVENT
                          "{ if (crossed->up > 0) { s->x -= p->k * t; return SHOAL_STOP; }\n"
                          "  s->y += crossed->down * s->x; return SHOAL_CONTINUE; }\n");
    for (int precision = SHOAL_F64; precision <= SHOAL_F32; precision++) {
        const Trace *trace = NULL;
        assert_ok(whole_trace_of(model, (shoal_precision)precision, &trace));
        assert_null(sensitivity_obstacle(trace));
        assert_outputs(trace, TRACED_INITIAL, (const double[]){0, 0}, 0, 14);
        assert_outputs(trace, TRACED_ON_EVENT, (const double[]){1, 1}, -1.5, 3);
        assert_outputs(trace, TRACED_ON_EVENT, (const double[]){0, -1}, 2, 1);
    }
    shoal_model_free(model);

    const Trace *trace = NULL;
    model = load_text(JUMPING);
    assert_ok(whole_trace_of(model, SHOAL_F64, &trace));
    assert_outputs(trace, TRACED_ON_EVENT, (const double[]){1, 1}, 2, 3);
    shoal_model_free(model);
}

TEST(an_obstacle_in_the_handler_prevents_only_sensitivities)
{
    shoal_model *model = load_text(JUMPING ON_EVENT "{ while (s->x > 1) s->x /= 2; return 0; }\n");
    const char *obstacle = NULL;
    assert_null(trace_obstacle(trace_in(model, SHOAL_F64)));
    assert_ok(shoal_model_sensitivity_obstacle(model, &obstacle));
    assert_string_equal(obstacle, "model.c:7: a loop whose end depends on a real");
    shoal_model_free(model);
}
