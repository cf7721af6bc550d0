// Boost.odeint on one thread: Dormand and Prince's pair on std::array, with the system inlined.
#include "peer.h"

#include <algorithm>
#include <array>
#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/stepper/generation.hpp>
#include <boost/numeric/odeint/stepper/runge_kutta_dopri5.hpp>
#include <chrono>
#include <cmath>
#include <cstring>
#include <vector>

using real = double;
#include "../systems.h"

namespace odeint = boost::numeric::odeint;

template <size_t dim, void (*start)(real, real *), void (*rhs)(real, const real *, real, real *)>
static const char *run(const Job *job, Outcome *outcome)
{
    using State = std::array<real, dim>;
    std::vector<State> ends(job->count);
    const auto began = std::chrono::steady_clock::now();
    for (int64_t i = 0; i < job->count; i++) {
        const real p = job->values[i];
        State y;
        start(p, y.data());
        odeint::integrate_adaptive(
            odeint::make_controlled<odeint::runge_kutta_dopri5<State>>(job->atol, job->rtol),
            [p](const State &s, State &d, real t) { rhs(t, s.data(), p, d.data()); }, y, 0.0, job->t1, 0.01);
        ends[i] = y;
    }
    outcome->seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    for (int64_t i = 0; i < job->count; i += job->every)
        std::copy(ends[i].begin(), ends[i].end(), job->sample + i / job->every * dim);
    return nullptr;
}

const char *peer_solve(const Job *job, Outcome *outcome)
{
    if (!std::strcmp(job->system, "lorenz"))
        return run<3, lorenz_start, lorenz_rhs>(job, outcome);
    if (!std::strcmp(job->system, "pendulum"))
        return run<2, pendulum_start, pendulum_rhs>(job, outcome);
    return "no such system";
}
