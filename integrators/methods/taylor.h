/* Taylor's method has no tableau. Its "stages" are the terms of its series: see step/taylor.h. */
#define TAYLOR
#define ORDER SHOAL_ORDER
#define STAGES 0
#define FSAL 0
#define DENSE_STAGES ORDER
#define ERROR_ORDER ORDER
#define DENSE_DEGREE ORDER
