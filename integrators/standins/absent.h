/* Empty bodies for the functions that the model lacks, so that the engine may call any of them. */
#if !SHOAL_HAS_DEFAULTS
void defaults(Params *p) {}
#endif
#if !SHOAL_HAS_PREPARE
void prepare(Params *p) {}
#endif
#if !SHOAL_HAS_INITIAL
void initial(const Params *p, State *s) {}
#endif
#if !SHOAL_HAS_RHS
void rhs(real t, const State *s, const Params *p, State *d) {}
#endif
#if !SHOAL_HAS_JACOBIAN
void jacobian(real t, const State *s, const Params *p, real J[][SHOAL_N_STATES]) {}
#endif
#if !SHOAL_HAS_DIFFUSION
void diffusion(real t, const State *s, const Params *p, State *g) {}
#endif
#if !SHOAL_HAS_NOISE
void noise(real t, const State *s, const Params *p, const Noises *dw, State *d) {}
#endif
#if !SHOAL_HAS_OBSERVE
void observe(real t, const State *s, const Params *p, Observables *o) {}
#endif
#if !SHOAL_HAS_EVENTS
void events(real t, const State *s, const Params *p, Events *g) {}
#endif
#if !SHOAL_HAS_EVENT_DIRECTIONS
void event_directions(Events *direction) {}
#endif
#if !SHOAL_HAS_ON_EVENT
int on_event(real t, State *s, const Params *p, const Events *crossed) { return SHOAL_CONTINUE; }
#endif
#if !SHOAL_HAS_EXCHANGE
void exchange(State *a, State *b, const Params *pa, const Params *pb, Random *rng) {}
#endif
