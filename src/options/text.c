/* The printers of the table's rows. */
#include "options/text.h"

#include "model/model.h"
#include "options/table.h"

#include <inttypes.h>
#include <math.h>

#define REAL(value) number_format(value).text
#define PRINTER(name)                                                                                        \
    void name(__attribute__((unused)) const Option *option, const Settings *settings, Text *out)

/* The row's member in some settings. */
#define MEMBER(type, source) (*(const type *)((const char *)(source) + option->offset))
#define IS_PRINTED(type) (option->print_default || MEMBER(type, settings) != MEMBER(type, &DEFAULT_SETTINGS))

PRINTER(print_switch)
{
    if (IS_PRINTED(bool))
        text_printf(out, "%s\n", option->about.name);
}

PRINTER(print_real)
{
    if (IS_PRINTED(double) && !isnan(MEMBER(double, settings)))
        text_printf(out, "%s %s\n", option->about.name, REAL(MEMBER(double, settings)));
}

PRINTER(print_count)
{
    if (IS_PRINTED(int64_t))
        text_printf(out, "%s %" PRId64 "\n", option->about.name, MEMBER(int64_t, settings));
}

PRINTER(print_int)
{
    if (IS_PRINTED(int))
        text_printf(out, "%s %d\n", option->about.name, MEMBER(int, settings));
}

PRINTER(print_word)
{
    if (IS_PRINTED(int))
        text_printf(out, "%s %s\n", option->about.name, option->words[MEMBER(int, settings)]);
}

/* Ends the line. */
static void put_list(Text *out, const Doubles *list)
{
    for (int64_t i = 0; i < list->count; i++)
        text_printf(out, "%s%c", REAL(list->values[i]), i + 1 < list->count ? ',' : '\n');
}

static void describe_assignment(const Assignment *entry, const char *name, Text *out)
{
    switch (entry->origin) {
    case ORIGIN_VALUE:
        text_printf(out, "set %s=%s\n", name, REAL(entry->a));
        break;
    case ORIGIN_LINEAR:
    case ORIGIN_LOG:
        text_printf(out, "sweep %s=%s:%s:%" PRId64 "%s\n", name, REAL(entry->a), REAL(entry->b), entry->count,
                    entry->origin == ORIGIN_LOG ? ":log" : "");
        break;
    case ORIGIN_LIST:
        text_printf(out, "sweep %s=", name);
        put_list(out, &entry->list);
        break;
    case ORIGIN_SAMPLE:
    case ORIGIN_AGENT_SAMPLE:
        text_printf(out, "%s %s=%s:%s:%s\n", entry->origin == ORIGIN_SAMPLE ? "sample" : "agent-sample", name,
                    DISTRIBUTION_WORDS[entry->distribution], REAL(entry->a), REAL(entry->b));
        break;
    case ORIGIN_COLUMN:
    case ORIGIN_AGENT_COLUMN:
        break;
    }
}

/* Prints set, sweep, sample and agent-sample together, since their order matters. */
PRINTER(print_assignments)
{
    for (int64_t i = 0; i < settings->assignment_count; i++) {
        const Assignment *entry = &settings->assignments[i];
        describe_assignment(entry, settings_slot_label(settings, entry->slot), out);
    }
}

PRINTER(print_seed) { text_printf(out, "seed %" PRIu64 "\n", settings->seed); }

PRINTER(print_time)
{
    if (settings->has_time)
        text_printf(out, "time %s:%s\n", REAL(settings->t0), REAL(settings->t1));
}

PRINTER(print_method)
{
    if (settings->method)
        text_printf(out, "method %s\n", settings->method);
}

PRINTER(print_atol)
{
    text_printf(out, "atol %s\n", REAL(settings->atol));
    for (int64_t i = 0; i < shoal_model_count(settings->model, SHOAL_STATE); i++)
        if (!isnan(settings->state_atol[i]))
            text_printf(out, "atol %s=%s\n", shoal_model_label(settings->model, SHOAL_STATE, i),
                        REAL(settings->state_atol[i]));
}

PRINTER(print_stops)
{
    if (settings->stops.count > 0)
        text_printf(out, "stops ");
    put_list(out, &settings->stops);
}

PRINTER(print_nonnegative)
{
    int64_t named = 0;
    for (int64_t i = 0; i < shoal_model_count(settings->model, SHOAL_STATE); i++)
        if (settings->nonnegative[i])
            text_printf(out, "%s%s", named++ ? "," : "nonnegative ",
                        shoal_model_label(settings->model, SHOAL_STATE, i));
    if (named > 0)
        text_printf(out, "\n");
}

PRINTER(print_saves)
{
    if (settings->save_rule == SAVE_TIMES) {
        text_printf(out, "save-at ");
        put_list(out, &settings->save_times);
    } else if (settings->save_rule == SAVE_EVERY) {
        text_printf(out, "save-every %s\n", REAL(settings->save_every));
    } else {
        text_printf(out, "save %" PRId64 "\n", settings->save_rule == SAVE_COUNT ? settings->save_count : 1);
    }
}

PRINTER(print_keep)
{
    if (settings->keep_rule == KEEP_NONE)
        text_printf(out, "keep none\n");
    for (int64_t i = 0; i < settings->kept_count; i++)
        text_printf(out, "%s%s%c", i == 0 ? "keep " : "",
                    model_component_label(settings->model, settings->kept[i]),
                    i + 1 < settings->kept_count ? ',' : '\n');
}

PRINTER(print_sensitivities)
{
    for (int64_t i = 0; i < settings->sensitivity_count; i++)
        text_printf(out, "%s%s%c", i == 0 ? "sensitivity " : "",
                    settings_slot_label(settings, settings->sensitivities[i]),
                    i + 1 < settings->sensitivity_count ? ',' : '\n');
}

PRINTER(print_shard)
{
    text_printf(out, "shard %" PRId64 "/%" PRId64 "\n", settings->shard, settings->shards);
}

static void describe_force(const shoal_model *model, const Forcing *force, Text *out)
{
    const Number scale = number_format(force->scale);
    text_printf(out, "force %s=%s:%s=%s", shoal_model_label(model, SHOAL_PARAM, force->param),
                FORCE_WORDS[force->kind], force->kind == SHOAL_FORCE_UNIFORM ? "width" : "sigma",
                force->scale_param < 0 ? scale.text
                                       : shoal_model_label(model, SHOAL_PARAM, force->scale_param));
    if (force->kind == SHOAL_FORCE_OU)
        text_printf(out, ",tau=%s", REAL(force->tau));
    text_printf(out, ",dt=%s\n", REAL(force->dt));
}

PRINTER(print_forces)
{
    for (int64_t i = 0; i < settings->forcing_count; i++)
        if (settings->forcings[i].kind != SHOAL_FORCE_TABLE)
            describe_force(settings->model, &settings->forcings[i], out);
}

/* Prints record and stop-after, event by event. */
PRINTER(print_events)
{
    for (int64_t i = 0; i < shoal_model_count(settings->model, SHOAL_EVENT); i++) {
        const shoal_event_plan *event = &settings->events[i];
        const char *name = shoal_model_label(settings->model, SHOAL_EVENT, i);
        if (event->records > 0)
            text_printf(out, "record %s:%" PRId64 ":skip=%" PRId64 "\n", name, event->records, event->skip);
        if (event->stop_after > 0)
            text_printf(out, "stop-after %s:%" PRId64 "\n", name, event->stop_after);
    }
}

/* Ends the line. */
static void put_statistics(Text *out, unsigned statistics)
{
    for (unsigned bit = 1; bit <= statistics; bit *= 2)
        if (statistics & bit)
            text_printf(out, "%s%c", statistic_name((shoal_statistic)bit),
                        2 * bit <= statistics ? ',' : '\n');
}

static void describe_reducings(const shoal_model *model, const char *option, const Reducing *list,
                               int64_t count, Text *out)
{
    for (int64_t i = 0; i < count; i++) {
        text_printf(out, "%s %s:", option, model_component_label(model, list[i].component));
        put_statistics(out, list[i].statistics);
    }
}

PRINTER(print_summaries)
{
    describe_reducings(settings->model, "summary", settings->summaries, settings->summary_count, out);
    for (int64_t i = 0; i < settings->figure_summary_count; i++) {
        const FigureSummary *summary = &settings->figure_summaries[i];
        text_printf(out, "summary %s_%s:", model_component_label(settings->model, summary->component),
                    statistic_name(summary->figure));
        put_statistics(out, summary->statistics);
    }
}

PRINTER(print_populations)
{
    describe_reducings(settings->model, "population", settings->populations, settings->population_count, out);
}

PRINTER(print_histograms)
{
    for (int64_t i = 0; i < settings->histogram_count; i++) {
        const Binning *histogram = &settings->histograms[i];
        text_printf(out, "histogram %s=%s:%s:%" PRId64 "\n", histogram->name, REAL(histogram->low),
                    REAL(histogram->high), histogram->bins);
    }
}

PRINTER(print_network)
{
    const shoal_network *network = &settings->network;
    if (network->kind < SHOAL_NETWORK_COMPLETE)
        return;
    text_printf(out, "network %s:", NETWORK_WORDS[network->kind - SHOAL_NETWORK_COMPLETE]);
    if (network->kind == SHOAL_NETWORK_GRID)
        text_printf(out, "%" PRId64 ":%" PRId64, network->width, network->agents / network->width);
    else if (network->kind == SHOAL_NETWORK_COMPLETE)
        text_printf(out, "%" PRId64, network->agents);
    else
        text_printf(out, "%" PRId64 ":%s", network->agents, REAL(network->degree));
    if (network->kind == SHOAL_NETWORK_WS)
        text_printf(out, ":%s", REAL(network->rewiring));
    text_printf(out, "\n");
}

static void describe(const Settings *settings, bool machine, Text *out)
{
    const Option *option = NULL;
    for (int64_t i = 0; (option = option_at(i)); i++)
        if (option->print && option->traits.machine == machine)
            option->print(option, settings, out);
}

void options_describe(const Settings *settings, Text *out) { describe(settings, false, out); }
void options_describe_machine(const Settings *settings, Text *out) { describe(settings, true, out); }
