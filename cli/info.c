#include "edges.h"
#include "run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const shoal_option OPTIONS[] = {
    {"edges", "I", "Options", "Print the network of realisation I, from 0, as an edge list.", "edges", false},
    {"model", "FILE", "Options", "With --edges: the model's file, if it is not built in.", "model", false},
    {"trust-model", NULL, "Options", "With --edges: compile the source inside the archive.", "model", false},
    {0},
};

static const Command INFO = {
    .name = "info",
    .usage = "FILE.h5 [options]",
    .about = "Describes a finished or partial archive: what was run, how it ended, and its datasets.",
    .options = OPTIONS,
    .least_operands = 1,
    .most_operands = 1,
    .examples = "  shoal info lorenz.h5\n"
                "  shoal info wealth.h5 --edges 0 > network.tsv\n",
};

enum { INDENT = 14, SHOWN = 84 };

/* An archive is someone else's file, so its text must not reach the terminal's controls. */
static void say_text(const char *text, size_t length)
{
    for (size_t i = 0; i < length && i < SHOWN; i++)
        say("%c", (unsigned char)text[i] < ' ' ? '?' : text[i]);
    say("%s", length > SHOWN ? "..." : "");
}

static void say_attribute(shoal_archive *archive, const char *before, const char *name)
{
    const char *text = shoal_archive_attribute(archive, name);
    if (text && *text) {
        say("%s", before);
        say_text(text, strlen(text));
    }
}

static int64_t count_attribute(shoal_archive *archive, const char *name)
{
    const char *text = shoal_archive_attribute(archive, name);
    return text ? strtoll(text, NULL, 10) : 0;
}

static void say_run(shoal_archive *archive)
{
    say_attribute(archive, "Format        ", "format_version");
    say_attribute(archive, ", written by Shoal ", "library_version");
    say_attribute(archive, "\nModel         ", "model");
    say_attribute(archive, "\nMethod        ", "method");
    say_attribute(archive, "\nPrecision     ", "precision");
    say_attribute(archive, "\nDevice        ", "device");
    say_attribute(archive, "\nTime          ", "t0");
    say_attribute(archive, " to ", "t1");
    say_attribute(archive, "\nContinues     ", "continued_from");
    say("\n");
}

static void say_ensemble(shoal_archive *archive)
{
    const int64_t points = count_attribute(archive, "points"), repeats = count_attribute(archive, "repeats");
    const int64_t first = count_attribute(archive, "first"), count = count_attribute(archive, "count");
    const int64_t shards = count_attribute(archive, "shards"), agents = count_attribute(archive, "agents");
    say("Trajectories  %s: %s point%s x %s repeat%s\n",
        figure_count(count_attribute(archive, "trajectories")).text, figure_count(points).text,
        points == 1 ? "" : "s", figure_count(repeats).text, repeats == 1 ? "" : "s");
    if (shards > 1)
        say("Shard         %" PRId64 "/%" PRId64 ": %s trajectories from index %s\n",
            count_attribute(archive, "shard"), shards, figure_count(count).text, figure_count(first).text);
    if (agents > 0)
        say("Agents        %s%s\n", figure_count(agents).text,
            shoal_archive_find(archive, "/provenance/network/weights") ||
                    shoal_archive_find(archive, "/provenance/network/self_weights")
                ? ", with weighted links"
                : "");
}

/* `group` has the id of each row. */
static void say_rows(const shoal_archive *archive, const char *title, const char *group)
{
    const shoal_array *rows = shoal_archive_find(archive, group);
    if (rows)
        say("%-*s%s row%s\n", INDENT, title, figure_count(rows->shape[0]).text,
            rows->shape[0] == 1 ? "" : "s");
}

static void say_labels(shoal_archive *archive, const char *title, const char *path)
{
    enum { MOST = 12 };
    const char *label = NULL;
    int64_t i = 0;
    for (; i <= MOST && (label = shoal_archive_label(archive, path, i)); i++) {
        say("%-*s", i == 0 ? INDENT : 1, i == 0 ? title : "");
        say_text(i < MOST ? label : "...", i < MOST ? strlen(label) : 3);
    }
    say("%s", i > 0 ? "\n" : "");
}

static shoal_code say_outcome(shoal_archive *archive)
{
    static const char path[] = "/provenance/tally";
    int64_t tally[SHOAL_STATUSES + 2] = {0};
    const shoal_array *array = shoal_archive_find(archive, path);
    if (!array || array->rank != 1 || array->type != SHOAL_INT64)
        return SHOAL_OK;
    const shoal_code code = shoal_archive_read(archive, path, 0, SHOAL_STATUSES + 2, tally);
    if (code)
        return code;
    say("Steps         %s accepted, %s rejected\n", figure_count(tally[SHOAL_STATUSES]).text,
        figure_count(tally[SHOAL_STATUSES + 1]).text);
    say("\nStatuses%s\n",
        tally[SHOAL_PENDING] > 0 ? " (unfinished: run the same command with --resume)" : "");
    summary_statuses(tally, 2);
    return SHOAL_OK;
}

static void say_options(shoal_archive *archive)
{
    const char *line = shoal_archive_attribute(archive, "options");
    say("\nOptions\n");
    for (; line && *line; line += strspn(line, "\n")) {
        const size_t length = strcspn(line, "\n");
        say("  %s", strcspn(line, " \n") == 1 ? "-" : "--");
        say_text(line, length);
        say("\n");
        line += length;
    }
}

/* Scales and provenance only describe the others. */
static bool is_result(const shoal_array *array)
{
    const char *name = strrchr(array->path, '/');
    const bool is_scale = array->rank == 1 && name && array->axes[0] && !strcmp(name + 1, array->axes[0]);
    return strncmp(array->path, "/provenance/", 12) != 0 && (!is_scale || !strncmp(array->path, "/grid/", 6));
}

static void say_datasets(const shoal_archive *archive)
{
    enum { COLUMN = 30 };
    say("\nDatasets\n");
    for (int64_t i = 0; shoal_archive_get(archive, i); i++) {
        const shoal_array *array = shoal_archive_get(archive, i);
        if (!is_result(array))
            continue;
        const size_t length = strlen(array->path);
        say("  ");
        say_text(array->path, length);
        say("%*s", length < COLUMN ? (int)(COLUMN - length) : 1, "");
        for (int axis = 0; axis < array->rank; axis++) {
            const char *name = array->axes[axis] ? array->axes[axis] : "";
            say("%s", axis > 0 ? " x " : "");
            say_text(name, strlen(name));
            say(" (%s)", figure_count(array->shape[axis]).text);
        }
        say("\n");
    }
}

static int describe(shoal_archive *archive)
{
    say_run(archive);
    say_ensemble(archive);
    say_rows(archive, "Schedule", "/provenance/schedule/group");
    say_rows(archive, "Observations", "/provenance/observations/group");
    say_labels(archive, "Inputs", "/input");
    say_labels(archive, "Components", "/component");
    const shoal_code code = say_outcome(archive);
    if (code)
        return complain_of(code);
    say_options(archive);
    say_datasets(archive);
    return EXIT_DONE;
}

static int info(const Arguments *arguments, __attribute__((unused)) const void *context)
{
    const bool edges = arguments_find(arguments, "edges") != NULL;
    if (!edges && arguments->given_count > 0)
        return complain(EXIT_USAGE, "--%s is only for --edges", arguments->given[0].option->name);
    shoal_archive *archive = NULL;
    const shoal_code code = shoal_archive_open(arguments->operands[0], &archive);
    if (code)
        return complain_of(code);
    const int status = edges ? edges_print(archive, arguments) : describe(archive);
    shoal_archive_close(archive);
    return status;
}

int command_info(int argc, char **argv) { return command_perform(&INFO, argc, argv, info, NULL); }
