/* The built-ins that random kernels call, written as the specification words them.
 *
 * Integers are worked out in 128 bits, and vectors a component at a time. Only one fibre runs at
 * once, so atomics are plain accesses and fences do nothing.
 */
#include <opencl-c-base.h>

#define BUILTIN __attribute__((overloadable))
#define WIDTHS(F, ...) \
    F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define EACH(N, R, component) { R##N r; for (int i = 0; i < N; i++) r[i] = component; return r; }

#define VECTOR1(N, R, f, A) BUILTIN R##N f(A##N a) EACH(N, R, f(a[i]))
#define VECTOR2(N, R, f, A, B) BUILTIN R##N f(A##N a, B##N b) EACH(N, R, f(a[i], b[i]))
#define VECTOR3(N, T, f) BUILTIN T##N f(T##N a, T##N b, T##N c) EACH(N, T, f(a[i], b[i], c[i]))
#define UNARY(R, f, T, value) BUILTIN R f(T a) { return value; } WIDTHS(VECTOR1, R, f, T)
#define BINARY(R, f, A, B, value) BUILTIN R f(A a, B b) { return value; } WIDTHS(VECTOR2, R, f, A, B)
#define TERNARY(T, f, value) BUILTIN T f(T a, T b, T c) { return value; } WIDTHS(VECTOR3, T, f)

typedef __int128 wide;
typedef unsigned __int128 uwide;

static wide limit(wide a, wide low, wide high) { return a < low ? low : a > high ? high : a; }

/* The number of bits up to the highest that is set. */
static int length(ulong a) { return a ? 1 + length(a >> 1) : 0; }
static int ones(ulong a) { return a ? (a & 1) + ones(a >> 1) : 0; }

/* What all types have. I and U are the integer types of T's size. */
#define ANY_VECTOR(N, T, I, U) \
    BUILTIN T##N min(T##N a, T b) EACH(N, T, min(a[i], b)) \
    BUILTIN T##N max(T##N a, T b) EACH(N, T, max(a[i], b)) \
    BUILTIN T##N clamp(T##N a, T b, T c) EACH(N, T, clamp(a[i], b, c)) \
    BUILTIN T##N select(T##N a, T##N b, I##N c) EACH(N, T, c[i] < 0 ? b[i] : a[i]) \
    BUILTIN T##N shuffle(T##N a, U##N b) EACH(N, T, a[b[i] % N]) \
    BUILTIN T##N vload##N(size_t at, const T *p) EACH(N, T, p[at * N + i]) \
    BUILTIN void vstore##N(T##N a, size_t at, T *p) { for (int i = 0; i < N; i++) p[at * N + i] = a[i]; }
#define ANY(T, I, U) \
    BINARY(T, min, T, T, b < a ? b : a) \
    BINARY(T, max, T, T, a < b ? b : a) \
    TERNARY(T, clamp, min(max(a, b), c)) \
    WIDTHS(ANY_VECTOR, T, I, U)

/* P holds a product of two Ts, and a T more. */
#define INTEGER(T, I, U, P, BITS, LOW, HIGH) \
    ANY(T, I, U) \
    UNARY(U, abs, T, a < 0 ? -(wide)a : a) \
    UNARY(T, clz, T, BITS - length((U)a)) \
    UNARY(T, popcount, T, ones((U)a)) \
    BINARY(U, abs_diff, T, T, a < b ? (wide)b - a : (wide)a - b) \
    BINARY(T, add_sat, T, T, limit((wide)a + b, LOW, HIGH)) \
    BINARY(T, sub_sat, T, T, limit((wide)a - b, LOW, HIGH)) \
    BINARY(T, hadd, T, T, ((wide)a + b) >> 1) \
    BINARY(T, rhadd, T, T, ((wide)a + b + 1) >> 1) \
    BINARY(T, mul_hi, T, T, (P)a * b >> BITS) \
    BINARY(T, rotate, T, T, ((uwide)(U)a << BITS | (U)a) >> (BITS - (U)b % BITS)) \
    TERNARY(T, mad_hi, (wide)mul_hi(a, b) + c) \
    TERNARY(T, mad_sat, (P)a * b + c > HIGH ? HIGH : limit((P)a * b + c, LOW, HIGH))

INTEGER(char, char, uchar, wide, 8, CHAR_MIN, CHAR_MAX)
INTEGER(short, short, ushort, wide, 16, SHRT_MIN, SHRT_MAX)
INTEGER(int, int, uint, wide, 32, INT_MIN, INT_MAX)
INTEGER(long, long, ulong, wide, 64, LONG_MIN, LONG_MAX)
INTEGER(uchar, char, uchar, uwide, 8, 0, UCHAR_MAX)
INTEGER(ushort, short, ushort, uwide, 16, 0, USHRT_MAX)
INTEGER(uint, int, uint, uwide, 32, 0, UINT_MAX)
INTEGER(ulong, long, ulong, uwide, 64, 0, ULONG_MAX)

#define UPSAMPLE(R, T, BITS) \
    BINARY(R, upsample, T, u##T, (ulong)a << BITS | b) \
    BINARY(u##R, upsample, u##T, u##T, (ulong)a << BITS | b)
UPSAMPLE(short, char, 8)
UPSAMPLE(int, short, 16)
UPSAMPLE(long, int, 32)

#define PRODUCTS_OF_24_BITS(T) BINARY(T, mul24, T, T, (wide)a * b) TERNARY(T, mad24, (wide)a * b + c)
PRODUCTS_OF_24_BITS(int)
PRODUCTS_OF_24_BITS(uint)

#define VOTES(N, T) \
    BUILTIN int any(T##N a) { int n = 0; for (int i = 0; i < N; i++) n += a[i] < 0; return n > 0; } \
    BUILTIN int all(T##N a) { return !any(~a); }
WIDTHS(VOTES, char)
WIDTHS(VOTES, short)
WIDTHS(VOTES, int)
WIDTHS(VOTES, long)

/* The C library does the work. F ends the names of its functions for T. */
#define FROM_LIBM(T, f, F) UNARY(T, f, T, __builtin_##f##F(a))
#define REAL(T, I, F) \
    ANY(T, I, u##I) \
    FROM_LIBM(T, fabs, F) FROM_LIBM(T, floor, F) FROM_LIBM(T, ceil, F) FROM_LIBM(T, trunc, F) \
    FROM_LIBM(T, rint, F) FROM_LIBM(T, sqrt, F) \
    BINARY(T, fmin, T, T, __builtin_fmin##F(a, b)) \
    BINARY(T, fmax, T, T, __builtin_fmax##F(a, b)) \
    TERNARY(T, fma, __builtin_fma##F(a, b, c))
REAL(float, int, f)
REAL(double, long, )

UNARY(float, native_recip, float, 1 / a)
UNARY(float, native_sqrt, float, sqrt(a))
UNARY(float, native_rsqrt, float, 1 / sqrt(a))
BINARY(float, native_divide, float, float, a / b)

#define SOURCES(F, ...) \
    F(char, __VA_ARGS__) F(short, __VA_ARGS__) F(int, __VA_ARGS__) F(long, __VA_ARGS__) \
    F(uchar, __VA_ARGS__) F(ushort, __VA_ARGS__) F(uint, __VA_ARGS__) F(ulong, __VA_ARGS__)
#define CONVERT_VECTOR(N, S, T, END) \
    BUILTIN T##N convert_##T##N##END(S##N a) EACH(N, T, convert_##T##END(a[i]))
#define CONVERT(S, T, END, value) \
    BUILTIN T convert_##T##END(S a) { return value; } WIDTHS(CONVERT_VECTOR, S, T, END)
#define SATURATE_REAL(S, T, LOW, HIGH) \
    CONVERT(S, T, _sat, a != a ? 0 : a <= (double)LOW ? LOW : a >= (double)HIGH ? HIGH : (T)a)
#define CONVERT_TO(T) SOURCES(CONVERT, T, , a) CONVERT(float, T, , a) CONVERT(double, T, , a)
#define CONVERT_TO_INTEGER(T, LOW, HIGH) \
    CONVERT_TO(T) SOURCES(CONVERT, T, _sat, limit(a, LOW, HIGH)) \
    SATURATE_REAL(float, T, LOW, HIGH) SATURATE_REAL(double, T, LOW, HIGH)
CONVERT_TO(float)
CONVERT_TO_INTEGER(char, CHAR_MIN, CHAR_MAX)
CONVERT_TO_INTEGER(short, SHRT_MIN, SHRT_MAX)
CONVERT_TO_INTEGER(int, INT_MIN, INT_MAX)
CONVERT_TO_INTEGER(long, LONG_MIN, LONG_MAX)
CONVERT_TO_INTEGER(uchar, 0, UCHAR_MAX)
CONVERT_TO_INTEGER(ushort, 0, USHRT_MAX)
CONVERT_TO_INTEGER(uint, 0, UINT_MAX)
CONVERT_TO_INTEGER(ulong, 0, ULONG_MAX)

void oracle_saw(const volatile void *address, bool changed);

#define UPDATE(T, value) { T old = *p; *p = value; oracle_saw(p, *p != old); return old; }
#define ATOMIC(SPACE, T, f, value) BUILTIN T atomic_##f(volatile SPACE T *p, T a) UPDATE(T, value)
#define ATOMICS(SPACE, T) \
    ATOMIC(SPACE, T, add, (uint)old + a) ATOMIC(SPACE, T, sub, (uint)old - a) \
    ATOMIC(SPACE, T, and, old & a) ATOMIC(SPACE, T, or, old | a) ATOMIC(SPACE, T, xor, old ^ a) \
    ATOMIC(SPACE, T, min, min(old, a)) ATOMIC(SPACE, T, max, max(old, a)) ATOMIC(SPACE, T, xchg, a) \
    BUILTIN T atomic_inc(volatile SPACE T *p) UPDATE(T, old + 1u) \
    BUILTIN T atomic_dec(volatile SPACE T *p) UPDATE(T, old - 1u) \
    BUILTIN T atomic_cmpxchg(volatile SPACE T *p, T a, T b) UPDATE(T, old == a ? b : old)
ATOMICS(global, int)
ATOMICS(global, uint)
ATOMICS(local, int)
ATOMICS(local, uint)

#define ORDERED(f, value, ...) \
    BUILTIN uint atomic_##f##_explicit(volatile atomic_uint *object, ##__VA_ARGS__, \
                                       memory_order order, memory_scope scope) \
    { volatile uint *p = (volatile uint *)object; UPDATE(uint, value) }
ORDERED(load, old)
ORDERED(exchange, a, uint a)
ORDERED(fetch_add, old + a, uint a)
ORDERED(fetch_or, old | a, uint a)
ORDERED(fetch_and, old & a, uint a)

BUILTIN void atomic_store_explicit(volatile atomic_uint *p, uint a, memory_order order,
                                   memory_scope scope)
{
    *(volatile uint *)p = a;
}

BUILTIN bool atomic_compare_exchange_strong_explicit(volatile atomic_uint *p, uint *expected, uint a,
                                                     memory_order order, memory_order on_failure,
                                                     memory_scope scope)
{
    uint old = *(volatile uint *)p;
    bool swaps = old == *expected;
    *(swaps ? (volatile uint *)p : expected) = swaps ? a : old;
    oracle_saw(p, swaps && a != old);
    return swaps;
}

BUILTIN void mem_fence(cl_mem_fence_flags flags) {}
BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {}

BUILTIN uint get_sub_group_size(void);
BUILTIN uint get_sub_group_local_id(void);
uint oracle_sub_group_sum(uint value, uint first, uint end);

BUILTIN uint sub_group_reduce_add(uint a) { return oracle_sub_group_sum(a, 0, get_sub_group_size()); }
BUILTIN uint sub_group_broadcast(uint a, uint from) { return oracle_sub_group_sum(a, from, from + 1); }
BUILTIN uint sub_group_shuffle(uint a, uint from) { return sub_group_broadcast(a, from); }
BUILTIN uint4 sub_group_ballot(int a) { return sub_group_reduce_add((uint)(a != 0) << get_sub_group_local_id()); }
BUILTIN uint sub_group_scan_exclusive_add(uint a) { return oracle_sub_group_sum(a, 0, get_sub_group_local_id()); }
BUILTIN uint sub_group_scan_inclusive_add(uint a) { return sub_group_scan_exclusive_add(a) + a; }
