#include "compile/variables.h"

#include <link.h>
#include <string.h>

typedef ElfW(Ehdr) Header;
typedef ElfW(Shdr) Section;
typedef ElfW(Sym) Symbol;

/* Copies item `index` of the table at `offset`, or zeros if it lies outside the file. */
static void read_item(const Text *file, size_t offset, size_t index, void *item, size_t size)
{
    memset(item, 0, size);
    if (offset <= file->length && index < (file->length - offset) / size)
        memcpy(item, file->data + offset + index * size, size);
}

static Section section_of(const Text *file, const Header *header, size_t index)
{
    Section section = {0};
    if (index < header->e_shnum)
        read_item(file, header->e_shoff, index, &section, sizeof section);
    return section;
}

/* The start-up code and the sanitizers have variables of their own. */
static bool is_the_toolchains(const char *name)
{
    return name[0] == '_' || name[0] == '.' || !strncmp(name, "completed.", strlen("completed."));
}

static const char *search_table(const Text *file, const Header *header, const Section *table)
{
    const size_t names = section_of(file, header, table->sh_link).sh_offset;
    for (size_t i = 0; i < table->sh_size / sizeof(Symbol); i++) {
        Symbol symbol;
        read_item(file, table->sh_offset, i, &symbol, sizeof symbol);
        if (symbol.st_size > 0 && section_of(file, header, symbol.st_shndx).sh_type == SHT_NOBITS &&
            names + symbol.st_name < file->length && !is_the_toolchains(file->data + names + symbol.st_name))
            return file->data + names + symbol.st_name;
    }
    return NULL;
}

const char *find_zeroed_variable(const Text *library)
{
    Header header;
    read_item(library, 0, 0, &header, sizeof header);
    for (size_t i = 0; i < header.e_shnum; i++) {
        const Section section = section_of(library, &header, i);
        if (section.sh_type == SHT_SYMTAB)
            return search_table(library, &header, &section);
    }
    return NULL;
}
