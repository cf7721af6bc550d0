#include "compile/messages.h"

#include "base/error.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

/* What to do about mistakes whose cause the compiler's words leave unclear. */
static const struct {
    const char *sign, *hint;
} hints[] = {
    {"missing-prototypes]",
     "a function is either one of those in <shoal/model.h>, spelt as there, or `static`"},
    {"follows non-static declaration", "the functions declared in <shoal/model.h> cannot be `static`"},
    {"conflicting types for",
     "give the function the types that it has in <shoal/model.h>, with `real` and `const`"},
    {"different kind of symbol",
     "the name belongs to a function of <shoal/model.h> or <math.h>; choose another"},
    {"initializer element is not",
     "a constant at file scope cannot call a function: use a macro, or `prepare`"},
    {"absolute-value]", "use fabs for a real"},
    {"'SHOAL_DIM'", "SHOAL_STATES(...); must come before the functions"},
    {"out-of-order", "a GPU needs designated initialisers to name members in their order"},
    {"array designators", "a GPU takes no [i] = in initialisers"},
    {"expected an expression", "a GPU takes a compound literal only as (Name){...}; else declare a variable"},
    {"is undefined", "a GPU has the maths functions of <shoal/maths.h>, but not the rest of the C library"},
    {"cannot be used to initialize", "a GPU compiles the model as C++, which needs a cast here"},
    {"constant value", "a GPU needs each array's length to be a constant: use a macro or an enum"},
};

static bool starts(const char *text, const char *prefix) { return !strncmp(text, prefix, strlen(prefix)); }

static size_t line_length(const char *line)
{
    const size_t length = strcspn(line, "\n");
    return length + (line[length] == '\n');
}

/* The chain of includes leads through files that the user never wrote. */
static bool is_include_trace(const char *line)
{
    return starts(line, "In file included from ") || starts(line, "                 from ");
}

static void translate_line(const UserCode *user, const char *line, const char *end, Text *out)
{
    const size_t prefix = strlen(USER_FILE_PREFIX);
    const char *name = NULL;
    while (user && (name = memmem(line, (size_t)(end - line), USER_FILE_PREFIX, prefix))) {
        char *suffix = NULL;
        const long index = strtol(name + prefix, &suffix, 10);
        if (index < 0 || index >= user->count || !starts(suffix, ".c") || suffix > end)
            break;
        const bool dotted = name - line >= 2 && starts(name - 2, "./");
        text_append(out, line, (size_t)(name - line) - (dotted ? 2 : 0));
        text_printf(out, "%s", user->files[index].shown);
        line = suffix + strlen(".c");
    }
    text_append(out, line, (size_t)(end - line));
}

void messages_translate(const Unit *unit, const char *log, Text *out)
{
    for (const char *line = log; *line; line += line_length(line))
        if (!is_include_trace(line) && *line != '\n')
            translate_line(unit->user, line, line + line_length(line), out);
}

shoal_code messages_fail(const Unit *unit, const char *compiler, const char *purpose, const char *log)
{
    enum { SHOWN_BYTES = 6000 };
    Text text = {0};
    messages_translate(unit, log, &text);
    text.length = text.length < SHOWN_BYTES ? text.length : SHOWN_BYTES;
    while (text.length > 0 && text.data[text.length - 1] == '\n')
        text.length--;
    text_append(&text, "", 0);

    /* A compiler that blames none of the model's files has failed for another reason, such as a full disk. */
    const bool blamed = unit->user && (strstr(log, USER_FILE_PREFIX) || strstr(log, "shoal_defines.h:"));
    for (size_t i = 0; blamed && i < COUNT_OF(hints); i++)
        if (strstr(log, hints[i].sign))
            text_printf(&text, "\nhint: %s", hints[i].hint);
    if (blamed)
        error_set("%s does not compile%s:\n%s", unit->user->files[0].shown, purpose, text_get(&text));
    else
        error_set("%s failed%s%s", compiler, text.length ? ":\n" : " without a message", text_get(&text));
    text_free(&text);
    return blamed ? SHOAL_ERROR_MODEL : SHOAL_ERROR_SYSTEM;
}

/* The length of "file:line" in "file:line:column: warning: ... [-Wdouble-promotion]", or 0 for other lines.
 */
static size_t promotion_place(const char *line)
{
    static const char flag[] = "double-promotion]", kind[] = ": warning: ";
    const size_t length = line_length(line);
    const char *warning = memmem(line, length, kind, strlen(kind));
    if (!warning || !memmem(line, length, flag, strlen(flag)))
        return 0;
    const char *column = memrchr(line, ':', (size_t)(warning - line));
    return column ? (size_t)(column - line) : 0;
}

void messages_note_promotions(const char *messages, Text *notices)
{
    enum { LISTED = 8 };
    Text notice = {0};
    const char *previous = "";
    int places = 0;
    for (const char *line = messages; *line; line += line_length(line)) {
        const size_t length = promotion_place(line);
        if (length == 0 || !strncmp(line, previous, length + 1))
            continue;
        previous = line;
        if (++places <= LISTED)
            text_printf(&notice, "%s%.*s", places > 1 ? ", " : "", (int)length, line);
    }
    if (places > LISTED)
        text_printf(&notice, " and %d more lines", places - LISTED);
    text_printf(&notice,
                ": warning: a double promotes f32 arithmetic, which is slow; write (real)0.5 for 0.5\n");
    if (places > 0 && !strstr(text_get(notices), text_get(&notice)))
        text_append(notices, notice.data, notice.length);
    text_free(&notice);
}
