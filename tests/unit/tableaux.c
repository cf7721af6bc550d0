/* The order conditions of every tableau, error estimate and interpolant, over all rooted trees. */
#include "support.h"

#include <float.h>
#include <string.h>

enum { MAX_STAGES = 16, MAX_DEGREE = 7, MAX_ORDER = 9, TREES = 486 };

/* An explicit method is a Rosenbrock method with gamma 1, no coupling and no Jacobian. */
typedef struct Tableau {
    const char *name;
    int stages, order, error_order, degree;
    bool stiff, blended;
    double gamma, c[MAX_STAGES], d[MAX_STAGES], b[MAX_STAGES], e[MAX_STAGES], second_e[MAX_STAGES];
    double a[MAX_STAGES][MAX_STAGES], coupling[MAX_STAGES][MAX_STAGES], dense[MAX_DEGREE][MAX_STAGES];
} Tableau;

#define TABLE static const
#define PASTED(a, b) a##b
#define JOIN(a, b) PASTED(a, b)
#define SPELLED(text) #text
#define QUOTED(text) SPELLED(text)
/* clang-format off */
#define FILE_OF(name) QUOTED(integrators/methods/name.h) /* NOLINT(bugprone-macro-parentheses) */
/* clang-format on */

#define NAME rkf45
#include "read_tableau.h"
#define NAME ck45
#include "read_tableau.h"
#define NAME dopri5
#include "read_tableau.h"
#define NAME tsit5
#include "read_tableau.h"
#define NAME dop853
#include "read_tableau.h"
#define NAME rk4
#include "read_tableau.h"
#define NAME euler
#include "read_tableau.h"
#define NAME ros23
#include "read_tableau.h"
#define NAME rodas4
#include "read_tableau.h"
#define NAME rodas5p
#include "read_tableau.h"

/* A listed method that is not read above does not compile. */
static const struct {
    Tableau (*read)(void);
    double order;
    bool adaptive;
} listed[] = {
#define EXPLICIT(name, order, adaptive) {read_##name, order, adaptive},
#define STIFF EXPLICIT
#define STOCHASTIC(name, order, adaptive)
#define SERIES STOCHASTIC
#define AUTOMATIC STOCHASTIC
#define METHOD(name, family, order, adaptive, calculus, noise, summary) family(name, order, adaptive)
#include "integrators/methods/list.h"
};

/* The tree `trunk`, with `branch` joined to its root. Tree 0 is the single node. */
typedef struct Tree {
    int order, trunk, branch;
    long double density;
} Tree;

static Tree trees[TREES];

/* Joining branches in the order of their indices makes each tree once. */
static int grow_trees(void)
{
    int count = 1;
    trees[0] = (Tree){1, -1, -1, 1};
    for (int order = 2; order <= MAX_ORDER; order++) {
        const int known = count;
        for (int u = 0; u < known; u++)
            for (int v = u ? trees[u].branch : 0; v < known; v++)
                if (trees[u].order + trees[v].order == order)
                    trees[count++] =
                        (Tree){order, u, v, order * trees[u].density / trees[u].order * trees[v].density};
    }
    return count;
}

/* A sum, with the size of its terms, which sets how much rounding the coefficients bring into it. */
typedef struct Sum {
    long double value, size;
} Sum;

typedef struct Series {
    long double stage[TREES][MAX_STAGES]; /* each stage's coefficient of each elementary differential */
} Series;

static Sum weigh(const Series *series, int tree, const double *weights, int count)
{
    Sum sum = {0, 0};
    for (int j = 0; j < count; j++) {
        sum.value += weights[j] * series->stage[tree][j];
        sum.size += fabsl(weights[j] * series->stage[tree][j]);
    }
    return sum;
}

static void expand(const Tableau *m, Series *series)
{
    for (int t = 0; t < TREES; t++)
        for (int i = 0; i < m->stages; i++) {
            long double sum = 1;
            for (int u = t; u > 0; u = trees[u].trunk)
                sum *= weigh(series, trees[u].branch, m->a[i], i).value;
            sum += weigh(series, t, m->coupling[i], i).value;
            if (m->stiff && trees[t].trunk == 0)
                sum += series->stage[trees[t].branch][i];
            series->stage[t][i] = m->gamma * sum;
        }
}

/* The order to which the weights give the solution at x; at x = 0, to which they vanish. */
static int order_of(const Tableau *m, const double *weights, long double x)
{
    static Series series;
    expand(m, &series);
    for (int t = 0; t < TREES; t++) {
        const Sum sum = weigh(&series, t, weights, m->stages);
        if (fabsl(sum.value - powl(x, trees[t].order) / trees[t].density) > 64 * DBL_EPSILON * (1 + sum.size))
            return trees[t].order - 1;
    }
    return MAX_ORDER;
}

static void check_order(const Tableau *m, const char *what, int found, int expected)
{
    if (found != expected)
        fail_msg("%s: the %s has order %d, not %d", m->name, what, found, expected);
}

TEST(there_are_as_many_trees_as_cayley_counted)
{
    const int expected[MAX_ORDER + 1] = {0, 1, 1, 2, 4, 9, 20, 48, 115, 286};
    int counts[MAX_ORDER + 1] = {0};
    for (int t = 0; t < TREES; t++)
        counts[trees[t].order]++;
    assert_memory_equal(counts, expected, sizeof counts);
}

TEST(steps_have_exactly_their_order)
{
    for (int k = 0; k < COUNT(listed); k++) {
        const Tableau m = listed[k].read();
        check_order(&m, "step", order_of(&m, m.b, 1), m.order);
        assert_true(listed[k].order == m.order);
        assert_int_equal(listed[k].adaptive, m.error_order > 0);
    }
}

/* With these the conditions hold for time-dependent problems too. */
TEST(nodes_are_where_the_stages_lie)
{
    static Series series;
    for (int k = 0; k < COUNT(listed); k++) {
        const Tableau m = listed[k].read();
        expand(&m, &series);
        for (int i = 0; i < m.stages; i++) {
            const Sum node = weigh(&series, 0, m.a[i], MAX_STAGES);
            assert_near(m.c[i], (double)node.value, 16 * DBL_EPSILON * (double)node.size);
            assert_true(m.c[i] >= 0 && m.c[i] <= 1);
            for (int j = i; j < MAX_STAGES; j++)
                assert_true(m.a[i][j] == 0 && m.coupling[i][j] == 0);
            if (m.stiff)
                assert_near(m.d[i], (double)series.stage[0][i], 64 * DBL_EPSILON);
        }
    }
}

TEST(estimates_have_exactly_their_order)
{
    for (int k = 0; k < COUNT(listed); k++) {
        const Tableau m = listed[k].read();
        int power = (order_of(&m, m.e, 0) + 1) % (MAX_ORDER + 1);
        if (m.blended) /* fine^2 / coarse */
            power = 2 * power - (order_of(&m, m.second_e, 0) + 1);
        check_order(&m, "estimate", power, m.error_order);
        if (m.stiff)
            assert_true(order_of(&m, m.second_e, 0) + 1 >= m.error_order);
    }
}

static void weights_at(const Tableau *m, double x, double *weights)
{
    for (int j = 0; j < m->stages; j++) {
        long double sum = 0;
        for (int row = m->degree - 1; row >= 0; row--)
            sum = (sum + m->dense[row][j]) * (row % 2 ? 1 - x : x);
        weights[j] = (double)sum;
    }
}

/* More points than the degree, so the conditions hold for every x. */
TEST(interpolants_have_exactly_their_order)
{
    for (int k = 0; k < COUNT(listed); k++) {
        const Tableau m = listed[k].read();
        assert_memory_equal(m.dense[0], m.b, sizeof m.b);
        for (int point = 1; point < 10; point++) {
            const double x = point / 10.3;
            double weights[MAX_STAGES];
            weights_at(&m, x, weights);
            check_order(&m, "interpolant", order_of(&m, weights, x), m.degree);
        }
    }
}

/* The stages of a unit step from y = start on y' = z (y - t^power) + power t^(power - 1); power > 2. */
static void prothero_stages(const Tableau *m, double z, int power, double start, double *stages)
{
    for (int i = 0; i < m->stages; i++) {
        double sum = z * (start - pow(m->c[i], power)) + power * pow(m->c[i], power - 1);
        for (int j = 0; j < i; j++)
            sum += (z * m->a[i][j] + m->coupling[i][j]) * stages[j];
        stages[i] = sum / (1 / m->gamma - z);
    }
}

static double dot(const Tableau *m, const double *weights, const double *stages)
{
    double sum = 0;
    for (int j = 0; j < m->stages; j++)
        sum += weights[j] * stages[j];
    return sum;
}

TEST(stiff_methods_damp_infinitely_fast_modes)
{
    for (int k = 0; k < COUNT(listed); k++) {
        const Tableau m = listed[k].read();
        double off[MAX_STAGES], on[MAX_STAGES];
        if (!m.stiff)
            continue;
        prothero_stages(&m, -1e14, 3, 1, off);
        prothero_stages(&m, -1e14, 3, 0, on);
        assert_near(1 + dot(&m, m.b, off), dot(&m, m.b, on), 1e-12);
    }
}

TEST(stiff_estimates_follow_the_interpolant_at_any_stiffness)
{
    for (int k = 0; k < COUNT(listed); k++) {
        const Tableau m = listed[k].read();
        for (int decade = -2; m.stiff && decade < 10; decade++)
            for (int power = m.order > 3 ? m.order - 1 : 3; power <= m.order + 1; power++) {
                double stages[MAX_STAGES], weights[MAX_STAGES], error = 0;
                prothero_stages(&m, -pow(10, decade), power, 0, stages);
                for (int point = 1; point <= 10; point++) {
                    weights_at(&m, point / 10.0, weights);
                    error = fmax(error, fabs(dot(&m, weights, stages) - pow(point / 10.0, power)));
                }
                const double estimate = fmax(fabs(dot(&m, m.e, stages)), fabs(dot(&m, m.second_e, stages)));
                assert_near(log2(estimate / error), 1, 1.5);
            }
    }
}

TEST(an_error_in_the_tenth_digit_of_any_coefficient_shows)
{
    for (int k = 0; k < COUNT(listed); k++) {
        Tableau m = listed[k].read();
        for (int i = 0; i < m.stages; i++)
            for (int j = 0; j < i && m.b[i] != 0; j++) {
                const double right = m.a[i][j];
                m.a[i][j] += 1e-9 * fmax(1, fabs(right));
                assert_true(order_of(&m, m.b, 1) < m.order);
                m.a[i][j] = right;
            }
    }
}

TEST(the_public_list_ends)
{
    int64_t count = 0;
    for (const shoal_method *method; (method = shoal_method_get(count)); count++)
        assert_true(method->name[0] && method->summary[0]);
    assert_true(count > COUNT(listed));
    assert_null(shoal_method_get(-1));
}

int main(void)
{
    if (grow_trees() != TREES)
        return 1;
    return test_run(NULL, NULL);
}
