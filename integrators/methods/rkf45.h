/* Fehlberg's 4(5) pair (1969), advancing with its fifth-order solution.
 * The fourth-order interpolant comes from tools/derive_interpolant.py. */
#define STAGES 6
#define FSAL 0
#define DENSE_STAGES 7
#define ORDER 5
#define ERROR_ORDER 5
#define DENSE_DEGREE 4

TABLE double rk_c[DENSE_STAGES] = {0, 1.0 / 4, 3.0 / 8, 12.0 / 13, 1, 1.0 / 2, 1};

TABLE double rk_a[DENSE_STAGES][DENSE_STAGES] = {
    {0},
    {1.0 / 4},
    {3.0 / 32, 9.0 / 32},
    {1932.0 / 2197, -7200.0 / 2197, 7296.0 / 2197},
    {439.0 / 216, -8, 3680.0 / 513, -845.0 / 4104},
    {-8.0 / 27, 2, -3544.0 / 2565, 1859.0 / 4104, -11.0 / 40},
    {16.0 / 135, 0, 6656.0 / 12825, 28561.0 / 56430, -9.0 / 50, 2.0 / 55},
};

TABLE double rk_e[STAGES + 1] = {1.0 / 360, 0, -128.0 / 4275, -2197.0 / 75240, 1.0 / 50, 2.0 / 55, 0};

TABLE double rk_dense[DENSE_DEGREE][DENSE_STAGES] = {
    {16.0 / 135, 0, 6656.0 / 12825, 28561.0 / 56430, -9.0 / 50, 2.0 / 55},
    {119.0 / 135, 0, -6656.0 / 12825, -28561.0 / 56430, 9.0 / 50, -2.0 / 55},
    {-103.0 / 135, 0, 13312.0 / 12825, 28561.0 / 28215, -9.0 / 25, 4.0 / 55, -1},
    {-0.8568505338078292, 0, 3.397350315290004, -5.008768950036041, 1.73067615658363, -1.762406988029764,
     2.5},
};
