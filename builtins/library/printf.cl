/* The CPU's printf for a format that is known only as the kernel runs. It prints as
 * ir_expand_printf would have had the call print. */
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable

#define INLINE static __attribute__((always_inline))

int fprintf(private void *stream, private const char *format, ...);

enum {
    LONGEST_STYLE = 28
};

/* %[flags][width][.precision][vN][length]letter */
struct conversion {
    char style[LONGEST_STYLE + 4]; /* up to the precision, with room for the rest in C's syntax */
    int length;
    int lanes, bits;
    char letter;
};

INLINE bool is_among(char c, constant char *set)
{
    while (*set && *set != c)
        set++;
    return *set;
}

INLINE constant char *copy_run(struct conversion *out, constant char *at, constant char *set,
                               int most)
{
    for (; most && is_among(*at, set); most--)
        out->style[out->length++] = *at++;
    return at;
}

/* Returns the place of the conversion's letter. */
INLINE constant char *read_conversion(constant char *at, struct conversion *out)
{
    out->length = 0;
    at = copy_run(out, copy_run(out, at, "%", 1), "-+ #0", 8);
    at = copy_run(out, at, "0123456789", 9);
    at = copy_run(out, copy_run(out, at, ".", 1), "0123456789", 9);
    out->lanes = *at != 'v';
    if (*at == 'v')
        for (at++; *at >= '0' && *at <= '9' && out->lanes <= 16; at++)
            out->lanes = out->lanes * 10 + *at - '0';
    out->bits = *at == 'l' ? 64 : *at != 'h' || at[1] == 'l' ? 32 : at[1] == 'h' ? 8 : 16;
    while (is_among(*at, "hlL"))
        at++;
    out->letter = *at;
    return at;
}

/* `kind` is that of __ioc_printf. */
INLINE int print_value(private void *stream, struct conversion *c, ulong value, int kind)
{
    char *end = c->style + c->length;
    if (is_among(c->letter, "diouxX")) {
        *end++ = 'l';
        *end++ = 'l';
    }
    end[0] = c->letter;
    end[1] = 0;
    if (is_among(c->letter, "aAeEfFgG"))
        return fprintf(stream, c->style, kind == 'f' ? as_double(value) : (long)value);
    if (kind == 'f')
        value = (long)as_double(value);
    int spare = is_among(c->letter, "ps") ? 0 : 64 - (c->lanes > 1 && kind <= 64 ? kind : c->bits);
    value <<= spare;
    return fprintf(stream, c->style,
                   is_among(c->letter, "di") ? (long)value >> spare : value >> spare);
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
        struct conversion c;
        at = read_conversion(at, &c);
        if (!arguments[0] || arguments[0] != (ulong)c.lanes ||
            !is_among(c.letter, "aAcdeEfFgGiopsuxX") || (c.letter == 's' && arguments[1] != 'p'))
            return -1;
        for (int i = 0; stream && i < c.lanes; i++) {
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
