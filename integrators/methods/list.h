/* The one list of methods: METHOD(name, family, order, adaptive, summary). Define METHOD, then include this.
 * The order of a stochastic method is its strong order.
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
 * A stiff method is a Rosenbrock tableau in the transformed form of Hairer and Wanner. With g = GAMMA h,
 *   (I - g J) k[j] = f(t + rk_c[j] h, y + g sum rk_a[j][i] k[i]) + GAMMA sum rk_coupling[j][i] k[i]
 *                    + rk_d[j] h df/dt,
 * and g stands for h in the other sums too. rk_e_dense estimates the interpolant's error. */
METHOD(rkf45, EXPLICIT, 5, true, "Fehlberg 4(5), advancing with the fifth order; the default")
METHOD(ck45, EXPLICIT, 5, true, "Cash-Karp 5(4)")
METHOD(dopri5, EXPLICIT, 5, true, "Dormand-Prince 5(4)")
METHOD(tsit5, EXPLICIT, 5, true, "Tsitouras 5(4); the most accurate for its cost among the fifth orders")
METHOD(dop853, EXPLICIT, 8, true, "Dormand-Prince 8(5,3); for smooth problems at tight tolerances")
METHOD(rk4, EXPLICIT, 4, false, "classical Runge-Kutta; needs --dt")
METHOD(euler, EXPLICIT, 1, false, "Euler; needs --dt")
METHOD(ros23, STIFF, 2, true, "Rosenbrock 2(3) of Shampine and Reichelt; for loose tolerances")
METHOD(rodas4, STIFF, 4, true, "Rosenbrock 4(3) of Hairer and Wanner")
METHOD(rodas5p, STIFF, 5, true, "Rosenbrock 5(4) of Steinebach; the first to try on a stiff problem")
METHOD(euler, STOCHASTIC, 0.5, false, "Euler-Maruyama, for any Ito noise; needs --dt")
METHOD(heun, STOCHASTIC, 0.5, false, "stochastic Heun, for any Stratonovich noise; needs --dt")
METHOD(sra1, STOCHASTIC, 1.5, true, "Roessler's SRA1, for additive noise")
METHOD(sriw1, STOCHASTIC, 1.5, true, "Roessler's SRIW1, for diagonal Ito noise")
