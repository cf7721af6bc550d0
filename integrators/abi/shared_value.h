#ifndef SHOAL_ABI_SHARED_VALUE_H
#define SHOAL_ABI_SHARED_VALUE_H

/* An entry of shoal_shared[] in a GPU's constant memory. A condition is a float. */
typedef union SharedValue {
    double f64;
    float f32;
} SharedValue;

#endif
