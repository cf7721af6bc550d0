#include "../bench.h"

#define WORKLOADS(X) X(lorenz) X(uneven) X(wide) X(maths) X(gbm) X(stiff) X(reduction) X(wealth) X(startup)

#define DECLARE(name) extern const Workload name##_workload;
WORKLOADS(DECLARE)

#define ADDRESS(name) &name##_workload,
const Workload *const workloads[] = {WORKLOADS(ADDRESS) NULL};
