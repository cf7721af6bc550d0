/* The classical method of Runge and Kutta, with the cubic Hermite interpolant. */
#define STAGES 4
#define FSAL 0
#define DENSE_STAGES 5
#define ORDER 4
#define ERROR_ORDER 0
#define DENSE_DEGREE 3

TABLE double rk_c[DENSE_STAGES] = {0, 1.0 / 2, 1.0 / 2, 1, 1};

TABLE double rk_a[DENSE_STAGES][DENSE_STAGES] = {
    {0}, {1.0 / 2}, {0, 1.0 / 2}, {0, 0, 1}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6},
};

TABLE double rk_e[STAGES + 1] = {0, 0, 0, 0, 0};

TABLE double rk_dense[DENSE_DEGREE][DENSE_STAGES] = {
    {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6},
    {5.0 / 6, -1.0 / 3, -1.0 / 3, -1.0 / 6},
    {-2.0 / 3, 2.0 / 3, 2.0 / 3, 1.0 / 3, -1},
};
