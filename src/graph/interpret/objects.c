/* Variables and temporaries. Their lives end in the reverse of the order in which they began. */
#include "base/util.h"
#include "graph/interpret/machine.h"

Value *slot_of(Machine *m, int32_t slot)
{
    if (m->making_static || slot >= m->slots.count - m->frame.first_slot)
        give_up(&m->space, "a local variable used outside its function");
    return &m->slots.items[m->frame.first_slot + slot];
}

int64_t bytes_of(Machine *m, const CType *type)
{
    if (type->size != UNKNOWN_SIZE)
        return type->size;
    const int64_t length = type->kind != KIND_ARRAY ? UNKNOWN_SIZE
                           : type->slot             ? slot_of(m, type->slot)->known.integer
                                                    : type->length;
    if (length < 0)
        give_up(&m->space, "a type of unknown size");
    const int64_t bytes = times_capped(length, bytes_of(m, type->base));
    if (bytes > MAX_OBJECT_BYTES)
        give_up(&m->space, "an array of more than %d MiB", MAX_OBJECT_BYTES >> 20);
    return bytes;
}

static Object *new_object(Machine *m, int32_t size, int32_t grain)
{
    const int64_t count = divide_up(size, grain);
    int size_class = 0;
    while (INT64_C(1) << size_class < count)
        size_class++;
    spend(m, count);
    Object *object = m->spare[size_class];
    if (object) {
        m->spare[size_class] = object->next;
    } else {
        object = take(&m->space, 1, sizeof *object);
        object->cells = take(&m->space, INT64_C(1) << size_class, sizeof(MemoryCell));
    }
    *object = (Object){object->cells, size, grain, object->serial, size_class, .next = m->newest};
    if (!m->making_static)
        m->newest = object;
    for (int64_t i = 0; i < count; i++)
        object->cells[i] = (MemoryCell){.unset = NODE_TRUE, .region = LAST(m->regions).id};
    return object;
}

void release_objects(Machine *m, const Object *keep)
{
    while (m->newest != keep) {
        Object *object = m->newest;
        m->newest = object->next;
        object->serial++;
        object->next = m->spare[object->size_class];
        m->spare[object->size_class] = object;
    }
}

static void lay_out(Machine *m, Object *object, int64_t offset, const CType *type, bool zeroed)
{
    spend(m, 1);
    if (type->kind == KIND_STRUCT) {
        for (int32_t i = 0; i < type->fields.count; i++)
            lay_out(m, object, offset + type->fields.items[i].offset, type->fields.items[i].type, zeroed);
    } else if (type->kind == KIND_ARRAY) {
        const int64_t step = bytes_of(m, type->base), bytes = bytes_of(m, type);
        for (int64_t at = 0; at < bytes; at += step)
            lay_out(m, object, offset + at, type->base, zeroed);
    } else {
        MemoryCell *cell = &object->cells[offset / object->grain];
        cell->value = zeroed ? integer_value(type->kind, 0) : (Value){FORM_UNSET, .kind = type->kind};
        cell->unset = zeroed ? NODE_FALSE : NODE_TRUE;
    }
}

Value create_object(Machine *m, const CType *type, bool zeroed)
{
    if (type->unsupported)
        give_up(&m->space, "%s", type->unsupported);
    Object *object = new_object(m, (int32_t)bytes_of(m, type), type->grain);
    lay_out(m, object, 0, type, zeroed);
    return (Value){FORM_ADDRESS, KIND_POINTER, .address = {object, object->serial, .high = object->size}};
}

Value create_row(Machine *m, Kind kind, int32_t count)
{
    const int32_t bytes = kind_bytes(kind);
    return create_object(m, &(CType){KIND_ARRAY, count * bytes, bytes, bytes, .base = basic_type(kind)},
                         true);
}
