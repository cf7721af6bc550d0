/* The usual comparison of a problem with the textbook kernels. */
#ifndef SHOAL_BENCH_WORKLOADS_TEXTBOOK_H
#define SHOAL_BENCH_WORKLOADS_TEXTBOOK_H

#include "../bench.h"

#define TEXTBOOK_ENTRIES(problem, most)                                                                      \
    ENTRY(problem, shoal_gpu, "rkf45", "--method rkf45", .digits = {6, most}),                               \
        ENTRY(problem, shoal_gpu, "tsit5", "--method tsit5", .digits = {6, most}),                           \
        ENTRY(problem, shoal_gpu, "tsit5-fast", "--method tsit5 --fast", .digits = {6, most}),               \
        ENTRY(problem, textbook, "rkf45", "rkf45", .digits = {8, 8}),                                        \
        ENTRY(problem, textbook, "tsit5", "tsit5", .digits = {7, most})

#define TEXTBOOK_TARGETS(name, goal)                                                                         \
    TARGET(name ", Tsit5, against textbook Tsit5", name "/gpu/shoal/tsit5", name "/gpu/textbook/tsit5",      \
           goal, .digits = 8),                                                                               \
        TARGET(name ", Tsit5 --fast, against textbook Tsit5", name "/gpu/shoal/tsit5-fast",                  \
               name "/gpu/textbook/tsit5", goal, .digits = 8),                                               \
        TARGET(name ", best method, against textbook", name "/gpu/shoal/@(rkf45|tsit5|dop853|taylor)",       \
               name "/gpu/textbook/*", goal, .digits = 8)

#endif
