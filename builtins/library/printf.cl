/* The CPU's printf for a format that is known only as the kernel runs. It prints as
 * ir_expand_printf would have had the call print. */
#include "ir/printf_conversion.h"

#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable

#define INLINE static __attribute__((always_inline))

int fprintf(private void *stream, private const char *format, ...);

enum {
    LONGEST_STYLE = 28
};

/* `kind` is that of __ioc_printf. */
INLINE int print_value(private void *stream, const struct printf_conversion *c, ulong value, int kind)
{
    char style[LONGEST_STYLE + sizeof "lld"], *end = style;
    for (int i = 0; i < c->style_length; i++)
        *end++ = c->start[i];
    if (printf_is_among(c->letter, "diouxX")) {
        *end++ = 'l';
        *end++ = 'l';
    }
    end[0] = c->letter;
    end[1] = 0;
    if (printf_is_among(c->letter, "aAeEfFgG"))
        return fprintf(stream, style, kind == 'f' ? as_double(value) : (long)value);
    if (kind == 'f')
        value = (long)as_double(value);
    int spare = printf_is_among(c->letter, "ps") ? 0 : 64 - (c->lanes > 1 && kind <= 64 ? kind : c->bits);
    value <<= spare;
    return fprintf(stream, style,
                   printf_is_among(c->letter, "di") ? (long)value >> spare : value >> spare);
}

/* Prints nothing if there is no stream. The result is negative after a failure. */
INLINE int print(private void *stream, constant char *at, const ulong *arguments)
{
    const char character[] = {'%', 'c', 0};
    int result = 0;
    for (; *at; at++) {
        if (*at != '%' || at[1] == '%') {
            at += *at == '%';
            result |= stream ? fprintf(stream, character, *at) : 0;
            continue;
        }
        struct printf_conversion c = printf_read_conversion(at);
        at = c.end - 1;
        if (!arguments[0] || arguments[0] != c.lanes || c.style_length > LONGEST_STYLE ||
            !printf_is_among(c.letter, PRINTF_LETTERS) || (c.letter == 's' && arguments[1] != 'p'))
            return -1;
        for (uint i = 0; stream && i < c.lanes; i++) {
            result |= i ? fprintf(stream, character, ',') : 0;
            result |= print_value(stream, &c, arguments[2 + i], arguments[1]);
        }
        arguments += 2 + c.lanes;
    }
    return result;
}

/* Each argument is its length, its kind and its elements; a length of 0 ends them. The kind is 'f'
 * for the bits of a double, 'p' for a pointer, or the width of an integer. */
__attribute__((overloadable)) int __ioc_printf(private void *stream, constant char *format,
                                               const ulong *arguments)
{
    int result = format ? 0 : -1;
#pragma nounroll
    for (int pass = 0; pass < 2 && result == 0; pass++)
        result = print(pass ? stream : 0, format, arguments);
    return result;
}
