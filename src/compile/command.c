#include "compile/command.h"

#include "base/error.h"
#include "compile/files.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_OUTPUT = 1 << 26 };

static void add(Command *command, const char *word, size_t length)
{
    char *copy =
        command->count < COMMAND_WORDS ? arena_printf(&command->arena, "%.*s", (int)length, word) : NULL;
    if (copy)
        command->words[command->count++] = copy;
    else
        command->failed = true;
}

void command_add(Command *command, const char *word) { add(command, word, strlen(word)); }

void command_add_words(Command *command, const char *words)
{
    static const char blanks[] = " \t\n";
    for (words += strspn(words, blanks); *words; words += strspn(words, blanks)) {
        const size_t length = strcspn(words, blanks);
        add(command, words, length);
        words += length;
    }
}

void command_free(Command *command)
{
    arena_free(&command->arena);
    *command = (Command){0};
}

void command_quote(const Command *command, Text *line)
{
    for (int i = 0; i < command->count; i++) {
        for (const char *c = command->words[i]; *c; c++)
            text_printf(line, strchr(" \t\"'\\$`&|;<>()*?[]{}#~!", *c) ? "\\%c" : "%c", *c);
        text_printf(line, i + 1 < command->count ? " " : "\n");
    }
}

/* The caller's environment, with messages in English and temporary files in the working folder. */
static char **make_environment(void)
{
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **variables = calloc(count + 3, sizeof *variables);
    if (!variables)
        return NULL;
    size_t used = 0;
    variables[used++] = "LC_ALL=C";
    variables[used++] = "TMPDIR=.";
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], "LC_ALL=", strlen("LC_ALL=")) != 0 &&
            strncmp(environ[i], "TMPDIR=", strlen("TMPDIR=")) != 0)
            variables[used++] = environ[i];
    return variables;
}

/* Returns 0 or an errno. A shell enters the folder, since posix_spawn cannot before glibc 2.29. It takes the
 * words as arguments, and so interprets none of them. */
static int spawn(const Command *command, const char *folder, int output, pid_t *child)
{
    enum { SHELL_WORDS = 4 };
    char *words[SHELL_WORDS + COMMAND_WORDS + 1] = {"/bin/sh", "-c", "CDPATH= cd -P -- \"$0\" && exec \"$@\"",
                                                    (char *)folder};
    memcpy(words + SHELL_WORDS, command->words, (size_t)command->count * sizeof *words);
    posix_spawn_file_actions_t actions;
    char **variables = make_environment();
    int error = variables ? posix_spawn_file_actions_init(&actions) : ENOMEM;
    if (!error) {
        const bool arranged =
            !posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) &&
            !posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO) &&
            !posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        error = arranged ? posix_spawn(child, words[0], &actions, NULL, words, variables) : ENOMEM;
        (void)posix_spawn_file_actions_destroy(&actions);
    }
    free(variables);
    return error;
}

shoal_code command_run(const Command *command, const char *folder, Text *output, bool *succeeded)
{
    if (command->failed || command->count == 0)
        return FAIL_MEMORY();
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL(SHOAL_ERROR_SYSTEM, "cannot start '%s': %s", command->words[0], strerror(errno));
    pid_t child = 0;
    const int error = spawn(command, folder, ends[1], &child);
    (void)close(ends[1]);
    if (!error)
        (void)descriptor_read(ends[0], LONGEST_OUTPUT, output);
    (void)close(ends[0]);
    if (error)
        return FAIL(SHOAL_ERROR_SYSTEM, "cannot start '%s': %s", command->words[0], strerror(error));

    /* A program that ignores SIGCHLD gets no status. That reads as success, so callers check the product. */
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (WIFSIGNALED(status))
        return FAIL(SHOAL_ERROR_SYSTEM, "'%s' was killed by signal %d", command->words[0], WTERMSIG(status));
    *succeeded = WEXITSTATUS(status) == 0;
    return SHOAL_OK;
}
