/* The one list of methods: METHOD(name, family, order, adaptive, calculus, noise, summary). Define METHOD,
 * then include this.
 *
 * A stochastic method is attempt_step() in stochastic/NAME.h, and its order is its strong order. `calculus`
 * is the solution that it converges to: ITO, STRATONOVICH, or EITHER if they agree. `noise` is what it
 * accepts: GENERAL, DIAGONAL (each state's noise depends on that state alone) or ADDITIVE (on no state).
 *
 * An explicit method is the tableau in NAME.h: k[j] = f(t + rk_c[j] h, y + h sum rk_a[j][i] k[i]).
 * - STAGES: the new state needs k[0] to k[STAGES - 1]. Row STAGES of rk_a holds its weights.
 * - FSAL: 1 if the error estimate needs k[STAGES], the slope at the new state.
 * - DENSE_STAGES: also counts k[STAGES], and the interpolant's own stages after it.
 * - ERROR_ORDER: the estimate h sum rk_e[j] k[j] scales as this power of h; 0 if there is none.
 * - COARSE_ERROR: if defined, rk_e_coarse is a second estimate, and ERROR_ORDER is that of their blend.
 * - DENSE_DEGREE: the degree and the order of the interpolant. With r[m] = h sum rk_dense[m][j] k[j],
 *   it is y + x (r[0] + (1 - x) (r[1] + x (r[2] + (1 - x) (r[3] + ...)))) for x from 0 to 1.
 *
 * A stiff method is a Rosenbrock tableau in the transformed form of Hairer and Wanner:
 *   (I / (GAMMA h) - J) k[j] = f(t + rk_c[j] h, y + sum rk_a[j][i] k[i]) + sum rk_coupling[j][i] k[i] / h
 *                              + rk_d[j] h df/dt.
 * Its other sums have no factor h either. rk_e_dense estimates the interpolant's error.
 *
 * The API counts a SERIES method as explicit. Its order is chosen for each run. It counts the
 * AUTOMATIC one as stiff. That runs two kernels: see src/device/stepper.c. */
METHOD(rkf45, EXPLICIT, 5, true, EITHER, NONE, "Fehlberg 4(5), advancing with the fifth order; the default")
METHOD(ck45, EXPLICIT, 5, true, EITHER, NONE, "Cash-Karp 5(4)")
METHOD(dopri5, EXPLICIT, 5, true, EITHER, NONE, "Dormand-Prince 5(4)")
METHOD(tsit5, EXPLICIT, 5, true, EITHER, NONE,
       "Tsitouras 5(4); the most accurate for its cost among the fifth orders")
METHOD(dop853, EXPLICIT, 8, true, EITHER, NONE,
       "Dormand-Prince 8(5,3); for smooth problems at tight tolerances")
METHOD(rk4, EXPLICIT, 4, false, EITHER, NONE, "classical Runge-Kutta; needs --dt")
METHOD(euler, EXPLICIT, 1, false, EITHER, NONE, "Euler; needs --dt")
METHOD(ros23, STIFF, 2, true, EITHER, NONE, "Rosenbrock 2(3) of Shampine and Reichelt; for loose tolerances")
METHOD(rodas4, STIFF, 4, true, EITHER, NONE, "Rosenbrock 4(3) of Hairer and Wanner")
METHOD(rodas5p, STIFF, 5, true, EITHER, NONE,
       "Rosenbrock 5(4) of Steinebach; the first to try on a stiff problem")
METHOD(euler, STOCHASTIC, 0.5, false, ITO, GENERAL, "Euler-Maruyama, for any Ito noise; needs --dt")
METHOD(heun, STOCHASTIC, 0.5, false, STRATONOVICH, GENERAL,
       "stochastic Heun, for any Stratonovich noise; needs --dt")
METHOD(sra1, STOCHASTIC, 1.5, true, EITHER, ADDITIVE, "Roessler's SRA1, for additive noise")
METHOD(sriw1, STOCHASTIC, 1.5, true, ITO, DIAGONAL, "Roessler's SRIW1, for diagonal Ito noise")
METHOD(taylor, SERIES, 0, true, EITHER, NONE, "Taylor series; for small smooth models at tight tolerances")
METHOD(auto, AUTOMATIC, 5, true, EITHER, NONE, "tsit5, and then rodas5p for each trajectory that turns stiff")
