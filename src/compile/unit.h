/* The files of one translation unit: see integrators/unit.c. */
#ifndef SHOAL_COMPILE_UNIT_H
#define SHOAL_COMPILE_UNIT_H

#include "compile/compile.h"

/* File i of a model is compiled under this name, and its #include lines use such names. So a unit is the same
 * wherever the model lies, and no path of the user's reaches a compiler. */
#define USER_FILE_PREFIX "shoal_source_"
#define USER_FILE_FORMAT USER_FILE_PREFIX "%d.c"

/* Starts zeroed. */
typedef struct Unit {
    const UserCode *user; /* NULL without a model */
    const char *traced;   /* the recipe's */
    bool kernel, preprocess;
    bool uncached; /* its product depends on files outside it */
    Text recipe;   /* macros that come before the engine */
    Text defines;  /* what comes between the engine and the model */
} Unit;

#define UNIT_MAIN "integrators/unit.c"

/* `user` is the recipe's code, in the compiler's dialect. */
void unit_of_kernel(Unit *unit, const Recipe *recipe, const UserCode *user);
void unit_of_model(Unit *unit, const UserCode *user, shoal_precision precision, const char *macros);
void unit_free(Unit *unit);

/* Whether a header is Shoal's own, or one of the C library's that every back end has. */
bool unit_supplies(const char *header);

/* Calls `visit` for each file, until it returns false. */
typedef bool (*FileVisitor)(const char *path, const char *text, void *context);
bool unit_visit(const Unit *unit, FileVisitor visit, void *context);

/* Compiles a model alone for the host. `macros` are lines of #define, or NULL. Gives a handle for dlsym if
 * `library` is not NULL, and appends the compiler's warnings. */
shoal_code compile_model(const UserCode *user, shoal_precision precision, const char *macros, Text *warnings,
                         void **library);

/* Appends the text that compile_model compiles, after the preprocessor and with its line markers. */
shoal_code preprocess_model(const UserCode *user, shoal_precision precision, Text *text);

/* The same in f64, but always from the compiler, and never from the cache. */
shoal_code preprocess_model_afresh(const UserCode *user, Text *text);

/* In single precision, checks the recipe's model and notes the lines that compute in double. */
shoal_code check_precision(const Recipe *recipe, Text *notices);

#endif
