/* Finds a model's reals by name, and their names by index. */
#include "base/error.h"
#include "model/loaded.h"

#include <string.h>

int64_t shoal_model_count(const shoal_model *model, shoal_group group)
{
    return model && (unsigned)group < GROUPS ? model->groups[group].count : 0;
}

const char *shoal_model_label(const shoal_model *model, shoal_group group, int64_t index)
{
    return index >= 0 && index < shoal_model_count(model, group) ? model->groups[group].labels[index] : NULL;
}

const int16_t *model_driven(const shoal_model *model, shoal_group group)
{
    return model->groups[group].driven;
}

int64_t shoal_model_driven(const shoal_model *model, shoal_group group, int64_t index)
{
    return shoal_model_label(model, group, index) && model_driven(model, group)
               ? model_driven(model, group)[index]
               : -1;
}

int64_t model_component_count(const shoal_model *model)
{
    return model->groups[SHOAL_STATE].count + model->groups[SHOAL_OBSERVABLE].count;
}

const char *model_component_label(const shoal_model *model, int64_t component)
{
    const int64_t states = model->groups[SHOAL_STATE].count;
    return component < states ? shoal_model_label(model, SHOAL_STATE, component)
                              : shoal_model_label(model, SHOAL_OBSERVABLE, component - states);
}

/* The member whose name `name` starts with, before any index. */
static const Member *find_member(const shoal_model *model, unsigned groups, const char *name,
                                 shoal_group *kind)
{
    const size_t length = strcspn(name, "[");
    for (int g = 0; g < GROUPS; g++) {
        for (int64_t i = 0; (groups >> g & 1) && i < model->groups[g].member_count; i++) {
            const Member *member = &model->groups[g].members[i];
            if (!strncmp(member->name, name, length) && !member->name[length]) {
                *kind = (shoal_group)g;
                return member;
            }
        }
    }
    return NULL;
}

/* An array's name, a row such as u[1], and an element are each the start of consecutive labels. */
bool model_lookup(const shoal_model *model, unsigned groups, const char *name, Span *span)
{
    shoal_group kind = SHOAL_STATE;
    const Member *member = find_member(model, groups, name, &kind);
    const size_t length = strlen(name);
    Span found = {kind, 0, 0};
    for (int64_t i = 0; member && i < member->extents[0]; i++) {
        const char *label = model->groups[kind].labels[member->first + i];
        if (!strncmp(label, name, length) && (!label[length] || label[length] == '[') && found.count++ == 0)
            found.first = member->first + i;
    }
    if (found.count > 0)
        *span = found;
    return found.count > 0;
}

/* Such as "state or parameter". */
static void describe_groups(unsigned groups, Text *text)
{
    static const char *const nouns[GROUPS] = {"state", "parameter", "noise", "observable",
                                              "event", "coupling",  "total"};
    for (int g = 0; g < GROUPS; g++)
        if (groups >> g & 1)
            text_printf(text, "%s%s",
                        !text->length                              ? ""
                        : (groups & ((1U << GROUPS) - 1)) >> g > 1 ? ", "
                                                                   : " or ",
                        nouns[g]);
}

/* Imported SBML has a species S as S_amount and S_concentration too, and the state is S or S_amount. */
static void suggest_other_form(const shoal_model *model, unsigned groups, const char *name, Text *advice)
{
    const char *suffix = strrchr(name, '_');
    const bool is_form = suffix && (!strcmp(suffix, "_amount") || !strcmp(suffix, "_concentration"));
    Text other = {0};
    Span span;
    text_append(&other, name, is_form ? (size_t)(suffix - name) : strlen(name));
    if (!model_lookup(model, groups, text_get(&other), &span))
        text_printf(&other, "_amount");
    if (model_lookup(model, groups, text_get(&other), &span))
        text_printf(advice, "; did you mean '%s'?", text_get(&other));
    text_free(&other);
}

static void suggest(const shoal_model *model, unsigned groups, const char *name, Text *advice)
{
    shoal_group kind = SHOAL_STATE;
    const Member *member = find_member(model, groups, name, &kind);
    if (member && member->rank > 0) {
        const char **labels = model->groups[kind].labels + member->first;
        text_printf(advice, "its elements are %s to %s", labels[0], labels[member->extents[0] - 1]);
        return;
    }
    if (!member && find_member(model, ~groups, name, &kind)) {
        describe_groups(1U << kind, advice);
        text_printf(advice, "s cannot be used here");
        suggest_other_form(model, groups, name, advice);
        return;
    }
    Nearest nearest = {.wanted = name};
    for (int g = 0; g < GROUPS; g++) {
        const Group *group = &model->groups[g];
        for (int64_t i = 0; (groups >> g & 1) && i < group->member_count; i++)
            nearest_offer(&nearest, group->members[i].name);
        for (int64_t i = 0; (groups >> g & 1) && strchr(name, '[') && i < group->count; i++)
            nearest_offer(&nearest, group->labels[i]);
    }
    if (nearest.best)
        text_printf(advice, "did you mean '%s'?", nearest.best);
    else
        text_printf(advice, "it has none");
}

shoal_code model_find(const shoal_model *model, unsigned groups, const char *name, Span *span)
{
    if (model_lookup(model, groups, name, span))
        return SHOAL_OK;
    Text wanted = {0}, advice = {0};
    describe_groups(groups, &wanted);
    suggest(model, groups, name, &advice);
    error_set("%s has no %s '%s'; %s", model->name, text_get(&wanted), name, text_get(&advice));
    text_free(&wanted);
    text_free(&advice);
    return SHOAL_ERROR_USAGE;
}
