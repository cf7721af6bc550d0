#include "io/archive/restore.h"

#include "base/error.h"
#include "base/util.h"
#include "io/archive/identity.h"
#include "io/archive/lines.h"
#include "io/archive/rows.h"
#include "io/archive/starts.h"
#include "options/text.h"
#include "settings/setters.h"

#include <stdlib.h>

static shoal_code load_named(shoal_archive *archive, const char *format, const char *name, void **values,
                             int64_t *count)
{
    const char *path = arena_printf(&archive->arena, format, name);
    return path ? archive_load(archive, path, STORED_DOUBLE, values, count) : FAIL_MEMORY();
}

typedef shoal_code NamedRestorer(shoal_archive *archive, shoal_solver *solver, const char *name);

static shoal_code restore_list(shoal_archive *archive, shoal_solver *solver, const char *name, bool agents)
{
    void *values = NULL;
    int64_t count = 0;
    TRY(load_named(archive, agents ? PATH_AGENT_COLUMN : PATH_COLUMN, name, &values, &count));
    const shoal_code code =
        (agents ? shoal_solver_set_agent_column : shoal_solver_set_column)(solver, name, values, count);
    free(values);
    return code;
}

static shoal_code restore_column(shoal_archive *archive, shoal_solver *solver, const char *name)
{
    return restore_list(archive, solver, name, false);
}

static shoal_code restore_agent_column(shoal_archive *archive, shoal_solver *solver, const char *name)
{
    return restore_list(archive, solver, name, true);
}

static shoal_code restore_force(shoal_archive *archive, shoal_solver *solver, const char *name)
{
    void *times = NULL, *values = NULL;
    int64_t time_count = 0, count = 0;
    TRY(load_named(archive, PATH_FORCE_TIMES, name, &times, &time_count));
    shoal_code code = load_named(archive, PATH_FORCE_VALUES, name, &values, &count);
    const shoal_force force = {.kind = SHOAL_FORCE_TABLE, .times = times, .values = values, .count = count};
    if (code == SHOAL_OK)
        code = count == time_count ? shoal_solver_set_force(solver, name, &force)
                                   : archive_damaged(archive, "a force's table");
    free(times);
    free(values);
    return code;
}

/* The fingerprint names the tables, in the order that the settings had. */
static shoal_code restore_each(shoal_archive *archive, shoal_solver *solver, const char *kind,
                               NamedRestorer *restore)
{
    for (Line line = line_first(archive_text(archive, "fingerprint")); line.text; line = line_next(line)) {
        if (!starts_with(line.text, kind))
            continue;
        const char *start = line.text + strlen(kind);
        const char *name = arena_printf(&archive->arena, "%.*s", (int)strcspn(start, " \n"), start);
        TRY(name ? restore(archive, solver, name) : FAIL_MEMORY());
    }
    return SHOAL_OK;
}

/* Leaves `values` NULL if the archive has none. The caller frees them, also after a failure. */
static shoal_code load_weights(shoal_archive *archive, const char *path, int64_t expected, void **values)
{
    int64_t count = expected;
    if (archive_entry(archive, path))
        TRY(archive_load(archive, path, STORED_DOUBLE, values, &count));
    return count == expected ? SHOAL_OK : archive_damaged(archive, path);
}

static shoal_code restore_weighted(shoal_archive *archive, shoal_solver *solver, const shoal_network *network)
{
    void *weights = NULL, *self_weights = NULL;
    shoal_code code = load_weights(archive, PATH_WEIGHTS, network->offsets[network->agents], &weights);
    if (code == SHOAL_OK)
        code = load_weights(archive, PATH_SELF_WEIGHTS, network->agents, &self_weights);
    if (code == SHOAL_OK)
        code = shoal_solver_set_weighted_network(solver, network, weights, self_weights);
    free(weights);
    free(self_weights);
    return code;
}

static shoal_code restore_given_network(shoal_archive *archive, shoal_solver *solver,
                                        const char *const *labels)
{
    void *offsets = NULL, *neighbours = NULL;
    int64_t boundaries = 0, links = 0;
    TRY(archive_load(archive, PATH_OFFSETS, STORED_INT64, &offsets, &boundaries));
    shoal_code code = archive_load(archive, PATH_NEIGHBOURS, STORED_INT32, &neighbours, &links);
    const shoal_network network = {.kind = SHOAL_NETWORK_GIVEN,
                                   .agents = boundaries - 1,
                                   .offsets = offsets,
                                   .neighbours = neighbours,
                                   .labels = labels};
    bool sound = network.agents > 0 && network.agents == archive_integer(archive, "agents", 0);
    for (int64_t i = 0; sound && i < boundaries; i++)
        sound = network.offsets[i] >= 0 && network.offsets[i] <= links;
    if (code == SHOAL_OK)
        code = sound ? restore_weighted(archive, solver, &network) : archive_damaged(archive, PATH_OFFSETS);
    free(offsets);
    free(neighbours);
    return code;
}

/* Follows the options, which name a generated network. */
static shoal_code restore_network(shoal_archive *archive, shoal_solver *solver)
{
    const int64_t agents = archive_integer(archive, "agents", 0);
    const Entry *scale = archive_entry(archive, "/agent");
    const char *const *labels = NULL;
    int64_t count = agents;
    if (scale && scale->stored == STORED_TEXT)
        TRY(archive_labels(archive, "/agent", &labels, &count));
    if (count != agents)
        return archive_damaged(archive, "/agent");
    if (archive_entry(archive, PATH_OFFSETS))
        return restore_given_network(archive, solver, labels);
    shoal_network network = solver->settings.network;
    if (network.agents != agents)
        return archive_damaged(archive, "its number of agents");
    network.labels = labels;
    return shoal_solver_set_network(solver, &network);
}

static shoal_code restore_with(shoal_archive *archive, shoal_solver *solver, OptionFilter *wanted)
{
    TRY(archive_check_states(archive, solver->settings.model));
    TRY(restore_each(archive, solver, LINE_COLUMN, restore_column));
    TRY(restore_each(archive, solver, LINE_AGENT_COLUMN, restore_agent_column));
    TRY(options_apply(solver, archive_text(archive, "options"), wanted));
    TRY(restore_ids(archive, solver));
    TRY(restore_network(archive, solver));
    return shoal_solver_set_shard(solver, archive_integer(archive, "shard", 0),
                                  archive_integer(archive, "shards", 1));
}

/* A setter that refuses what an archive holds is no mistake of the caller's. */
static shoal_code blame_archive(const shoal_archive *archive, shoal_code code)
{
    if (code != SHOAL_ERROR_USAGE)
        return code;
    return FAIL(SHOAL_ERROR_INPUT, "cannot take the settings of %s: %s", archive->path,
                shoal_error_message());
}

shoal_code restore_ensemble(shoal_archive *archive, shoal_solver *solver)
{
    return blame_archive(archive, restore_with(archive, solver, is_inherited_option));
}

static shoal_code restore_all(shoal_archive *archive, shoal_solver *solver)
{
    TRY(restore_with(archive, solver, NULL));
    TRY(restore_each(archive, solver, LINE_FORCE, restore_force));
    TRY(restore_rows(archive, solver));
    if (archive_integer(archive, "epoch", 0) == 0)
        return SHOAL_OK;
    Continuation continuation = {0};
    TRY(starts_of(archive, solver->settings.model, &continuation));
    continuation.acted_at_end = archive_integer(archive, "skips_start", 0) != 0;
    continuation.end = solver->settings.t0;
    starts_install(&solver->settings, continuation);
    return SHOAL_OK;
}

/* Works on a solver of its own, so that a failure changes nothing, and no earlier setting lingers. */
shoal_code shoal_archive_restore(shoal_archive *archive, shoal_solver *solver)
{
    TRY(check_archive(archive));
    TRY(CHECK_CHANGE(solver));
    shoal_solver *fresh = NULL;
    TRY(shoal_solver_create(solver->settings.model, &fresh));
    options_fill(&fresh->settings, &solver->settings, is_machine_option);
    const shoal_code code = blame_archive(archive, restore_all(archive, fresh));
    if (code == SHOAL_OK) {
        const Settings before = solver->settings;
        solver->settings = fresh->settings;
        solver->settings.notices = before.notices;
        fresh->settings = before;
    }
    shoal_solver_free(fresh);
    return code;
}
