// The textbook kernel in single precision.
#define TEXTBOOK_REAL float
#include "textbook.cu"
