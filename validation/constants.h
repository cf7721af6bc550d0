/* Every tuned number of validation, with its reason. tools/calibrate-validation shows what a change does to
 * honest runs, and to the smallest error that is found. */
#ifndef SHOAL_VALIDATION_CONSTANTS_H
#define SHOAL_VALIDATION_CONSTANTS_H

#define CONSTANT __attribute__((unused)) static const double

/* ---- The allowed error: FREE_TOLERANCES x tolerance + safety x (the control runs' largest error) ---- */

/* The last step and the interpolant may each err by a tolerance, in a norm that averages over the states. */
CONSTANT FREE_TOLERANCES = 4;

/* The safety covers how much the error constants of two methods differ. */
CONSTANT SAFETY_SAME = 4;     /* the control run has the run's own formula: euler, rk4, noise, games */
CONSTANT SAFETY_ADAPTIVE = 8; /* another pair of about that order, at the same tolerance */
CONSTANT SAFETY_FIXED = 16;   /* another table of order five, which no error estimate holds in check */

/* The error of ros23 is as large as its estimate, where BDF aims at a sixth of it. */
CONSTANT SAFETY_ROS23 = 48;

/* Multiplies the safety where SUNDIALS has nothing like the method: taylor and dop853, whose long steps have
 * the larger errors in between, and fixed Rosenbrock steps. */
CONSTANT SAFETY_UNLIKE = 4;

/* A control run's error in one component may happen to pass through zero. So it is taken to be at least this
 * share of the largest error among the components at that time, in tolerances. */
CONSTANT SHARED_ERROR = 0.25;

/* The errors of an integral cancel by luck, so those of its parts are added without their signs. */
enum { INTEGRAL_PARTS = 32 };

/* A control run's error is small by luck about one time in three. Among this many, one is typical. */
enum { CONTROL_RUNS = 16 };

/* Control runs this much coarser show whether a jump or a separatrix lies close by: two for each table. */
enum { COARSE_RUNS = 6 };
CONSTANT COARSENING = 8;

/* ---- What can be decided ---- */

/* An allowance above this share of a value's size could hide an error of half that size, so it passes
 * nothing. Nor does any value pass whose error is above this share of its range. */
CONSTANT WIDE = 0.25;

/* An error below this share of a value's size does not show in a plot, so a wide allowance still covers it.
 * A range below this share of the tolerance is lost in the reference's own error. */
CONSTANT SLIGHT = 0.01;

/* The least range of a component, as a share of its magnitude: a constant has none to measure errors by. */
CONSTANT LEAST_RANGE = 1e-3;

/* Above this many tolerances an allowance could hide an error of 100, so the piecewise check is run too. */
CONSTANT PIECEWISE_ABOVE = 50;

/* The piecewise check decides chaos with a save in this many steps: a few cycles, at usual tolerances. */
CONSTANT STEPS_BETWEEN_SAVES = 32;

/* Control runs can step over a pulse as the run did, and so excuse it. No tolerance explains an error that is
 * this many times that of short steps with one tolerance added for each step of the run. */
CONSTANT MISSED_PULSE = 1e3;

/* Two integrators give up near a singularity within this share of its time, or, with fixed steps, within the
 * steps that it takes to overflow. */
CONSTANT FAILURE_LEEWAY = 0.05;
CONSTANT STEPS_TO_OVERFLOW = 32;

/* ---- The reference ---- */

/* Its rtol is this share of the run's, so that its error takes no noticeable part of an allowance. */
CONSTANT REFERENCE_SHARE = 1e-4;

/* Bounds on that rtol. Loose runs still get true errors, and below the second SUNDIALS meets its rounding. */
CONSTANT LOOSEST_RTOL = 1e-10, TIGHTEST_RTOL = 1e-14;

/* What the reference resolves over a whole path. A run without a tolerance is held to this one. */
CONSTANT RESOLVED_RTOL = 1e-11;

/* It takes at least this many steps, so as to meet features that the run's steps passed over. */
CONSTANT LEAST_STEPS = 1000;

/* Under white noise it takes this many steps for each of the run's, which at order 1/2 is four times as
 * accurate. */
enum { NOISE_REFINEMENT = 16 };

/* The search for pulses calls the model about this often in a validation, and at most the second number of
 * times for a trajectory. That takes a tenth of a second. */
CONSTANT PULSE_CALLS = 0x1p22, MOST_PULSE_CALLS = 0x1p18;

/* A rise or fall is abrupt if its steepest part is this many times its mean slope. A sine has 1.6. */
CONSTANT ABRUPT = 8;

/* SUNDIALS' interpolants are noisy by a few roundings of the state, and by more where the steps grow fast. */
CONSTANT INTERPOLANT_ROUNDINGS = 16;

/* Events accumulate when this many gaps in a row have shrunk, by this factor in all. */
enum { SHRINKING_GAPS = 6 };
CONSTANT SHRINKAGE = 1e-5;

/* ---- Sensitivities ---- */

/* A difference moves the solution by about this share of its size. Its error of order four, and the
 * reference's own error divided by it, are then both near 1e-8. */
CONSTANT DIFFERENCE_SHARE = 1e-4;

/* CVODES' rtol for a derivative, a little above the rounding noise of the difference quotients in its
 * equations. */
CONSTANT DERIVATIVE_RTOL = 1e-10;

/* On a smooth path, CVODES and a central difference agree within this share of a derivative's range, or the
 * run's rtol. If they do not, the path has a jump or a kink, or CVODES has lost its accuracy. */
CONSTANT SMOOTH_AGREEMENT = 1e-6;

/* CVODES takes 0.1 to 2 times the work of the shifted solutions. At this many times, it is stuck at a jump.
 */
CONSTANT CVODES_WORK = 6;

/* As shares of their ranges, derivatives err by up to this many times as much as the states: they have the
 * sharper peaks. */
CONSTANT SAFETY_DERIVATIVE = 32;

/* A derivative's range is taken at the saves, and at this many times along the path. */
enum { CHECKPOINTS = 64 };

/* ---- Work ---- */

/* Misses a fault that touches 5% of the trajectories once in 170 validations. */
enum { DEFAULT_SAMPLE = 100 };

/* Of the costliest trajectories, and of the failed ones: faults show there first. */
enum { SUSPECTS = 4 };

/* Calls of the model in one integration, which take some seconds. */
CONSTANT DEFAULT_MAX_WORK = 1e7;

/* In multiples of that limit: when a sample that the user did not size takes no further trajectory, and when
 * it gives up the one in hand. Work is counted and not timed, so that a verdict repeats. */
CONSTANT SAMPLE_WORK = 1.5, TOTAL_WORK = 5;

/* A model can be slower than its count says. So such a sample also takes no further trajectory after half of
 * this processor time, and gives up at its end. The counted work takes less. */
CONSTANT TOTAL_SECONDS = 24;

/* SUNDIALS' own work for a call of a small model is that of about this many arithmetic operations. It grows
 * by the second number with each state. */
CONSTANT CALL_OPERATIONS = 400, STATE_OPERATIONS = 25;

/* A point of one Brownian path costs as much as this many calls. */
CONSTANT BROWNIAN_CALLS = 24;

/* Adams' method takes the problem for stiff, and leaves it to BDF, past this many calls for each step of the
 * run. */
CONSTANT CALLS_FOR_A_STEP = 500;

#endif
