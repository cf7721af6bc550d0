#include "command.h"

#include <limits.h>

static const shoal_option OPTIONS[] = {
    {"o", "OUT.h5", "Options", "The archive to write.", "o", false},
    {"compress", NULL, "Options", "Compress the datasets, without loss.", NULL, false},
    {"overwrite", NULL, "Options", "Replace an existing archive.", NULL, false},
    {0},
};

static const Command MERGE = {
    .name = "merge",
    .usage = "SHARD.h5... -o OUT.h5 [options]",
    .about = "Copies all the shards of a run, given in any order, into one archive. Missing, repeated and "
             "mismatched shards are refused.",
    .options = OPTIONS,
    .least_operands = 1,
    .most_operands = INT_MAX,
    .examples = "  shoal merge part-*.h5 -o whole.h5\n"
                "  shoal merge whole.h5 --compress -o small.h5\n",
};

static int merge(const Arguments *arguments, __attribute__((unused)) const void *context)
{
    const char *path = arguments_value(arguments, "o");
    if (!path)
        return complain(EXIT_USAGE, "the archive to write is missing: add -o OUT.h5");
    const unsigned flags = (arguments_find(arguments, "compress") ? SHOAL_MERGE_COMPRESS : 0) |
                           (arguments_find(arguments, "overwrite") ? SHOAL_MERGE_OVERWRITE : 0);
    const shoal_code code = shoal_archive_merge(arguments->operands, arguments->operand_count, path, flags);
    if (code)
        return complain_of(code);
    say("Merged %d shard%s into %s\n", arguments->operand_count, arguments->operand_count == 1 ? "" : "s",
        path);
    return EXIT_DONE;
}

int command_merge(int argc, char **argv) { return command_perform(&MERGE, argc, argv, merge, NULL); }
