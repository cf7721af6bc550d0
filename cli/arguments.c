/* Sorts a command line into options and operands, and refuses one that contradicts itself. */
#include "command.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const shoal_option *command_option(const Command *command, int index)
{
    int own = 0;
    while (command->options && command->options[own].name)
        own++;
    if (index < own)
        return &command->options[index];
    return command->solver_options ? shoal_option_get(index - own) : NULL;
}

const char *option_dashes(const shoal_option *option) { return option->name[1] ? "--" : "-"; }

static const shoal_option *find_option(const Command *command, const char *name)
{
    const char *wanted = !strcmp(name, "output") ? "o" : !strcmp(name, "repeats") ? "n" : name;
    const shoal_option *option = NULL;
    for (int i = 0; (option = command_option(command, i)); i++)
        if (!strcmp(option->name, wanted))
            break;
    return option;
}

static int refuse_option(const Command *command, const char *word, const char *name)
{
    const int length = (int)strcspn(word, "=\n");
    Guess guess = {.wanted = name};
    for (int i = 0; command_option(command, i); i++)
        guess_offer(&guess, command_option(command, i)->name);
    if (!guess.best)
        return complain(EXIT_USAGE, "unknown option '%.*s'; see 'shoal %s --help'", length, word,
                        command->name);
    return complain(EXIT_USAGE, "unknown option '%.*s'; did you mean '%s%s'?", length, word,
                    option_dashes(find_option(command, guess.best)), guess.best);
}

/* A minus before a digit begins a value, as in "--time -1:1". */
static bool is_option(const char *word)
{
    return word[0] == '-' &&
           (word[1] == '-' || (isalpha((unsigned char)word[1]) && strncmp(word, "-inf", 4) != 0));
}

/* Takes "--name=value", "--name value", "-x value", and the joined "-DMACRO=1" and "-n8". */
static int read_option(const Command *command, int argc, char **argv, int *position, Given *given)
{
    const char *word = argv[*position], *start = word + 1 + (word[1] == '-');
    const bool joined = word[1] == 'D' || (word[1] == 'n' && isdigit((unsigned char)word[2]));
    const size_t length = joined ? 1 : strcspn(start, "=");
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)length, start);
    *given = (Given){find_option(command, name), NULL, *position};
    const shoal_option *option = given->option;
    if (!option || (word[1] != '-' && length > 1))
        return refuse_option(command, word, name);
    if (start[length])
        given->value = start + length + !joined;
    else if (option->value && *position + 1 < argc && !is_option(argv[*position + 1]))
        given->value = argv[++*position];
    if (option->value && (!given->value || !*given->value))
        return complain(EXIT_USAGE, "%s%s needs a value: %s", option_dashes(option), option->name,
                        option->value);
    if (!option->value && given->value)
        return complain(EXIT_USAGE, "--%s takes no value", option->name);
    return EXIT_DONE;
}

/* 0 for a value that begins with no name, as in "--atol 1e-8". */
static size_t name_length(const Given *given)
{
    if (!given->option->per_name || !(isalpha((unsigned char)given->value[0]) || given->value[0] == '_'))
        return 0;
    return strcspn(given->value, "=: ");
}

static bool share_subject(const Given *a, const Given *b)
{
    const size_t length = name_length(a);
    return a->option->subject && b->option->subject && !strcmp(a->option->subject, b->option->subject) &&
           length == name_length(b) && (!length || !strncmp(a->value, b->value, length));
}

static int refuse_conflict(const Given *a, const Given *b)
{
    const shoal_option *first = a->option, *second = b->option;
    if (name_length(a) > 0)
        return complain(EXIT_USAGE, "'%.*s' is given twice: %s%s %.60s and %s%s %.60s", (int)name_length(a),
                        a->value, option_dashes(first), first->name, a->value, option_dashes(second),
                        second->name, b->value);
    if (first == second)
        return complain(EXIT_USAGE, "%s%s is given twice: %.60s and %.60s", option_dashes(first), first->name,
                        a->value, b->value);
    return complain(EXIT_USAGE, "--%s and --%s exclude each other", first->name, second->name);
}

static int add_option(Arguments *arguments, Given given)
{
    int defines = 0;
    for (const Given *old = arguments->given; old < arguments->given + arguments->given_count; old++) {
        if (old->option == given.option && (!given.value || !strcmp(old->value, given.value)))
            return EXIT_DONE;
        if (share_subject(old, &given))
            return refuse_conflict(old, &given);
        defines += old->option == given.option;
    }
    if (!strcmp(given.option->name, "D"))
        arguments->defines[defines] = given.value;
    arguments->given[arguments->given_count++] = given;
    return EXIT_DONE;
}

static int read_arguments(const Command *command, int argc, char **argv, Arguments *arguments)
{
    for (int position = 1; position < argc; position++) {
        if (position == arguments->options_end)
            continue;
        if (position > arguments->options_end || !is_option(argv[position])) {
            arguments->operands[arguments->operand_count++] = argv[position];
            continue;
        }
        Given given;
        if (read_option(command, arguments->options_end, argv, &position, &given) ||
            add_option(arguments, given))
            return EXIT_USAGE;
    }
    if (arguments->operand_count > command->most_operands)
        return complain(EXIT_USAGE, "unexpected argument '%s'; usage: shoal %s %s",
                        arguments->operands[command->most_operands], command->name, command->usage);
    if (arguments->operand_count < command->least_operands)
        return complain(EXIT_USAGE, "an argument is missing; usage: shoal %s %s", command->name,
                        command->usage);
    return EXIT_DONE;
}

int command_perform(const Command *command, int argc, char **argv,
                    int (*act)(const Arguments *arguments, const void *context), const void *context)
{
    int end = 1;
    for (; end < argc && strcmp(argv[end], "--") != 0; end++) {
        if (!strcmp(argv[end], "--help") || !strcmp(argv[end], "-h")) {
            command_help(command);
            return EXIT_DONE;
        }
    }
    Arguments arguments = {.given = calloc((size_t)argc, sizeof(Given)),
                           .operands = calloc((size_t)argc, sizeof(char *)),
                           .defines = calloc((size_t)argc, sizeof(char *)),
                           .options_end = end};
    int status = arguments.given && arguments.operands && arguments.defines
                     ? read_arguments(command, argc, argv, &arguments)
                     : complain(EXIT_ERROR, "out of memory");
    if (status == EXIT_DONE)
        status = act(&arguments, context);
    free(arguments.given);
    free(arguments.operands);
    free(arguments.defines);
    return status;
}

const Given *arguments_find(const Arguments *arguments, const char *name)
{
    for (int i = 0; i < arguments->given_count; i++)
        if (!strcmp(arguments->given[i].option->name, name))
            return &arguments->given[i];
    return NULL;
}

const char *arguments_value(const Arguments *arguments, const char *name)
{
    const Given *given = arguments_find(arguments, name);
    return given ? given->value : NULL;
}
