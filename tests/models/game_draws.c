/* An agent keeps the draws of its own latest game. */
#include <shoal/model.h>

SHOAL_STATES(uniform[3], normal[3]);

void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng)
{
    for (int i = 0; i < 3; i++) {
        a->uniform[i] = shoal_uniform(rng);
        a->normal[i] = shoal_normal(rng);
    }
}
