/* The macros that a user gives with a model. */
#include "base/error.h"
#include "compile/files.h"
#include "model/loaded.h"

#include <string.h>

static bool is_mentioned(const shoal_model *model, const char *name, size_t length)
{
    for (int i = 0; i < model->code.count; i++) {
        for (const char *at = model->sources[i].text; *at;) {
            const size_t word = identifier_length(at);
            if (word == length && !strncmp(at, name, length))
                return true;
            at += word ? word : 1;
        }
    }
    return false;
}

/* Whatever would carry the definition past its own line. */
static bool leaves_line(const char *value)
{
    return strpbrk(value, "\r\n") || strstr(value, "/*") || strstr(value, "?\?/") || strchr(value, '\\');
}

/* The length of the name, number or bracketed group at the start of a text, or 0. */
static size_t operand_length(const char *text)
{
    const char *at = text;
    if (*at == '(' || *at == '[') {
        for (int depth = 0; *at && (depth > 0 || at == text); at++)
            depth += (*at == '(' || *at == '[') - (*at == ')' || *at == ']');
        return (size_t)(at - text);
    }
    if (!strncmp(at, "->", 2))
        return 2;
    if (!*at || !strchr("0123456789.", *at))
        return identifier_length(at);
    while (*at && (strchr("0123456789.", *at) || identifier_length(at) ||
                   (strchr("+-", *at) && strchr("eEpP", at[-1]))))
        at++;
    return (size_t)(at - text);
}

/* Operands with operators between them, such as 2*4. As bare text, `i % N` would then mean (i % 2) * 4. */
static bool is_compound_expression(const char *value)
{
    bool operand_last = false, compound = false;
    for (const char *at = value; *at;) {
        const size_t operand = operand_length(at);
        if (!operand && !strchr(" \t+-*/%<>&|^?:!~", *at) &&
            !(*at == '=' && at > value && (strchr("<>!=", at[-1]) || at[1] == '=')))
            return false;
        if (*at != ' ' && *at != '\t') {
            compound |= !operand && operand_last;
            operand_last = operand > 0;
        }
        at += operand ? operand : 1;
    }
    return compound && operand_last && !strchr("*/", value[strspn(value, " \t")]);
}

static shoal_code add_define(shoal_model *model, const char *define, Text *lines)
{
    const size_t length = identifier_length(define);
    if (length == 0 || (define[length] != '=' && define[length] != '\0'))
        return FAIL(SHOAL_ERROR_USAGE, "'%s' is not MACRO or MACRO=VALUE", define);
    if (!strncmp(define, "SHOAL_", strlen("SHOAL_")))
        return FAIL(SHOAL_ERROR_USAGE, "cannot define %.*s: names that start with SHOAL_ are reserved",
                    (int)length, define);
    const char *value = define[length] ? define + length + 1 : "1";
    if (leaves_line(value))
        return FAIL(SHOAL_ERROR_USAGE,
                    "the value of macro %.*s cannot hold a line break, backslash or comment", (int)length,
                    define);
    if (!model->includes_others && !is_mentioned(model, define, length))
        text_printf(&model->warnings, "%s: warning: the model does not use the macro %.*s\n", model->name,
                    (int)length, define);
    /* As with any option, the last one given counts. */
    text_printf(lines, "#undef %.*s\n#define %.*s ", (int)length, define, (int)length, define);
    text_printf(lines, is_compound_expression(value) ? "(%s)\n" : "%s\n", value);
    return SHOAL_OK;
}

shoal_code model_take_defines(shoal_model *model, const char *const *defines)
{
    int64_t count = 0;
    while (defines && defines[count])
        count++;
    model->defines = arena_take(&model->arena, count + 1, sizeof *model->defines);
    if (!model->defines)
        return FAIL_MEMORY();
    Text lines = {0};
    shoal_code code = SHOAL_OK;
    for (int64_t i = 0; i < count && code == SHOAL_OK; i++) {
        model->defines[i] = arena_printf(&model->arena, "%s", defines[i]);
        code = model->defines[i] ? add_define(model, defines[i], &lines) : FAIL_MEMORY();
    }
    model->code.defines = lines.failed ? NULL : arena_printf(&model->arena, "%s", text_get(&lines));
    text_free(&lines);
    return code == SHOAL_OK && !model->code.defines ? FAIL_MEMORY() : code;
}

/* Compilers only warn when the model's own #define replaces the user's. */
shoal_code model_check_defines(const shoal_model *model)
{
    const char *warnings = text_get(&model->warnings);
    for (const char **define = model->defines; *define; define++) {
        const int length = (int)identifier_length(*define);
        if (strstr(warnings, path_of("\"%.*s\" redefined", length, *define).text) ||
            strstr(warnings, path_of("'%.*s' redefined", length, *define).text) ||
            strstr(warnings, path_of("'%.*s' macro redefined", length, *define).text))
            return FAIL(SHOAL_ERROR_MODEL,
                        "%s overrides the given macro %.*s: put its #define inside #ifndef %.*s", model->name,
                        length, *define, length, *define);
    }
    return SHOAL_OK;
}

const char *const *model_defines(const shoal_model *model) { return model->defines; }
