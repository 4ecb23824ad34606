/* cl_khr_integer_dot_product. */
#include "builtins/library/library.h"

/* These stay functions, so that a back end can put an instruction in their place. */
#define PACKED(signs, R, A, B)                                                                     \
    __attribute__((overloadable, noinline)) R dot_4x8packed_##signs##_##R(uint a, uint b)          \
    {                                                                                              \
        R sum = 0;                                                                                 \
        UNROLLED(i, 4)                                                                             \
            sum += (A)(a >> 8 * i) * (B)(b >> 8 * i);                                              \
        return sum;                                                                                \
    }
PACKED(uu, uint, uchar, uchar)
PACKED(ss, int, char, char)
PACKED(su, int, char, uchar)
BUILTIN int dot_4x8packed_us_int(uint a, uint b) { return dot_4x8packed_su_int(b, a); }

#define OTHERS(signs, R, A, B)                                                                     \
    BUILTIN R dot_acc_sat_4x8packed_##signs##_##R(uint a, uint b, R sum)                           \
    {                                                                                              \
        return __builtin_elementwise_add_sat(dot_4x8packed_##signs##_##R(a, b), sum);              \
    }                                                                                              \
    BUILTIN R dot(A##4 a, B##4 b) { return dot_4x8packed_##signs##_##R(AS(uint, a), AS(uint, b)); }\
    BUILTIN R dot_acc_sat(A##4 a, B##4 b, R sum)                                                   \
    {                                                                                              \
        return dot_acc_sat_4x8packed_##signs##_##R(AS(uint, a), AS(uint, b), sum);                 \
    }
OTHERS(uu, uint, uchar, uchar)
OTHERS(ss, int, char, char)
OTHERS(su, int, char, uchar)
OTHERS(us, int, uchar, char)
