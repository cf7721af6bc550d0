/* NONMEM data sets: doses, observations and covariates. docs/schedules.md says how each item is read. */
#include "options/records.h"
#include "settings/setters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { EVID_OBSERVATION, EVID_DOSE, EVID_OTHER };

/* What is known of one id so far. */
typedef struct Subject {
    double time;     /* of its latest row */
    double values[]; /* the first value of each covariate, and then the latest; NaN while there is none */
} Subject;

typedef struct Nonmem {
    int64_t params, states;
    int covariate_count;
    int columns[SHOAL_MAX_PARAMS], covariates[SHOAL_MAX_PARAMS];
    Cell cells[SHOAL_MAX_PARAMS]; /* the latest of each covariate, since the id last changed */
    bool changes[SHOAL_MAX_PARAMS];
    Role refused[ROLES]; /* the columns that are there, and must hold only zeros */
    int refused_count;

    Text subjects;
    int32_t group;      /* of the row before */
    bool has_measured;  /* a row with a value has taken its name from FILE:NAME */
    double measured[2]; /* its CMT and DVID */
    bool names_from_cmt;
} Nonmem;

static size_t subject_bytes(const Nonmem *nonmem)
{
    return sizeof(Subject) + 2 * (size_t)nonmem->covariate_count * sizeof(double);
}

static Subject *subject_at(const Nonmem *nonmem, int64_t group)
{
    return (Subject *)(void *)(nonmem->subjects.data + (size_t)group * subject_bytes(nonmem));
}

static shoal_code find_subject(Records *records, double time, Subject **subject)
{
    Nonmem *nonmem = records->nonmem;
    if ((size_t)records->group * subject_bytes(nonmem) == nonmem->subjects.length) {
        text_append(&nonmem->subjects, &time, sizeof time);
        for (int i = 0; i < 2 * nonmem->covariate_count; i++)
            text_append(&nonmem->subjects, &(double){NAN}, sizeof(double));
        if (nonmem->subjects.failed)
            return FAIL_MEMORY();
    }
    *subject = subject_at(nonmem, records->group);
    if (time < (*subject)->time && records->group != nonmem->group)
        return FAIL_RECORD(
            records, ROLE_ID,
            "the ID '%s' starts again, which NONMEM takes for another subject; give each its own",
            cell_show(record_cell(records, ROLE_ID)).text);
    if (records->group != nonmem->group)
        memset(nonmem->cells, 0, (size_t)nonmem->covariate_count * sizeof *nonmem->cells);
    nonmem->group = records->group;
    return SHOAL_OK;
}

/* NONMEM advances to a row's time with that row's covariates, so a change acts from the row before. */
static shoal_code change_covariate(Records *records, const Subject *subject, int covariate, double time,
                                   double value)
{
    static const Role roles[ACTION_NUMBERS] = {ROLES, ROLES, ROLES, ROLES, ROLES};
    if (time < subject->time)
        return FAIL_RECORD(records, ROLE_TIME, "a covariate changes here, so the times must ascend");
    ActionRow row = PLAIN_ACTION;
    row.numbers[ACTION_TIME] = subject->time;
    row.numbers[ACTION_AMOUNT] = value;
    row.target = records->nonmem->covariates[covariate];
    row.sets = records->holds_actions = records->nonmem->changes[covariate] = true;
    return record_action(records, &row, roles);
}

static shoal_code read_covariates(Records *records, Subject *subject, double time)
{
    Nonmem *nonmem = records->nonmem;
    double *first = subject->values, *latest = first + nonmem->covariate_count;
    for (int i = 0; i < nonmem->covariate_count; i++) {
        double value = 0;
        const Cell cell = row_cell(&records->table.row, nonmem->columns[i]);
        if (cell_is_missing(cell) || cell_repeats(cell, nonmem->cells[i]))
            continue;
        nonmem->cells[i] = cell;
        TRY(table_number(&records->table, nonmem->columns[i], &value));
        if (isnan(first[i]))
            first[i] = value;
        else if (value != latest[i])
            TRY(change_covariate(records, subject, i, time, value));
        latest[i] = value;
    }
    return SHOAL_OK;
}

static shoal_code refuse_unsupported(Records *records)
{
    static const char *const reasons[ROLES] = {
        [ROLE_SS] =
            "steady-state doses are not supported; give the doses that lead up to it, with II and ADDL",
        [ROLE_PCMT] = "not supported; name what is observed with --observe FILE:NAME",
        [ROLE_CONT] = "rows that continue on another line are not supported",
        [ROLE_CENS] = "censored values are not supported; give such rows MDV 1"};
    for (int i = 0; i < records->nonmem->refused_count; i++) {
        const Role role = records->nonmem->refused[i];
        double value = 0, ignored = 0;
        TRY(record_number(records, role, &value));
        if (role == ROLE_CENS && value != 0)
            TRY(record_number(records, ROLE_MDV, &ignored));
        if (value != 0 && ignored == 0)
            return FAIL_RECORD(records, role, "%s is %s: %s", ROLE_NAMES[role], number_format(value).text,
                               reasons[role]);
    }
    return SHOAL_OK;
}

static shoal_code find_state(const shoal_solver *solver, const char *name, int32_t *state)
{
    Span span = {0};
    TRY(find_element(solver, STATES, name, &span));
    *state = (int32_t)span.first;
    return SHOAL_OK;
}

/* Gives -1 if the row leaves it to the default. `find` takes a name in place of the number. */
static shoal_code read_compartment(Records *records, NameFinder *find, int32_t *state)
{
    if (cell_is_name(record_cell(records, ROLE_CMT)))
        return record_name(records, ROLE_CMT, find, state);
    double number = 0;
    TRY(record_number(records, ROLE_CMT, &number));
    if (number < 0)
        return FAIL_RECORD(records, ROLE_CMT,
                           "a negative CMT, which turns a compartment off, is not supported");
    if (number > (double)records->nonmem->states || number != (int32_t)number)
        return FAIL_RECORD(records, ROLE_CMT,
                           "CMT is %s, but it counts the model's states, from 1 to %" PRId64,
                           number_format(number).text, records->nonmem->states);
    *state = (int32_t)number - 1;
    return SHOAL_OK;
}

static shoal_code read_infusion(Records *records, ActionRow *row)
{
    double rate = 0;
    TRY(record_number(records, ROLE_RATE, &rate));
    if (rate < 0)
        return FAIL_RECORD(
            records, ROLE_RATE,
            "RATE is %s: a rate or duration that the model gives is not supported; in Shoal's own "
            "layout, 'duration' can name a parameter",
            number_format(rate).text);
    if (rate > 0 && row->numbers[ACTION_AMOUNT] <= 0)
        return FAIL_RECORD(records, ROLE_AMT, "an infusion needs a positive AMT");
    for (Role role = ROLE_DUR; role <= ROLE_TINF && rate == 0; role++) {
        double duration = 0;
        TRY(record_number(records, role, &duration));
        if (duration != 0)
            return FAIL_RECORD(records, role, "%s is not supported; give the infusion's RATE",
                               ROLE_NAMES[role]);
    }
    row->numbers[ACTION_DURATION] = rate > 0 ? row->numbers[ACTION_AMOUNT] / rate : 0;
    return SHOAL_OK;
}

static shoal_code read_repeats(Records *records, ActionRow *row)
{
    double more = 0;
    TRY(record_number(records, ROLE_ADDL, &more));
    if (more == 0)
        return SHOAL_OK;
    if (more < 0 || more != floor(more))
        return FAIL_RECORD(records, ROLE_ADDL, "ADDL must be a whole number that is not negative, not %s",
                           number_format(more).text);
    row->numbers[ACTION_COUNT] = more + 1;
    TRY(record_number(records, ROLE_II, &row->numbers[ACTION_EVERY]));
    return row->numbers[ACTION_EVERY] > 0
               ? SHOAL_OK
               : FAIL_RECORD(records, records->columns[ROLE_II] < 0 ? ROLE_ADDL : ROLE_II,
                             "ADDL needs a positive II, the time between the doses");
}

static shoal_code read_dose(Records *records, double time, double amount)
{
    static const Role roles[ACTION_NUMBERS] = {ROLE_TIME, ROLE_AMT, ROLE_RATE, ROLE_II, ROLE_ADDL};
    ActionRow row = PLAIN_ACTION;
    row.numbers[ACTION_TIME] = time;
    row.numbers[ACTION_AMOUNT] = amount;
    records->holds_actions = true;
    if (records->schedule) {
        int32_t state = 0;
        TRY(read_compartment(records, find_state, &state));
        row.target = (int32_t)records->nonmem->params + (state < 0 ? 0 : state);
        TRY(read_infusion(records, &row));
        TRY(read_repeats(records, &row));
    }
    return amount == 0 ? SHOAL_OK : record_action(records, &row, roles);
}

/* One name cannot stand for rows that measure different things. */
static shoal_code check_one_quantity(Records *records)
{
    static const Role roles[2] = {ROLE_CMT, ROLE_DVID};
    Nonmem *nonmem = records->nonmem;
    for (int i = 0; i < 2; i++) {
        double kind = 0;
        int32_t component = 0;
        if (i == 0 && cell_is_name(record_cell(records, ROLE_CMT))) {
            TRY(record_name(records, ROLE_CMT, find_component, &component));
            kind = component + 1;
        } else {
            TRY(record_number(records, roles[i], &kind));
        }
        if (nonmem->has_measured && kind != nonmem->measured[i])
            return FAIL_RECORD(
                records, roles[i],
                "the observations differ in %s, so one NAME cannot serve them all; add a column "
                "'name'",
                ROLE_NAMES[roles[i]]);
        nonmem->measured[i] = kind;
    }
    nonmem->has_measured = true;
    return SHOAL_OK;
}

static shoal_code read_observation(Records *records, double time, double evid)
{
    double missing = 0;
    TRY(record_number(records, ROLE_MDV, &missing));
    const bool measured = evid == EVID_OBSERVATION && missing == 0 && record_has(records, ROLE_DV);
    int32_t component = records->component;
    if (component >= 0 && measured) {
        TRY(check_one_quantity(records));
    } else if (component < 0 && record_has(records, ROLE_NAME)) {
        TRY(record_name(records, ROLE_NAME, find_component, &component));
    } else if (component < 0) {
        TRY(read_compartment(records, find_component, &component));
        records->nonmem->names_from_cmt |= component >= 0;
    }
    if (component < 0 && evid == EVID_OBSERVATION)
        return FAIL_RECORD(records, ROLE_CMT, "no CMT says what DV measures; give --observe FILE:NAME");
    return component < 0 ? SHOAL_OK
                         : record_observation(records, time, component, measured ? ROLE_DV : ROLES);
}

static shoal_code read_kind(Records *records, double *amount, double *evid)
{
    TRY(record_number(records, ROLE_AMT, amount));
    *evid = *amount != 0 ? EVID_DOSE : EVID_OBSERVATION;
    TRY(record_number(records, ROLE_EVID, evid));
    if (*evid != EVID_OBSERVATION && *evid != EVID_DOSE && *evid != EVID_OTHER)
        return FAIL_RECORD(records, ROLE_EVID, "EVID %s is not supported%s", number_format(*evid).text,
                           *evid == 3 || *evid == 4
                               ? "; in place of a reset, give each occasion an ID of its own"
                               : "; it must be 0, 1 or 2");
    if (*evid != EVID_DOSE && *amount != 0)
        return FAIL_RECORD(records, ROLE_AMT, "only a dose, with EVID 1, can have an AMT");
    return SHOAL_OK;
}

static shoal_code read_row(void *context)
{
    Records *records = context;
    double time = 0, amount = 0, evid = 0;
    Subject *subject = NULL;
    TRY(record_id(records));
    if (record_cell(records, ROLE_TIME).length != 1 && !record_has(records, ROLE_TIME))
        return FAIL_RECORD(records, ROLE_TIME, "the time is missing");
    TRY(record_number(records, ROLE_TIME, &time));
    TRY(read_kind(records, &amount, &evid));
    TRY(refuse_unsupported(records));
    TRY(find_subject(records, time, &subject));
    TRY(read_covariates(records, subject, time));
    subject->time = time;
    if (evid == EVID_DOSE)
        return read_dose(records, time, amount);
    if (evid == EVID_OTHER && record_cell(records, ROLE_CMT).text[0] == '-')
        return read_compartment(records, find_state, &(int32_t){0});
    return records->observations ? read_observation(records, time, evid) : SHOAL_OK;
}

/* A first column C holds the marks of comments. Some files have the heading and no such cell. */
static void skip_comments(Table *table)
{
    Column *first = table->columns;
    table->body.comment_letters = "C@";
    if (table->hdf5 || table->column_count < 2 || cell_compare(first->heading, "c") != 0)
        return;
    first->name = "C";
    Scanner ahead = table->body;
    if (scan_data(&ahead, &table->row) &&
        (ahead.separator == ' ' ? table->row.count : table->row.width) == table->named_width - 1) {
        table->columns++;
        table->column_count--;
        table->named_width--;
    }
}

static shoal_code claim_columns(Records *records)
{
    Table *table = &records->table;
    Nonmem *nonmem = records->nonmem;
    for (Role role = ROLE_ID; role <= ROLE_NAME; role++)
        records->columns[role] = -1;
    skip_comments(table);
    /* A header can be marked as a comment too. */
    if (cell_compare(table->columns[0].heading, "cid") == 0 ||
        cell_compare(table->columns[0].heading, "@id") == 0)
        table->columns[0].heading = cell_of("ID");
    TRY(records_claim(records, ROLE_ID, ROLE_NAME));
    TRY(records_claim(records, ROLE_SIGMA, ROLE_SIGMA));
    TRY(records_claim(records, ROLE_AMT, ROLE_TINF));
    for (int i = 0; i < table->column_count; i++)
        if (cell_is_one_of(table->columns[i].heading, "date dat1 dat2 dat3"))
            return FAIL(SHOAL_ERROR_INPUT,
                        "column %d: %s is not supported; count the days into TIME, and rename it", i + 1,
                        cell_show(table->columns[i].heading).text);
    for (Role role = ROLE_SS; role <= ROLE_CENS; role++)
        if (records->columns[role] >= 0 && role != ROLE_DVID &&
            (records->observations || (role != ROLE_CENS && role != ROLE_PCMT)))
            nonmem->refused[nonmem->refused_count++] = role;
    return SHOAL_OK;
}

/* Any other column that names a parameter. */
static shoal_code claim_covariates(Records *records)
{
    const shoal_model *model = settings_of(records->solver)->model;
    Table *table = &records->table;
    Nonmem *nonmem = records->nonmem;
    const char *names[SHOAL_MAX_PARAMS];
    Vocabulary vocabulary = {.names = names, .count = nonmem->params};
    for (int64_t i = 0; i < nonmem->params; i++)
        names[i] = shoal_model_label(model, SHOAL_PARAM, i);
    vocabulary_sort(&vocabulary);
    TRY(table_name_columns(table, &vocabulary));
    for (int i = 0; i < table->column_count; i++) {
        Span span = {0};
        if (table->columns[i].use != USE_NUMBERS)
            continue;
        TRY(find_element(records->solver, PARAMS, table->columns[i].name, &span));
        table->columns[i].use = USE_TEXT;
        nonmem->columns[nonmem->covariate_count] = i;
        nonmem->covariates[nonmem->covariate_count++] = (int)span.first;
    }
    return SHOAL_OK;
}

static shoal_code keep_covariate(Records *records, int index)
{
    const Nonmem *nonmem = records->nonmem;
    const int64_t groups = records->ids.count > 0 ? records->ids.count : 1;
    const char *name = records->table.columns[nonmem->columns[index]].name;
    Covariate *covariate = &records->schedule->covariates[records->schedule->covariate_count++];
    covariate->param = nonmem->covariates[index];
    TRY(doubles_reserve(&covariate->values, groups));
    covariate->values.count = groups;
    for (int64_t group = 0; group < groups; group++) {
        covariate->values.values[group] = subject_at(nonmem, group)->values[index];
        if (isnan(covariate->values.values[group]))
            return FAIL(
                SHOAL_ERROR_INPUT, "column %d: the ID '%s' has no value of %s", nonmem->columns[index] + 1,
                cell_show(cell_of(records->ids.count ? ids_text(&records->ids, group) : "")).text, name);
    }
    text_printf(&records->table.remarks, "; %s is a covariate%s", name,
                nonmem->changes[index] ? " that changes" : "");
    return SHOAL_OK;
}

static shoal_code keep_covariates(Records *records)
{
    const Nonmem *nonmem = records->nonmem;
    if (!records->schedule) {
        for (int i = 0; i < nonmem->covariate_count; i++)
            text_printf(&records->table.remarks, "; only --schedule sets %s",
                        records->table.columns[nonmem->columns[i]].name);
        return SHOAL_OK;
    }
    records->schedule->covariates = calloc((size_t)nonmem->covariate_count + 1, sizeof(Covariate));
    if (!records->schedule->covariates)
        return FAIL_MEMORY();
    for (int i = 0; i < nonmem->covariate_count; i++)
        TRY(keep_covariate(records, i));
    return SHOAL_OK;
}

static shoal_code read_all(Records *records)
{
    TRY(claim_columns(records));
    TRY(claim_covariates(records));
    TRY(table_visit(&records->table, read_row, records));
    if (records->nonmem->names_from_cmt)
        text_printf(&records->table.remarks, "; DV is compared with what CMT names, for want of FILE:NAME");
    return keep_covariates(records);
}

shoal_code nonmem_read(Records *records)
{
    const shoal_model *model = settings_of(records->solver)->model;
    Nonmem *nonmem = records->nonmem = arena_take(&records->table.arena, 1, sizeof *nonmem);
    if (!nonmem)
        return FAIL_MEMORY();
    nonmem->params = shoal_model_count(model, SHOAL_PARAM);
    nonmem->states = shoal_model_count(model, SHOAL_STATE);
    const shoal_code code = read_all(records);
    text_free(&nonmem->subjects);
    return code;
}
