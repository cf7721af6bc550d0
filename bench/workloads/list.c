/* The workloads, in the order in which they run. */
#include "../bench.h"

#define APPLIED(X) X(pollu) X(jakstat) X(heart) X(smog) X(neuron) X(bubble) X(kepler) X(outputs)
#define CLASSIC(X) X(lorenz) X(uneven) X(wide) X(maths) X(gbm) X(stiff) X(reduction) X(startup) X(wealth)
#define WORKLOADS(X) APPLIED(X) CLASSIC(X) X(sensitivity) X(switching) X(coupled) X(heyoka)

#define DECLARE(name) extern const Workload name##_workload;
WORKLOADS(DECLARE)

#define ADDRESS(name) &name##_workload,
const Workload *const workloads[] = {WORKLOADS(ADDRESS) NULL};
