/* What a model file includes. A model names its variables with the macros below, and defines any of the
 * functions declared here. Its other functions are `static`. */
#ifndef SHOAL_MODEL_H
#define SHOAL_MODEL_H

#include <shoal/maths.h>
#include <shoal/random.h>

/* The source of the draws in `exchange`. */
typedef shoal_random Random;

/* Uniform between 0 and 1, and never either. */
SHOAL_INLINE real shoal_uniform(Random *rng) { return SHOAL_EXACT(random_uniform)(rng); }
/* Normal, with mean 0 and standard deviation 1. */
SHOAL_INLINE real shoal_normal(Random *rng) { return SHOAL_EXACT(random_normal)(rng); }

/* What `on_event` returns. */
enum { SHOAL_CONTINUE, SHOAL_STOP };

/* Each macro defines a struct of reals, and arrays of reals: SHOAL_STATES(x, q[7], u[4][4]).
 * SHOAL_DIM counts the reals of a State. */
#define SHOAL_STATES(...)                                                                                    \
    SHOAL_STRUCT(State, __VA_ARGS__);                                                                        \
    enum { SHOAL_DIM = sizeof(State) / sizeof(real[1]) };                                                    \
    SHOAL_DECLARE_JACOBIAN SHOAL_DESCRIBE(State, __VA_ARGS__)
#define SHOAL_PARAMS(...) SHOAL_GROUP(Params, __VA_ARGS__)
#define SHOAL_NOISES(...) SHOAL_GROUP(Noises, __VA_ARGS__)
#define SHOAL_OBSERVABLES(...) SHOAL_GROUP(Observables, __VA_ARGS__)
#define SHOAL_EVENTS(...) SHOAL_GROUP(Events, __VA_ARGS__)

/* Names the states, or arrays of them, for which `rhs` gives a residual that must be 0, and not a derivative.
 * Their starting values are guesses. The system must have index 1. */
#define SHOAL_ALGEBRAIC(...) SHOAL_LIST(algebraic, __VA_ARGS__)

/* Names parameters that the links of a network drive, and declares `couple`. At every stage `c` is summed
 * over the links from each `b` into `a`, and added to `a`'s parameters of those names, before `prepare`. */
#define SHOAL_COUPLING(...)                                                                                  \
    typedef struct Coupling Coupling;                                                                        \
    SHOAL_HOOK void couple(real, const State *, const State *, const Params *, const Params *, real,         \
                           Coupling *);                                                                      \
    SHOAL_GROUP(Coupling, __VA_ARGS__)

/* Likewise declares `total`, whose `sum` is summed over all agents, and added to the parameters of each. */
#define SHOAL_TOTALS(...)                                                                                    \
    typedef struct Totals Totals;                                                                            \
    SHOAL_HOOK void total(real, const State *, const Params *, Totals *);                                    \
    SHOAL_GROUP(Totals, __VA_ARGS__)

#define SHOAL_STRUCT(Type, ...)                                                                              \
    struct Type {                                                                                            \
        real __VA_ARGS__;                                                                                    \
    }
#define SHOAL_GROUP(Type, ...)                                                                               \
    SHOAL_STRUCT(Type, __VA_ARGS__);                                                                         \
    SHOAL_DESCRIBE(Type, __VA_ARGS__)

#ifdef SHOAL_KERNEL
#ifdef SHOAL_MODEL
#define SHOAL_HOOK SHOAL_INLINE
#else
#define SHOAL_HOOK
#endif
#define SHOAL_DESCRIBE(Type, ...) struct Type
#define SHOAL_LIST(name, ...) struct State
#define SHOAL_DECLARE_JACOBIAN
#else
/* Compiled alone, a model exports its functions, and the text and size of each struct. */
#define SHOAL_HOOK __attribute__((__visibility__("default")))
#define SHOAL_DESCRIBE(Type, ...)                                                                            \
    SHOAL_HOOK const uint64_t shoal_bytes_##Type = sizeof(Type);                                             \
    SHOAL_HOOK const char shoal_members_##Type[] = #__VA_ARGS__
#define SHOAL_LIST(name, ...) SHOAL_HOOK const char shoal_members_##name[] = #__VA_ARGS__
#define SHOAL_DECLARE_JACOBIAN                                                                               \
    SHOAL_HOOK void jacobian(real, const State *, const Params *, real[][SHOAL_DIM]);
#endif

/* On a GPU the model has a namespace, in which its names hide those of CUDA. */
#ifdef __CUDACC__
namespace shoal_user
{
#endif

typedef struct State State;
typedef struct Params Params;
typedef struct Noises Noises;
typedef struct Observables Observables;
typedef struct Events Events;

/* A trajectory starts with `defaults`, the user's parameter values, `prepare`, `initial`, and the user's
 * state values, in that order. What nothing sets is 0. */
SHOAL_HOOK void defaults(Params *p);
SHOAL_HOOK void prepare(Params *p);
SHOAL_HOOK void initial(const Params *p, State *s);

/* The time derivative. This output and the other pure ones below are zeroed before each call. */
SHOAL_HOOK void rhs(real t, const State *s, const Params *p, State *d);

/* J[i][j] is the derivative of component i of `rhs` by state j. Its width is SHOAL_DIM, so outside a kernel
 * it is SHOAL_STATES that declares it. */
#if defined(SHOAL_KERNEL) && defined(SHOAL_N_STATES)
SHOAL_HOOK void jacobian(real t, const State *s, const Params *p, real J[][SHOAL_N_STATES]);
#endif

/* Diagonal noise, dy_i = f_i dt + g_i dW_i; or general noise, as the product G dW. */
SHOAL_HOOK void diffusion(real t, const State *s, const Params *p, State *g);
SHOAL_HOOK void noise(real t, const State *s, const Params *p, const Noises *dw, State *d);

/* Derived outputs, usable wherever a state is. */
SHOAL_HOOK void observe(real t, const State *s, const Params *p, Observables *o);

/* An event is a sign change of a member of `g`. A direction is 1 (rising only), -1 (falling only) or 0. */
SHOAL_HOOK void events(real t, const State *s, const Params *p, Events *g);
SHOAL_HOOK void event_directions(Events *direction);
/* `crossed` is 1 or -1 for each event at this instant, else 0. Returns SHOAL_CONTINUE or SHOAL_STOP. */
SHOAL_HOOK int on_event(real t, State *s, const Params *p, const Events *crossed);

/* One game between two agents. */
SHOAL_HOOK void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng);

#ifdef __CUDACC__
}
using namespace shoal_user;
#endif

#endif
