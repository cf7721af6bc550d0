/* The L-stable 2(3) triple of Shampine and Reichelt (1997), with its second-order interpolant.
 * Transformed from gamma = 1 / (2 + sqrt 2) and e32 = 6 + sqrt 2. */
#define STAGES 3
#define ORDER 2
#define ERROR_ORDER 3
#define DENSE_DEGREE 2
#define GAMMA 0.2928932188134525

TABLE double rk_c[STAGES] = {0, 0.5, 1};

TABLE double rk_d[STAGES] = {0.2928932188134525, 0, -0.2928932188134525};

TABLE double rk_a[STAGES + 1][STAGES] = {
    {0},
    {1.7071067811865475},
    {3.414213562373095, 3.414213562373095},
    {3.414213562373095, 3.414213562373095},
};

TABLE double rk_coupling[STAGES][STAGES] = {
    {0},
    {-3.414213562373095},
    {-6.82842712474619, -25.31370849898476},
};

TABLE double rk_e[STAGES] = {0.5690355937288492, 3.080880229039762, 0.5690355937288492};

/* rk_e follows the interpolant's error at any stiffness. */
TABLE double rk_e_dense[STAGES] = {0};

TABLE double rk_dense[DENSE_DEGREE][STAGES] = {
    {3.414213562373095, 3.414213562373095},
    {0, -8.242640687119286},
};
