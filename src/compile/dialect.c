#include "compile/dialect.h"

#include <string.h>

static const char blanks[] = " \t\n";

/* After an operator or `return`, and so neither in `if (x) {` nor in `f(void) {`. */
static bool begins_operand(const char *text, const char *at)
{
    while (at > text && strchr(blanks, at[-1]))
        at--;
    const size_t before = (size_t)(at - text), word = strlen("return");
    return (before > 0 && strchr("=,({?:", at[-1])) ||
           (before >= word && !strncmp(at - word, "return", word)) ||
           (before > 1 && at[-2] == ' ' && strchr("+-*/<>", at[-1]));
}

static void unwrap_literals(char *text)
{
    for (char *open = strchr(text, '('); open; open = strchr(open + 1, '(')) {
        char *name = open + 1 + strspn(open + 1, " ");
        if (!strncmp(name, "struct ", strlen("struct ")))
            name += strlen("struct ");
        char *close = name + identifier_length(name);
        close += strspn(close, " ");
        if (close > name && *close == ')' && close[1 + strspn(close + 1, blanks)] == '{' &&
            begins_operand(text, open)) {
            memset(open, ' ', (size_t)(name - open));
            *close = ' ';
        }
    }
}

/* Spells each byte past ASCII as "_" and two hexadecimal digits. */
static char *translate(const char *text, Arena *arena)
{
    Text ascii = {0};
    for (; *text; text++) {
        if (*text & 0x80)
            text_printf(&ascii, "_%x", (unsigned char)*text);
        else
            text_append(&ascii, text, 1);
    }
    char *copy = ascii.failed ? NULL : arena_printf(arena, "%s", text_get(&ascii));
    text_free(&ascii);
    if (copy)
        unwrap_literals(copy);
    return copy;
}

const UserCode *dialect_for_gpu(const UserCode *user, Arena *arena)
{
    UserCode *copy = arena_take(arena, 1, sizeof *copy);
    UserFile *files = arena_take(arena, user->count, sizeof *files);
    if (!copy || !files)
        return NULL;
    for (int i = 0; i < user->count; i++) {
        files[i] = (UserFile){user->files[i].shown, translate(user->files[i].text, arena)};
        if (!files[i].text)
            return NULL;
    }
    *copy = (UserCode){files, user->count, translate(user->defines, arena), user->traits, user->digest};
    return copy->defines ? copy : NULL;
}
