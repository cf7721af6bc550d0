#include "io/read/ids.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const uint64_t name_bit = UINT64_C(1) << 63;

/* Whole numbers need no look at their text, which would be two more cache misses. Without `text`, gives an
 * empty slot for a name. */
static IdSlot *slot_of(const Ids *ids, uint64_t key, const char *text)
{
    for (uint64_t at = XXH64(&key, sizeof key, 0);; at++) {
        IdSlot *slot = &ids->slots[at & ((uint64_t)ids->slot_count - 1)];
        if (!slot->place ||
            (slot->key == key && (key < name_bit || (text && !strcmp(ids_text(ids, slot->place - 1), text)))))
            return slot;
    }
}

/* At most half the slots are in use. */
static shoal_code grow(Ids *ids)
{
    const int64_t slot_count = ids->slot_count ? 2 * ids->slot_count : 64;
    size_t *starts = reallocarray(ids->starts, (size_t)slot_count / 2, sizeof *starts);
    if (starts)
        ids->starts = starts;
    IdSlot *slots = starts ? calloc((size_t)slot_count, sizeof *slots) : NULL;
    if (!slots)
        return FAIL_MEMORY();
    const Ids old = *ids;
    ids->slots = slots;
    ids->slot_count = slot_count;
    for (int64_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].place)
            *slot_of(ids, old.slots[i].key, NULL) = old.slots[i];
    free(old.slots);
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
    whole = whole && cell_whole(id, &value);
    if (whole)
        append_whole(&ids->texts, value);
    else
        append_name(&ids->texts, id);
    text_append(&ids->texts, "", 1);
    if (ids->texts.failed)
        return FAIL_MEMORY();
    const char *text = ids->texts.data + start;
    const uint64_t key = whole ? (uint64_t)value : XXH64(text, ids->texts.length - start, 0) | name_bit;
    IdSlot *slot = slot_of(ids, key, text);
    if (slot->place) {
        ids->texts.length = start;
    } else {
        ids->starts[ids->count++] = start;
        *slot = (IdSlot){key, (int32_t)ids->count};
    }
    *number = slot->place - 1;
    return SHOAL_OK;
}

void ids_free(Ids *ids)
{
    text_free(&ids->texts);
    free(ids->starts);
    free(ids->slots);
    *ids = (Ids){0};
}
