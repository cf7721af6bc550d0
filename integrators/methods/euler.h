/* Euler's method, with straight lines between the steps. */
#define STAGES 1
#define FSAL 0
#define DENSE_STAGES 2
#define ORDER 1
#define ERROR_ORDER 0
#define DENSE_DEGREE 1

TABLE double rk_c[DENSE_STAGES] = {0, 1};

TABLE double rk_a[DENSE_STAGES][DENSE_STAGES] = {
    {0},
    {1},
};

TABLE double rk_e[STAGES + 1] = {0, 0};

TABLE double rk_dense[DENSE_DEGREE][DENSE_STAGES] = {
    {1},
};
