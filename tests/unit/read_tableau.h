/* Defines read_NAME(), which copies the coefficients of method NAME. Define NAME, then include this. */
#define rk_c JOIN(NAME, _c)
#define rk_a JOIN(NAME, _a)
#define rk_e JOIN(NAME, _e)
#define rk_e_coarse JOIN(NAME, _e_coarse)
#define rk_e_dense JOIN(NAME, _e_dense)
#define rk_d JOIN(NAME, _d)
#define rk_coupling JOIN(NAME, _coupling)
#define rk_dense JOIN(NAME, _dense)
#include FILE_OF(NAME)

static Tableau JOIN(read_, NAME)(void)
{
    Tableau m = {.name = QUOTED(NAME),
                 .order = ORDER,
                 .error_order = ERROR_ORDER,
                 .degree = DENSE_DEGREE,
                 .stages = COUNT(rk_c),
                 .gamma = 1};
    for (int i = 0; i < m.stages; i++) {
        memcpy(m.a[i], rk_a[i], sizeof rk_a[i]);
        m.c[i] = rk_c[i];
    }
    for (int i = 0; i < DENSE_DEGREE; i++)
        memcpy(m.dense[i], rk_dense[i], sizeof rk_dense[i]);
    memcpy(m.b, rk_a[STAGES], sizeof rk_a[STAGES]);
    memcpy(m.e, rk_e, sizeof rk_e);
#ifdef GAMMA
    m.stiff = true;
    m.gamma = GAMMA;
    for (int i = 0; i < STAGES; i++)
        memcpy(m.coupling[i], rk_coupling[i], sizeof rk_coupling[i]);
    memcpy(m.d, rk_d, sizeof rk_d);
    memcpy(m.second_e, rk_e_dense, sizeof rk_e_dense);
#else
    assert_int_equal(FSAL, rk_e[STAGES] != 0);
#endif
#ifdef COARSE_ERROR
    m.blended = true;
    memcpy(m.second_e, rk_e_coarse, sizeof rk_e_coarse);
#endif
    return m;
}

#undef NAME
#undef STAGES
#undef FSAL
#undef DENSE_STAGES
#undef ORDER
#undef ERROR_ORDER
#undef DENSE_DEGREE
#undef COARSE_ERROR
#undef GAMMA
