/* Reads the names that SHOAL_STATES and its like leave in a compiled model, and labels every real. */
#include "base/error.h"
#include "base/util.h"
#include "compile/files.h"
#include "model/loaded.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <string.h>

static const struct {
    const char *type, *macro;
    int64_t limit;
} kinds[GROUPS] = {
    {"State", "SHOAL_STATES", SHOAL_MAX_STATES},  {"Params", "SHOAL_PARAMS", SHOAL_MAX_PARAMS},
    {"Noises", "SHOAL_NOISES", SHOAL_MAX_STATES}, {"Observables", "SHOAL_OBSERVABLES", SHOAL_MAX_STATES},
    {"Events", "SHOAL_EVENTS", SHOAL_MAX_EVENTS}, {"Coupling", "SHOAL_COUPLING", SHOAL_MAX_STATES},
    {"Totals", "SHOAL_TOTALS", SHOAL_MAX_STATES}};

static const char *skip_blanks(const char *text) { return text + strspn(text, " "); }

static const char *skip_brackets(const char *text)
{
    int depth = 0;
    do
        depth += (*text == '[') - (*text == ']');
    while (*++text && depth > 0);
    return text;
}

/* Reads "name" or "name[...]...", and its comma. */
static shoal_code read_member(shoal_model *model, int group, const char **text, Member *member)
{
    const char *start = skip_blanks(*text);
    const size_t length = identifier_length(start);
    const char *at = skip_blanks(start + length);
    for (; *at == '['; at = skip_blanks(skip_brackets(at)))
        member->rank++;
    if (length == 0 || (*at && *at != ',') || member->rank > MAX_RANK)
        return FAIL(SHOAL_ERROR_MODEL,
                    "%s: '%.*s' in %s is neither a name nor an array of up to %d dimensions", model->name,
                    (int)strcspn(start, ","), start, kinds[group].macro, MAX_RANK);
    *text = at + (*at == ',');
    member->name = arena_printf(&model->arena, "%.*s", (int)length, start);
    member->extents[member->rank] = 1;
    return member->name ? SHOAL_OK : FAIL_MEMORY();
}

static shoal_code read_group(shoal_model *model, int kind)
{
    Group *group = &model->groups[kind];
    const char *text = dlsym(model->library, path_of("shoal_members_%s", kinds[kind].type).text);
    const uint64_t *bytes = dlsym(model->library, path_of("shoal_bytes_%s", kinds[kind].type).text);
    if (!text || !bytes)
        return SHOAL_OK;
    group->count = (int64_t)(*bytes / sizeof(double));
    if (group->count > kinds[kind].limit)
        return FAIL(SHOAL_ERROR_USAGE, "%s: %s holds %" PRId64 " reals; the limit is %" PRId64, model->name,
                    kinds[kind].macro, group->count, kinds[kind].limit);
    group->members = arena_take(&model->arena, (int64_t)strlen(text) / 2 + 1, sizeof *group->members);
    group->labels = arena_take(&model->arena, group->count, sizeof *group->labels);
    if (!group->members || !group->labels)
        return FAIL_MEMORY();
    while (*text)
        TRY(read_member(model, kind, &text, &group->members[group->member_count++]));
    return SHOAL_OK;
}

/* Walks every dimension of every array, to ask for its extent or to take the answer. */
static void walk_extents(shoal_model *model, Text *question, const uint64_t *answers)
{
    for (int kind = 0; kind < GROUPS; kind++) {
        for (int64_t i = 0; i < model->groups[kind].member_count; i++) {
            Member *member = &model->groups[kind].members[i];
            for (int depth = 0; depth < member->rank; depth++) {
                if (answers)
                    member->extents[depth] = (int64_t)*answers++;
                else
                    text_printf(question, " SHOAL_EXTENT(%s, %s%.*s)", kinds[kind].type, member->name,
                                3 * depth, "[0][0][0]");
            }
        }
    }
}

/* A length such as 2 * K survives only as text, so a second compilation evaluates it. */
static shoal_code measure_arrays(shoal_model *model)
{
    Text macro = {0};
    text_printf(&macro, "#define SHOAL_EXTENTS");
    const size_t bare = macro.length;
    walk_extents(model, &macro, NULL);
    void *library = NULL;
    shoal_code code = macro.failed ? FAIL_MEMORY() : SHOAL_OK;
    if (code == SHOAL_OK && macro.length > bare)
        code = compile_model(&model->code, SHOAL_F64, text_get(&macro), NULL, &library);
    if (library) {
        walk_extents(model, &macro, dlsym(library, "shoal_extents"));
        (void)dlclose(library);
    }
    text_free(&macro);
    return code;
}

static const char *make_label(Arena *arena, const Member *member, int64_t element)
{
    const char *label = member->name;
    for (int depth = 0; depth < member->rank && label; depth++)
        label = arena_printf(arena, "%s[%" PRId64 "]", label,
                             element % member->extents[depth] / member->extents[depth + 1]);
    return label;
}

static shoal_code label_group(shoal_model *model, int kind)
{
    Group *group = &model->groups[kind];
    int64_t next = 0;
    for (int64_t i = 0; i < group->member_count; i++) {
        Member *member = &group->members[i];
        if (member->extents[0] < 1 || member->extents[0] > group->count - next)
            return FAIL(SHOAL_ERROR_MODEL, "%s: the array '%s' has no elements", model->name, member->name);
        member->first = next;
        for (int64_t element = 0; element < member->extents[0]; element++) {
            group->labels[next] = make_label(&model->arena, member, element);
            if (!group->labels[next++])
                return FAIL_MEMORY();
        }
    }
    return SHOAL_OK;
}

/* Options name states, parameters and observables without saying which is meant. */
static shoal_code check_distinct(const shoal_model *model)
{
    static const shoal_group named[] = {SHOAL_STATE, SHOAL_PARAM, SHOAL_OBSERVABLE};
    unsigned earlier = 0;
    for (size_t g = 0; g < COUNT_OF(named); earlier |= 1U << named[g++]) {
        const Group *group = &model->groups[named[g]];
        for (int64_t i = 0; i < group->member_count; i++) {
            const char *name = group->members[i].name;
            Span other;
            if (!strcmp(name, "t1"))
                return FAIL(SHOAL_ERROR_MODEL, "%s: the name 't1' in %s is reserved for the end time",
                            model->name, kinds[named[g]].macro);
            if (model_lookup(model, earlier, name, &other))
                return FAIL(SHOAL_ERROR_MODEL, "%s: '%s' is in both %s and %s", model->name, name,
                            kinds[other.group].macro, kinds[named[g]].macro);
        }
    }
    return SHOAL_OK;
}

static shoal_code mark_algebraic(shoal_model *model, const char *text, size_t length)
{
    char *name = arena_take(&model->arena, (int64_t)length + 1, 1);
    if (!name)
        return FAIL_MEMORY();
    for (size_t from = 0, to = 0; from < length; from++)
        if (text[from] != ' ')
            name[to++] = text[from];
    Span span;
    if (model_find(model, 1U << SHOAL_STATE, name, &span) != SHOAL_OK)
        return FAIL(SHOAL_ERROR_MODEL, "in SHOAL_ALGEBRAIC: %s", shoal_error_message());
    for (int64_t i = 0; i < span.count; i++)
        model->algebraic[span.first + i] = true;
    return SHOAL_OK;
}

static shoal_code read_algebraic(shoal_model *model)
{
    const char *text = dlsym(model->library, "shoal_members_algebraic");
    if (!text || !*text)
        return SHOAL_OK;
    model->algebraic = arena_take(&model->arena, model->groups[SHOAL_STATE].count, sizeof *model->algebraic);
    if (!model->algebraic)
        return FAIL_MEMORY();
    while (*text) {
        const size_t length = strcspn(text, ",");
        TRY(mark_algebraic(model, text, length));
        text += length + (text[length] == ',');
    }
    return SHOAL_OK;
}

static shoal_code find_driven(shoal_model *model, int kind, const Member *member)
{
    const Group *group = &model->groups[kind];
    Span span;
    if (model_find(model, 1U << SHOAL_PARAM, member->name, &span) != SHOAL_OK)
        return FAIL(SHOAL_ERROR_MODEL, "in %s: %s", kinds[kind].macro, shoal_error_message());
    const char *last = model->groups[SHOAL_PARAM].labels[span.first + span.count - 1];
    if (strcmp(last, group->labels[member->first + member->extents[0] - 1]) != 0)
        return FAIL(SHOAL_ERROR_MODEL, "%s: '%s' must have the same dimensions in %s as in SHOAL_PARAMS",
                    model->name, member->name, kinds[kind].macro);
    for (int64_t i = 0; i < span.count; i++)
        group->driven[member->first + i] = (int16_t)(span.first + i);
    if (kind == SHOAL_TOTAL && model_lookup(model, 1U << SHOAL_COUPLED, member->name, &span))
        return FAIL(SHOAL_ERROR_MODEL, "%s: '%s' is in both SHOAL_COUPLING and SHOAL_TOTALS", model->name,
                    member->name);
    return SHOAL_OK;
}

static shoal_code read_driven(shoal_model *model, int kind)
{
    Group *group = &model->groups[kind];
    if (group->count > 0 && !(group->driven = arena_take(&model->arena, group->count, sizeof *group->driven)))
        return FAIL_MEMORY();
    for (int64_t i = 0; i < group->member_count; i++)
        TRY(find_driven(model, kind, &group->members[i]));
    return SHOAL_OK;
}

shoal_code model_read_names(shoal_model *model)
{
    for (int kind = 0; kind < GROUPS; kind++)
        TRY(read_group(model, kind));
    TRY(measure_arrays(model));
    for (int kind = 0; kind < GROUPS; kind++)
        TRY(label_group(model, kind));
    TRY(check_distinct(model));
    TRY(read_driven(model, SHOAL_COUPLED));
    TRY(read_driven(model, SHOAL_TOTAL));
    return read_algebraic(model);
}
