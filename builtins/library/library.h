/* What every file of the built-in library shares.
 *
 * An element-wise built-in is written for scalars only: builtins/link.c makes its vector overloads.
 * Where a vector's element behaves unlike the scalar overload, it is written as lane_NAME.
 *
 * The code is vectorised across work-items after inlining, so it avoids branches, tables and
 * integer division. A branch is for rare input only, and is marked RARELY.
 */
#ifndef IOC_BUILTINS_LIBRARY_LIBRARY_H
#define IOC_BUILTINS_LIBRARY_LIBRARY_H

/* Error bounds are worked out for the operations as written; mad marks those that may fuse. */
#pragma OPENCL FP_CONTRACT OFF
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define BUILTIN __attribute__((overloadable, always_inline))
#define HELPER static __attribute__((overloadable, always_inline))
#define COLD __attribute__((noinline, const))
#define PRIMITIVE __attribute__((const, nothrow))
/* Declares libclc_NAME, which import_libclc.py resolves to libclc's NAME. */
#define IMPORTED __attribute__((overloadable))
/* Most of the library is compiled without that feature, so that a plain pointer is a private one.
 */
#define GENERIC __attribute__((address_space(4)))
/* Starts a built-in that takes pipes, queues or their kin: see codegen-cpu/lower/handle_calls.c. */
#define BY_NAME(RESULT, name, ...)                                                                 \
    RESULT name##_(__VA_ARGS__) __asm__("_Zioc_" #name);                                           \
    __attribute__((always_inline)) RESULT name##_(__VA_ARGS__)
#define RARELY(condition) __builtin_expect(condition, 0)

/* Left to the back end: see builtins/link.h. */
PRIMITIVE bool __ioc_orders_by_fences(void);
PRIMITIVE bool __ioc_has_fma(void);
PRIMITIVE bool __ioc_has_half_convert(void);
PRIMITIVE bool __ioc_items_take_turns(void);
PRIMITIVE float __ioc_rsqrt(float x);
PRIMITIVE float __ioc_native_rsqrt(float x);
PRIMITIVE float __ioc_native_recip(float x);

#define AS(T, value) __builtin_astype(value, T)

/* Each calls F(type, signed type of its size, unsigned type of its size, ...). */
#define EACH_SIGNED(F, ...)                                                                        \
    F(char, char, uchar, __VA_ARGS__)                                                              \
    F(short, short, ushort, __VA_ARGS__)                                                           \
    F(int, int, uint, __VA_ARGS__)                                                                 \
    F(long, long, ulong, __VA_ARGS__)
#define EACH_UNSIGNED(F, ...)                                                                      \
    F(uchar, char, uchar, __VA_ARGS__)                                                             \
    F(ushort, short, ushort, __VA_ARGS__)                                                          \
    F(uint, int, uint, __VA_ARGS__)                                                                \
    F(ulong, long, ulong, __VA_ARGS__)
#define EACH_REAL(F, ...) F(float, int, uint, __VA_ARGS__) F(double, long, ulong, __VA_ARGS__)
#define EACH_FLOATING(F, ...) F(half, short, ushort, __VA_ARGS__) EACH_REAL(F, __VA_ARGS__)
#define EACH_INTEGER(F, ...) EACH_SIGNED(F, __VA_ARGS__) EACH_UNSIGNED(F, __VA_ARGS__)
#define EACH_TYPE(F, ...) EACH_INTEGER(F, __VA_ARGS__) EACH_FLOATING(F, __VA_ARGS__)

/* Each calls F(width, ...). */
#define EACH_EVEN_WIDTH(F, ...)                                                                    \
    F(2, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define EACH_WIDTH(F, ...) F(3, __VA_ARGS__) EACH_EVEN_WIDTH(F, __VA_ARGS__)

/* Each calls F(address space, ...). */
#define EACH_WRITABLE_SPACE(F, ...)                                                                \
    F(private, __VA_ARGS__) F(global, __VA_ARGS__) F(local, __VA_ARGS__) F(GENERIC, __VA_ARGS__)
#define EACH_SPACE(F, ...) EACH_WRITABLE_SPACE(F, __VA_ARGS__) F(constant, __VA_ARGS__)

#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < count; i++)

#define BITS(T) (8 * (int)sizeof(T))
#define IS_SIGNED(T) ((T)(-1) < 0)
#define HIGHEST(T) ((T)(ULONG_MAX >> (64 - BITS(T) + IS_SIGNED(T))))
#define LOWEST(T) ((T)~HIGHEST(T))

/* Unlike ?:, this evaluates both sides, so it never becomes a branch. */
#define DEFINE_PICK(T, ...)                                                                        \
    HELPER T pick(bool condition, T yes, T no) { return condition ? yes : no; }
EACH_TYPE(DEFINE_PICK)

#endif
