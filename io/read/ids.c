#include "io/read/ids.h"

#include "base/error.h"

#include <string.h>

/* Within quotes, a quotation mark is written twice. */
static void append_name(Text *texts, Cell id)
{
    for (int i = 0; i < id.length; i += 1 + (id.quoted && id.text[i] == '"'))
        if (id.text[i])
            text_append(texts, &id.text[i], 1);
}

shoal_code ids_add(Ids *ids, Cell id, bool whole, int32_t *number)
{
    while (id.length > 0 && !id.text[id.length - 1]) /* padding */
        id.length--;
    if (id.length > 0 && memchr(id.text, 0, id.length))
        return FAIL(SHOAL_ERROR_INPUT, "an id holds a zero byte, so the file is damaged or is not text");
    int64_t value = 0;
    if (whole && cell_whole(id, &value))
        return ids_add_whole(ids, value, number);
    const size_t start = ids->texts.length;
    append_name(&ids->texts, id);
    return ids_add_appended(ids, start, number);
}

void id_append(Text *texts, Cell id)
{
    int64_t value = 0;
    if (cell_whole(id, &value))
        id_append_whole(texts, value);
    else
        append_name(texts, id);
    text_append(texts, "", 1);
}
