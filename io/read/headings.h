/* What the words of a heading in an edge list say about its column. */
#ifndef SHOAL_IO_READ_HEADINGS_H
#define SHOAL_IO_READ_HEADINGS_H

#include "io/read/cells.h"

/* Whole headings of columns that are plainly no end of a link. */
#define NEVER_FIRST "id index edge edgeid link unnamed0 weight type time"

typedef enum Marking { UNMARKED, BY_SEQUENCE, BY_PREFIX /* "frombus" */, BY_DIRECTION } Marking;

typedef struct Heading {
    Marking marking;
    int column, rank; /* its place in a sequence such as a, b; or else the end */
    uint64_t rest;    /* a hash of the letters without the mark; 0 if there are none */
    bool agent, quantity;
} Heading;

Heading read_heading(Cell cell, int column);

#endif
