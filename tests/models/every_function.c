/* Each slope is one maths function of the time, which lies between 0 and 1. */
#include <shoal/model.h>

SHOAL_STATES(y[28]);

void rhs(real t, const State *s, const Params *p, State *d)
{
    const real far = 1 / (t * t * t * t * t * t);
    const State slopes = {
        {sin(t),   cos(t),  exp(t),    log(t),      pow(t, 1 + t), tan(t),      asin(t),
         acos(t),  atan(t), sinh(t),   cosh(t),     tanh(t),       asinh(t),    acosh(1 + t),
         atanh(t), exp2(t), expm1(t),  log2(t),     log10(t),      log1p(t),    cbrt(t),
         erf(t),   erfc(t), pow(t, 3), pow(t, 0.5), hypot(t, 2),   atan2(t, 2), sin(far) + tan(far)}};
    *d = slopes;
}
