#include "io/archive/identity.h"

#include "base/error.h"
#include "base/util.h"
#include "io/archive/digest.h"
#include "io/archive/lines.h"
#include "io/archive/rows.h"
#include "io/archive/starts.h"
#include "model/model.h"
#include "options/text.h"

#include <inttypes.h>
#include <stdio.h>

enum { SHOWN_LETTERS = 80 };

static void add_digest(Text *text, const char *what, const char *name, uint64_t digest)
{
    text_printf(text, "%s%s #%016" PRIx64 "\n", what, name, digest);
}

static uint64_t digest_doubles(const Doubles *list, uint64_t seed)
{
    return digest_bytes(list->values, list->count * (int64_t)sizeof(double), seed);
}

/* The main file's name does not count: a job may reach it by another path. */
static void add_model(Text *text, const shoal_model *model)
{
    int64_t count = 0;
    const Source *sources = model_sources(model, &count);
    for (int64_t i = 0; i < count; i++)
        add_digest(text, i == 0 ? "model source" : "model include ", i == 0 ? "" : sources[i].path,
                   digest_bytes(sources[i].text, (int64_t)strlen(sources[i].text), 0));
    for (const char *const *macro = model_defines(model); *macro; macro++)
        text_printf(text, "macro %s\n", *macro);
}

static void add_network(Text *text, const Settings *settings)
{
    const shoal_network *network = &settings->network;
    if (network->kind == SHOAL_NETWORK_GIVEN) {
        const uint64_t offsets =
            digest_bytes(network->offsets, (network->agents + 1) * (int64_t)sizeof(int64_t), 0);
        add_digest(text, "given network", "",
                   digest_bytes(network->neighbours,
                                network->offsets[network->agents] * (int64_t)sizeof(int32_t), offsets));
    }
    if (settings->weights)
        add_digest(
            text, "link weights", "",
            digest_bytes(settings->weights, network->offsets[network->agents] * (int64_t)sizeof(double), 0));
    if (settings->self_weights)
        add_digest(text, "self-loop weights", "",
                   digest_bytes(settings->self_weights, network->agents * (int64_t)sizeof(double), 0));
    if (!network->labels)
        return;
    uint64_t digest = 0;
    for (int64_t i = 0; i < network->agents; i++)
        digest = digest_bytes(network->labels[i], (int64_t)strlen(network->labels[i]) + 1, digest);
    add_digest(text, "agent labels", "", digest);
}

static void add_tables(Text *text, const Settings *settings)
{
    for (int64_t i = 0; i < settings->assignment_count; i++) {
        const Assignment *entry = &settings->assignments[i];
        if (entry->origin == ORIGIN_COLUMN || entry->origin == ORIGIN_AGENT_COLUMN)
            add_digest(text, entry->origin == ORIGIN_COLUMN ? LINE_COLUMN : LINE_AGENT_COLUMN,
                       settings_slot_label(settings, entry->slot), digest_doubles(&entry->list, 0));
    }
    for (int64_t i = 0; i < settings->forcing_count; i++) {
        const Forcing *force = &settings->forcings[i];
        if (force->kind == SHOAL_FORCE_TABLE)
            add_digest(text, LINE_FORCE, settings_slot_label(settings, force->param),
                       digest_doubles(&force->values, digest_doubles(&force->times, 0)));
    }
}

static shoal_code add_to_sum(void *context, int64_t first, int64_t count, int64_t width, const double *states)
{
    uint64_t *sum = context;
    for (int64_t row = 0; row < count; row++)
        *sum += digest_bytes(states + row * width, width * (int64_t)sizeof *states, (uint64_t)(first + row));
    return SHOAL_OK;
}

shoal_code identity_of(const shoal_solver *solver, Identity *identity)
{
    *identity = (Identity){0};
    Settings settings = *solver->plan.settings;
    settings.method = solver->plan.view.method ? solver->plan.view.method->name : NULL;
    options_describe(&settings, &identity->options);

    Text *text = &identity->fingerprint;
    text_printf(text, "library version %s\n", shoal_version());
    add_model(text, settings.model);
    add_tables(text, &settings);
    rows_fingerprint(&solver->plan, text);
    add_network(text, &settings);
    if (settings.continuation.read) {
        add_digest(text, "continued run", "", starts_origin(&settings.continuation)->identity);
        TRY(starts_visit(&solver->plan, add_to_sum, &identity->start_digest));
    }
    return text->failed || identity->options.failed ? FAIL_MEMORY() : SHOAL_OK;
}

void identity_free(Identity *identity)
{
    text_free(&identity->options);
    text_free(&identity->fingerprint);
}

static bool has_line(const char *text, Line wanted)
{
    Line line = line_first(text);
    while (line.text && !line_equals(line, wanted))
        line = line_next(line);
    return line.text != NULL;
}

static Line first_missing(const char *text, const char *from)
{
    Line line = line_first(text);
    while (line.text && has_line(from, line))
        line = line_next(line);
    return line;
}

/* The part of a line that says what it is about: "sweep rho", "rtol" or "table column a". */
static Line subject_of(Line line)
{
    const size_t to_value = strcspn(line.text, "=#\n");
    return (Line){line.text, to_value < line.length ? to_value - (to_value > 0 && line.text[to_value] == '#')
                                                    : strcspn(line.text, " \n")};
}

static Line counterpart(Line wanted, const char *text, const char *wanted_text)
{
    Line line = line_first(text);
    while (line.text && (!line_equals(subject_of(line), subject_of(wanted)) || has_line(wanted_text, line)))
        line = line_next(line);
    return line;
}

typedef struct Quote {
    char text[SHOWN_LETTERS + 8];
} Quote;

static Quote quote(Line line)
{
    Quote shown;
    (void)snprintf(shown.text, sizeof shown.text, "%.*s%s", (int)min_i64((int64_t)line.length, SHOWN_LETTERS),
                   line.text, line.length > SHOWN_LETTERS ? "..." : "");
    return shown;
}

static shoal_code fail_at(Line line, const char *owner, Line other, const char *other_owner)
{
    const Quote what = quote(memchr(line.text, '#', line.length) ? subject_of(line) : line);
    if (!other.text)
        return FAIL(SHOAL_ERROR_INPUT, "%s has '%s', and %s has not", owner, what.text, other_owner);
    if (memchr(line.text, '#', line.length) || strcmp(what.text, quote(other).text) == 0)
        return FAIL(SHOAL_ERROR_INPUT, "the %s differs between %s and %s", quote(subject_of(line)).text,
                    owner, other_owner);
    return FAIL(SHOAL_ERROR_INPUT, "%s has '%s', and %s has '%s'", owner, what.text, other_owner,
                quote(other).text);
}

/* The order of constant values changes nothing. */
static Line skip_constants(Line line)
{
    while (line.text && starts_with(line.text, "set "))
        line = line_next(line);
    return line;
}

shoal_code identity_compare(const char *text, const char *owner, const char *other_text,
                            const char *other_owner)
{
    if (strcmp(text, other_text) == 0)
        return SHOAL_OK;
    Line line = first_missing(text, other_text), other = first_missing(other_text, text);
    if (line.text)
        return fail_at(line, owner, counterpart(line, other_text, text), other_owner);
    if (other.text)
        return fail_at(other, other_owner, line, owner);
    line = skip_constants(line_first(text));
    other = skip_constants(line_first(other_text));
    while (line.text && other.text && line_equals(line, other)) {
        line = skip_constants(line_next(line));
        other = skip_constants(line_next(other));
    }
    if (!line.text || !other.text)
        return SHOAL_OK;
    return FAIL(SHOAL_ERROR_INPUT, "%s and %s have '%s' and '%s' in different orders", owner, other_owner,
                quote(subject_of(line)).text, quote(subject_of(other)).text);
}

shoal_code identity_check(const Identity *identity, const shoal_solver *solver, const shoal_archive *archive)
{
    const char *theirs = "the archive", *ours = "this run";
    TRY(identity_compare(archive_text(archive, "fingerprint"), theirs, text_get(&identity->fingerprint),
                         ours));
    TRY(identity_compare(archive_text(archive, "options"), theirs, text_get(&identity->options), ours));
    const int64_t shard = archive_integer(archive, "shard", 0),
                  shards = archive_integer(archive, "shards", 0);
    if (shard != solver->settings.shard || shards != solver->settings.shards)
        return FAIL(SHOAL_ERROR_INPUT,
                    "%s is shard %" PRId64 "/%" PRId64 ", and %s is shard %" PRId64 "/%" PRId64, theirs,
                    shard, shards, ours, solver->settings.shard, solver->settings.shards);
    const shoal_plan *plan = &solver->plan.view;
    if (archive->shard.first != plan->first || range_count(archive->shard) != plan->count)
        return archive_damaged(archive, "its counts of trajectories");
    if ((uint64_t)archive_integer(archive, "start_digest", 0) != identity->start_digest)
        return FAIL(SHOAL_ERROR_INPUT, "the end states that %s continues from have changed", ours);
    return SHOAL_OK;
}
