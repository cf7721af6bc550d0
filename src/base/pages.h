/* Large host buffers, in whole pages, which a GPU can pin. */
#ifndef SHOAL_BASE_PAGES_H
#define SHOAL_BASE_PAGES_H

#include <shoal/shoal.h>

/* Refuses more than the machine has, which would otherwise end with the process killed. Free with free(). */
shoal_code pages_allocate(size_t bytes, void **memory);

/* The machine's memory, or its control group's limit if that is less. */
int64_t host_memory(void);

/* False if so many bytes are more than that. */
bool host_has_room(size_t bytes);

#endif
