/* Formulas of u and v, both in (0, 1), that call every smooth function. A model and its test both read them.
 */
// clang-format off
#define SMOOTH_FORMULAS(F)                                                                                   \
    F(acos(u)) F(acosh(2 + u)) F(asin(u * v)) F(asinh(3 * u)) F(atan(1 - 2 * u)) F(atanh(u)) F(cbrt(u))       \
    F(cos(u + v)) F(cosh(u)) F(erf(u)) F(erfc(2 * u)) F(exp(-u / 3)) F(exp2(u * u)) F(expm1(u))              \
    F(lgamma(u)) F(log(u + v)) F(log10(u)) F(log1p(u)) F(log2(3 * u)) F(sin(5 * u)) F(sinh(u - v))           \
    F(sqrt(u)) F(tan(u)) F(tanh(u)) F(tgamma(1 + u)) F(atan2(u, v)) F(atan2(1, v)) F(hypot(u, v))            \
    F(pow(u, 0.7)) F(pow(u, v)) F(pow(3, u)) F(pow(u - 2, 21) / 1e5) F(pow(u, -1.5)) F(u / v) F(1 / (1 + u * u)) \
    F(u * v * u + v / (u + v)) F(exp(sin(log(u)))) F(sqrt(1 + exp(u)) * cos(v))
// clang-format on
#define ONE_MORE(formula) +1 /* NOLINT(bugprone-macro-parentheses) */
#define SMOOTH_COUNT (0 SMOOTH_FORMULAS(ONE_MORE))
