/* The arithmetic of `long long` and `long double`, for wide_numbers.c.
 *
 * Each function takes and gives its numbers as their bits, in a ulong2 with the low half first.
 * All but the first few are written with `long long`, which is lowered here as in any program.
 * Built-ins are avoided, since the program may have functions of its own in their place.
 */
typedef unsigned int uint;
typedef unsigned long ulong;
typedef ulong ulong2 __attribute__((ext_vector_type(2)));
typedef unsigned long long bits;

#define SMALL __attribute__((always_inline))
#define BITS(x) __builtin_astype(x, bits)
#define PAIR(x) __builtin_astype((bits)(x), ulong2)

/* What a comparison finds. LLVM's predicates for real numbers are sets of these. */
enum {
    EQUAL = 1,
    GREATER = 2,
    LESS = 4,
    UNORDERED = 8
};

SMALL ulong2 __ioc_wide_add(ulong2 a, ulong2 b)
{
    ulong low = a.x + b.x;
    return (ulong2)(low, a.y + b.y + (low < a.x));
}

SMALL ulong2 __ioc_wide_subtract(ulong2 a, ulong2 b)
{
    return (ulong2)(a.x - b.x, a.y - b.y - (a.x < b.x));
}

SMALL ulong2 __ioc_wide_multiply(ulong2 a, ulong2 b)
{
    ulong a0 = (uint)a.x, a1 = a.x >> 32, b0 = (uint)b.x, b1 = b.x >> 32;
    ulong first = a1 * b0 + (a0 * b0 >> 32), second = a0 * b1 + (uint)first;
    return (ulong2)(a.x * b.x, a1 * b1 + (first >> 32) + (second >> 32) + a.x * b.y + a.y * b.x);
}

/* A shift of a ulong takes its count modulo 64. */
SMALL ulong2 __ioc_wide_shift_left(ulong2 a, ulong2 count)
{
    ulong low = a.x << count.x, high = a.y << count.x | a.x >> 1 >> ~count.x;
    ulong near = (count.x >> 6 & 1) - 1;
    return (ulong2)(low & near, (high & near) | (low & ~near));
}

SMALL ulong2 __ioc_wide_shift_right(ulong2 a, ulong2 count, int is_signed)
{
    ulong fill = is_signed ? (long)a.y >> 63 : 0;
    ulong high = ((a.y ^ fill) >> count.x) ^ fill, low = a.x >> count.x | a.y << 1 << ~count.x;
    ulong near = (count.x >> 6 & 1) - 1;
    return (ulong2)((low & near) | (high & ~near), (high & near) | (fill & ~near));
}

SMALL ulong2 __ioc_wide_compare(ulong2 a, ulong2 b, int is_signed)
{
    int high_less = is_signed ? (long)a.y < (long)b.y : a.y < b.y;
    int less = high_less | ((a.y == b.y) & (a.x < b.x)), equal = (a.y == b.y) & (a.x == b.x);
    return (ulong2)(less * LESS | equal * EQUAL | !(less | equal) * GREATER, 0);
}

/* Only the low `width` bits of `a` mean anything, and that is more than 64. */
SMALL ulong2 __ioc_wide_extend(ulong2 a, int width, int is_signed)
{
    ulong top = a.y << (128 - width);
    return (ulong2)(a.x, is_signed ? (long)top >> (128 - width) : top >> (128 - width));
}

static int leading_zeros(bits a)
{
    ulong high = a >> 64, low = a;
    return high ? __builtin_clzl(high) : low ? 64 + __builtin_clzl(low) : 128;
}

ulong2 __ioc_wide_count_ones(ulong2 a)
{
    return (ulong2)(__builtin_popcountl(a.x) + __builtin_popcountl(a.y), 0);
}

ulong2 __ioc_wide_leading_zeros(ulong2 a, int width)
{
    return (ulong2)(leading_zeros(BITS(a)) - (128 - width), 0);
}

ulong2 __ioc_wide_trailing_zeros(ulong2 a, int width)
{
    bits below = (BITS(a) - 1) & ~BITS(a);
    return __ioc_wide_count_ones(__ioc_wide_extend(PAIR(below), width, false));
}

static int is_negative(ulong2 a, int is_signed)
{
    return is_signed & (int)(a.y >> 63);
}

static bits negate_if(bits a, int negative)
{
    return negative ? -a : a;
}

ulong2 __ioc_wide_magnitude(ulong2 a, int is_signed)
{
    return PAIR(negate_if(BITS(a), is_negative(a, is_signed)));
}

static bits quotient(bits a, bits b)
{
    if ((a | b) >> 64 == 0)
        return (ulong)a / (ulong)b;
    bits result = 0;
    for (int place = leading_zeros(b) - leading_zeros(a); place >= 0; place--) {
        int fits = a >= b << place;
        a -= fits ? b << place : 0;
        result = result + result + fits;
    }
    return result;
}

ulong2 __ioc_wide_divide(ulong2 a, ulong2 b, int is_signed)
{
    bits size = quotient(BITS(__ioc_wide_magnitude(a, is_signed)),
                         BITS(__ioc_wide_magnitude(b, is_signed)));
    return PAIR(negate_if(size, is_negative(a ^ b, is_signed)));
}

ulong2 __ioc_wide_remainder(ulong2 a, ulong2 b, int is_signed)
{
    return PAIR(BITS(a) - BITS(__ioc_wide_divide(a, b, is_signed)) * BITS(b));
}

/* The high half of the product. */
static bits multiply_high(bits a, bits b)
{
    bits a0 = (ulong)a, a1 = a >> 64, b0 = (ulong)b, b1 = b >> 64;
    bits first = a1 * b0 + (a0 * b0 >> 64), second = a0 * b1 + (ulong)first;
    return a1 * b1 + (first >> 64) + (second >> 64);
}

/* `high` and `low` are the halves of an exact result. */
static ulong2 overflows(bits high, bits low, int width, int is_signed)
{
    return (ulong2)(BITS(__ioc_wide_extend(PAIR(low), width, is_signed)) != low ||
                        high != -(bits)is_negative(PAIR(low), is_signed),
                    0);
}

ulong2 __ioc_wide_add_overflows(ulong2 a, ulong2 b, int width, int is_signed)
{
    bits sum = BITS(a) + BITS(b);
    int high = (sum < BITS(a)) - is_negative(a, is_signed) - is_negative(b, is_signed);
    return overflows(high, sum, width, is_signed);
}

ulong2 __ioc_wide_subtract_overflows(ulong2 a, ulong2 b, int width, int is_signed)
{
    int high = is_negative(b, is_signed) - is_negative(a, is_signed) - (BITS(a) < BITS(b));
    return overflows(high, BITS(a) - BITS(b), width, is_signed);
}

ulong2 __ioc_wide_multiply_overflows(ulong2 a, ulong2 b, int width, int is_signed)
{
    bits high = multiply_high(BITS(a), BITS(b)) - (is_negative(a, is_signed) ? BITS(b) : 0) -
                (is_negative(b, is_signed) ? BITS(a) : 0);
    return overflows(high, BITS(a) * BITS(b), width, is_signed);
}

/* A format of IEEE 754 is given by the widths of its fraction and its exponent. */
#define QUADRUPLE 112, 15
#define TOP_BIT (1ULL << 127)

/* A zero, an infinity and a NaN have exponents beyond those of any format. */
enum {
    ZERO = -(1 << 20),
    INFINITE = 1 << 20,
    NOT_A_NUMBER = 1 << 24
};

/* Its magnitude is digits * 2^(exponent - 127). */
struct real {
    bits digits;
    int exponent, negative;
};

/* Each number but zero gets digits that start at the top bit. */
static struct real unpack(ulong2 a, int fraction, int range)
{
    int largest = (1 << range) - 1, field = (int)(BITS(a) >> fraction) & largest;
    bits digits = BITS(a) << (127 - fraction) & ~TOP_BIT;
    struct real x = {digits | TOP_BIT, field - largest / 2,
                     (int)(BITS(a) >> (fraction + range)) & 1};
    if (field == largest) {
        x.exponent = digits ? NOT_A_NUMBER : INFINITE;
    } else if (field == 0) {
        int zeros = leading_zeros(digits);
        x.digits = digits << zeros;
        x.exponent = digits ? x.exponent + 1 - zeros : ZERO;
    }
    return x;
}

/* Rounds to the nearest, and ties to even. The lowest digit stands for all that were lost. */
static ulong2 pack(bits digits, int exponent, int negative, int fraction, int range)
{
    int largest = (1 << range) - 1, zeros = leading_zeros(digits);
    int field = exponent - zeros + largest / 2;
    int dropped = 127 - fraction + (field < 1 ? 1 - field : 0);
    bits sign = (bits)negative << (fraction + range), infinity = (bits)largest << fraction;
    if (exponent > NOT_A_NUMBER / 2)
        return PAIR(infinity | 1ULL << (fraction - 1));
    if (!digits || dropped > 128)
        return PAIR(sign);
    if (field >= largest)
        return PAIR(sign | infinity);
    digits <<= zeros;
    bits kept = digits >> 1 >> (dropped - 1), rest = digits << (128 - dropped);
    kept += (rest | (kept & 1)) > TOP_BIT;
    return PAIR(sign | (((bits)(field < 1 ? 0 : field - 1) << fraction) + kept));
}

ulong2 __ioc_wide_real_to_real(ulong2 a, int fraction, int range, int to_fraction, int to_range)
{
    struct real x = unpack(a, fraction, range);
    return pack(x.digits, x.exponent, x.negative, to_fraction, to_range);
}

ulong2 __ioc_wide_integer_to_real(ulong2 a, int is_signed, int fraction, int range)
{
    return pack(BITS(__ioc_wide_magnitude(a, is_signed)), 127, is_negative(a, is_signed), fraction,
                range);
}

ulong2 __ioc_wide_real_to_integer(ulong2 a, int fraction, int range)
{
    struct real x = unpack(a, fraction, range);
    return PAIR(negate_if(x.exponent < 0 ? 0 : x.digits >> (127 - x.exponent), x.negative));
}

SMALL ulong2 __ioc_wide_real_negate(ulong2 a)
{
    return PAIR(BITS(a) ^ TOP_BIT);
}

SMALL ulong2 __ioc_wide_real_magnitude(ulong2 a)
{
    return PAIR(BITS(a) & ~TOP_BIT);
}

ulong2 __ioc_wide_real_add(ulong2 a, ulong2 b)
{
    int swap = BITS(a) << 1 < BITS(b) << 1;
    struct real large = unpack(swap ? b : a, QUADRUPLE), small = unpack(swap ? a : b, QUADRUPLE);
    int gap = large.exponent - small.exponent + 1, opposed = large.negative != small.negative;
    gap = gap < 127 ? gap : 127;
    bits addend = small.digits >> gap | (small.digits << (128 - gap) != 0);
    bits sum = (large.digits >> 1) + negate_if(addend, opposed);
    int exponent = opposed && small.exponent == INFINITE ? NOT_A_NUMBER : large.exponent + 1;
    return pack(sum, exponent, sum ? large.negative : large.negative & small.negative, QUADRUPLE);
}

ulong2 __ioc_wide_real_subtract(ulong2 a, ulong2 b)
{
    return __ioc_wide_real_add(a, __ioc_wide_real_negate(b));
}

ulong2 __ioc_wide_real_multiply(ulong2 a, ulong2 b)
{
    struct real x = unpack(a, QUADRUPLE), y = unpack(b, QUADRUPLE);
    int invalid = x.exponent == -y.exponent && (!x.digits || !y.digits);
    return pack(multiply_high(x.digits, y.digits) | (x.digits * y.digits != 0),
                invalid ? NOT_A_NUMBER : x.exponent + y.exponent + 1, x.negative ^ y.negative,
                QUADRUPLE);
}

ulong2 __ioc_wide_real_divide(ulong2 a, ulong2 b)
{
    struct real x = unpack(a, QUADRUPLE), y = unpack(b, QUADRUPLE);
    bits rest = x.digits >> 1, divisor = y.digits >> 1, digits = 0;
#pragma nounroll
    for (int i = 0; i < 128; i++) {
        int fits = rest >= divisor;
        rest = (rest - (fits ? divisor : 0)) << 1;
        digits = digits + digits + fits;
    }
    int invalid = y.exponent == NOT_A_NUMBER ||
                  (x.exponent == y.exponent && (x.exponent == ZERO || x.exponent == INFINITE));
    return pack(digits | (rest != 0), invalid ? NOT_A_NUMBER : x.exponent - y.exponent,
                x.negative ^ y.negative, QUADRUPLE);
}

ulong2 __ioc_wide_real_compare(ulong2 a, ulong2 b)
{
    bits x = BITS(a) & ~TOP_BIT, y = BITS(b) & ~TOP_BIT, infinity = 0x7fffULL << 112;
    if (x > infinity || y > infinity)
        return (ulong2)(UNORDERED, 0);
    return __ioc_wide_compare(PAIR(negate_if(x, is_negative(a, true))),
                              PAIR(negate_if(y, is_negative(b, true))), true);
}
