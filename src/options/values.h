/* The options whose values have parts. Each reads its text and calls a typed setter. */
#ifndef SHOAL_OPTIONS_VALUES_H
#define SHOAL_OPTIONS_VALUES_H

#include <shoal/shoal.h>

typedef shoal_code OptionReader(shoal_solver *solver, const char *value);

OptionReader option_set, option_sweep, option_sample, option_agent_sample, option_columns, option_seed;
OptionReader option_time, option_atol, option_stops, option_save_at;
OptionReader option_backend, option_precision, option_shard;
OptionReader option_record, option_stop_after, option_summary, option_population, option_histogram;
OptionReader option_force, option_network;

/* Keeps the absolute tolerance. */
shoal_code set_rtol(shoal_solver *solver, double rtol);

/* Whether a value of --force or --network names a file. */
bool force_names_file(const char *value);
bool network_names_file(const char *value);

/* The words for shoal_backend, shoal_precision, shoal_distribution and shoal_force_kind, in their order, and
 * for the shoal_network_kind values from SHOAL_NETWORK_COMPLETE on. Each list ends with NULL. */
extern const char *const BACKEND_WORDS[], *const PRECISION_WORDS[], *const DISTRIBUTION_WORDS[];
extern const char *const FORCE_WORDS[], *const NETWORK_WORDS[];

#endif
