#include "io/read/ids.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static int32_t *slot_of(const Ids *ids, const char *text)
{
    const uint64_t mask = (uint64_t)ids->slot_count - 1;
    uint64_t slot = XXH64(text, strlen(text), 0) & mask;
    while (ids->slots[slot] && strcmp(ids_text(ids, ids->slots[slot] - 1), text) != 0)
        slot = (slot + 1) & mask;
    return &ids->slots[slot];
}

/* At most half the slots are in use. */
static shoal_code grow(Ids *ids)
{
    const int64_t slot_count = ids->slot_count ? 2 * ids->slot_count : 64;
    size_t *starts = reallocarray(ids->starts, (size_t)slot_count / 2, sizeof *starts);
    if (starts)
        ids->starts = starts;
    int32_t *slots = starts ? calloc((size_t)slot_count, sizeof *slots) : NULL;
    if (!slots)
        return FAIL_MEMORY();
    free(ids->slots);
    ids->slots = slots;
    ids->slot_count = slot_count;
    for (int32_t number = 0; number < ids->count; number++)
        *slot_of(ids, ids_text(ids, number)) = number + 1;
    return SHOAL_OK;
}

static void append_whole(Text *texts, int64_t value)
{
    char digits[20], *first = digits + sizeof digits;
    do
        *--first = (char)('0' + value % 10);
    while ((value /= 10) > 0);
    text_append(texts, first, (size_t)(digits + sizeof digits - first));
}

/* Within quotes, a quotation mark is written twice. */
static void append_name(Text *texts, Cell id)
{
    for (int i = 0; i < id.length; i += 1 + (id.quoted && id.text[i] == '"'))
        if (id.text[i])
            text_append(texts, &id.text[i], 1);
}

shoal_code ids_add(Ids *ids, Cell id, bool whole, int32_t *number)
{
    if (2 * ids->count == ids->slot_count)
        TRY(grow(ids));
    const size_t start = ids->texts.length;
    int64_t value = 0;
    if (whole && cell_whole(id, &value))
        append_whole(&ids->texts, value);
    else
        append_name(&ids->texts, id);
    text_append(&ids->texts, "", 1);
    if (ids->texts.failed)
        return FAIL_MEMORY();
    int32_t *slot = slot_of(ids, ids->texts.data + start);
    if (*slot) {
        ids->texts.length = start;
    } else {
        ids->starts[ids->count++] = start;
        *slot = (int32_t)ids->count;
    }
    *number = *slot - 1;
    return SHOAL_OK;
}

void ids_free(Ids *ids)
{
    text_free(&ids->texts);
    free(ids->starts);
    free(ids->slots);
    *ids = (Ids){0};
}
