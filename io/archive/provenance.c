/* Writes all that is needed to repeat a run. restore.c reads it. */
#include "base/error.h"
#include "io/archive/layout.h"
#include "io/archive/rows.h"
#include "io/archive/starts.h"
#include "model/model.h"
#include "options/text.h"
#include "stats/stats.h"

/* Frees the text. */
static void add_text_attribute(Builder *builder, const char *name, Text *text)
{
    builder_keep(builder, text->failed ? FAIL_MEMORY() : SHOAL_OK);
    builder_text(builder, name, text_get(text));
    text_free(text);
}

static void add_description(Builder *builder, const shoal_solver *solver, const Identity *identity,
                            const char *device)
{
    const shoal_plan *view = &solver->plan.view;
    builder_text(builder, "format", FORMAT_NAME);
    builder_integer(builder, "format_version", FORMAT_VERSION);
    builder_text(builder, "library_version", shoal_version());
    builder_text(builder, "device", device);
    builder_text(builder, "model", shoal_model_name(view->model));
    builder_text(builder, "method", view->method ? view->method->name : "none");
    builder_text(builder, "precision", view->precision == SHOAL_F32 ? "f32" : "f64");
    builder_attribute(builder, "t0", STORED_DOUBLE, &view->t0);
    builder_attribute(builder, "t1", STORED_DOUBLE, &view->t1);
    builder_text(builder, "options", text_get(&identity->options));
    builder_text(builder, "fingerprint", text_get(&identity->fingerprint));
    Text machine = {0};
    options_describe_machine(&solver->settings, &machine);
    add_text_attribute(builder, "machine_options", &machine);
}

static void add_extent(Builder *builder, const Plan *plan)
{
    const shoal_plan *view = &plan->view;
    Text grid = {0};
    int64_t table_rows = view->points;
    for (int64_t i = 0; i < view->sweep_count; i++) {
        text_printf(&grid, "%s%s", i > 0 ? " " : "", view->sweeps[i].name);
        table_rows /= view->sweeps[i].count;
    }
    add_text_attribute(builder, "grid", &grid);
    builder_integer(builder, "table_rows", table_rows);
    builder_integer(builder, "points", view->points);
    builder_integer(builder, "repeats", view->repeats);
    builder_integer(builder, "trajectories", view->trajectories);
    builder_integer(builder, "agents", view->agents);
    builder_integer(builder, "shard", plan->settings->shard);
    builder_integer(builder, "shards", plan->settings->shards);
    builder_integer(builder, "first", view->first);
    builder_integer(builder, "count", view->count);
}

static void add_model(Builder *builder, const shoal_model *model)
{
    int64_t count = 0;
    const Source *sources = model_sources(model, &count);
    const char **texts = arena_take(&builder->arena, 2 * count, sizeof *texts);
    for (int64_t i = 0; texts && i < count; i++) {
        texts[i] = sources[i].path;
        texts[count + i] = sources[i].text;
    }
    if (!builder_keep(builder, texts ? SHOAL_OK : FAIL_MEMORY()))
        return;
    builder_add_list(builder, PATH_FILES, NULL, STORED_TEXT, count, texts);
    builder_add_list(builder, PATH_SOURCES, path_leaf(PATH_FILES), STORED_TEXT, count, texts + count);
    const char *const *macros = model_defines(model);
    for (count = 0; macros[count]; count++) {
    }
    if (count > 0)
        builder_add_list(builder, PATH_MACROS, NULL, STORED_TEXT, count, macros);
}

static void add_doubles(Builder *builder, const char *format, const char *name, const Doubles *list)
{
    /* No name in a model has a hyphen, so none can clash with this axis. */
    builder_add_list(builder, builder_path(builder, format, name), "table-row", STORED_DOUBLE, list->count,
                     list->values);
}

static void add_bulk_inputs(Builder *builder, const Settings *settings)
{
    for (int64_t i = 0; i < settings->assignment_count; i++) {
        const Assignment *entry = &settings->assignments[i];
        if (entry->origin == ORIGIN_COLUMN || entry->origin == ORIGIN_AGENT_COLUMN)
            add_doubles(builder, entry->origin == ORIGIN_COLUMN ? PATH_COLUMN : PATH_AGENT_COLUMN,
                        settings_slot_label(settings, entry->slot), &entry->list);
    }
    for (int64_t i = 0; i < settings->forcing_count; i++) {
        const Forcing *force = &settings->forcings[i];
        if (force->kind != SHOAL_FORCE_TABLE)
            continue;
        add_doubles(builder, PATH_FORCE_TIMES, settings_slot_label(settings, force->param), &force->times);
        add_doubles(builder, PATH_FORCE_VALUES, settings_slot_label(settings, force->param), &force->values);
    }
    const shoal_network *network = &settings->network;
    if (network->kind != SHOAL_NETWORK_GIVEN)
        return;
    builder_add_list(builder, PATH_OFFSETS, "boundary", STORED_INT64, network->agents + 1, network->offsets);
    builder_add_list(builder, PATH_NEIGHBOURS, "link", STORED_INT32, network->offsets[network->agents],
                     network->neighbours);
    if (settings->weights)
        builder_add_list(builder, PATH_WEIGHTS, "link", STORED_DOUBLE, network->offsets[network->agents],
                         settings->weights);
    if (settings->self_weights)
        builder_add_list(builder, PATH_SELF_WEIGHTS, "node", STORED_DOUBLE, network->agents,
                         settings->self_weights);
}

typedef struct StartsCopy {
    Builder *builder;
    int64_t first;
} StartsCopy;

static shoal_code copy_starts(void *context, int64_t first, int64_t count, int64_t width,
                              const double *states)
{
    (void)width;
    const StartsCopy *copy = context;
    builder_write(copy->builder, PATH_START, STORED_DOUBLE, first - copy->first, count, states);
    return copy->builder->code;
}

static void add_sample_keys(Builder *builder, const Plan *plan)
{
    Text keys = {0};
    for (int i = 0; i < plan->inputs.input_count + plan->inputs.agent_input_count; i++) {
        const char *name = i < plan->inputs.input_count
                               ? plan->view.inputs[i]
                               : plan->view.agent_inputs[i - plan->inputs.input_count];
        if (plan->inputs.inputs[i].kind > INPUT_LIST)
            text_printf(&keys, "%s %d\n", name, (int)plan->inputs.inputs[i].key);
    }
    if (keys.length > 0 || keys.failed)
        add_text_attribute(builder, "sample_keys", &keys);
}

static void add_continuation(Builder *builder, const Plan *plan, const Identity *identity)
{
    const Continuation *continuation = &plan->settings->continuation;
    builder_integer(builder, "setup_seed",
                    (int64_t)(continuation->read ? continuation->setup_seed : plan->settings->seed));
    add_sample_keys(builder, plan);
    if (!continuation->read)
        return;
    builder_integer(builder, "setup_points", continuation->setup_points);
    builder_integer(builder, "epoch", (int64_t)continuation->epoch);
    builder_text(builder, "continued_from", starts_origin(continuation)->origin);
    builder_integer(builder, "continued_identity", (int64_t)starts_origin(continuation)->identity);
    builder_integer(builder, "start_digest", (int64_t)identity->start_digest);
    if (plan->view.skips_start)
        builder_integer(builder, "skips_start", 1);
    if (plan->view.keep_none)
        return;
    shoal_array start = plan->fields[FIELD_STATE_END].array;
    start.path = PATH_START;
    builder_add(builder, &start, STORED_DOUBLE);
    StartsCopy copy = {builder, plan->view.first};
    if (builder->code == SHOAL_OK)
        builder_keep(builder, starts_visit(plan, copy_starts, &copy));
}

/* A shard can begin and end inside a point, whose statistics a merge completes from the raw accumulators. */
static void add_shard_ends(Builder *builder, const Stats *stats)
{
    const shoal_array aggregates = {.path = PATH_END_AGGREGATES,
                                    .rank = 2,
                                    .shape = {2, stats_aggregate_bytes(stats)},
                                    .axes = {"end", "byte"}};
    builder_add(builder, &aggregates, STORED_UINT8);
    Text layout = {0};
    stats_save(stats, &layout);
    builder_keep(builder, layout.failed ? FAIL_MEMORY() : SHOAL_OK);
    builder_add_list(builder, PATH_AGGREGATE_LAYOUT, "letter", STORED_UINT8, (int64_t)layout.length,
                     layout.data);
    text_free(&layout);
}

static void add_outcome(Builder *builder, int64_t count)
{
    const int64_t figures[TALLY_FIGURES] = {[SHOAL_PENDING] = count};
    builder_add_list(builder, "/provenance/figure", NULL, STORED_TEXT, TALLY_FIGURES, TALLY_NAMES);
    builder_add_list(builder, PATH_TALLY, "figure", STORED_INT64, TALLY_FIGURES, figures);
    static const char no_devices[LINE_BYTES];
    builder_add_list(builder, PATH_DEVICES, "line", STORED_LINE, 1, no_devices);
}

void layout_provenance(Builder *builder, const shoal_solver *solver, const Identity *identity,
                       const char *device)
{
    add_description(builder, solver, identity, device);
    add_extent(builder, &solver->plan);
    add_model(builder, solver->settings.model);
    add_outcome(builder, solver->plan.view.count);
    add_bulk_inputs(builder, solver->plan.settings);
    rows_store(builder, &solver->plan);
    add_continuation(builder, &solver->plan, identity);
    if (solver->stats && solver->settings.shards > 1)
        add_shard_ends(builder, solver->stats);
}
