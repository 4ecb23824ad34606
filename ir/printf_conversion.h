/* The syntax of a conversion of printf. This is both C and OpenCL C, since a format may be known
 * only as the kernel runs. */
#ifndef IOC_IR_PRINTF_CONVERSION_H
#define IOC_IR_PRINTF_CONVERSION_H

#ifdef __OPENCL_C_VERSION__
typedef constant char *printf_text;
#define PRINTF_INLINE static __attribute__((always_inline))
#else
#include <stdbool.h>
typedef const char *printf_text;
#define PRINTF_INLINE static inline
#endif

/* Those that take an argument. */
#define PRINTF_LETTERS "aAcdeEfFgGiopsuxX"

/* %[flags][width][.precision][vN][length]letter */
struct printf_conversion {
    printf_text start, end;
    int style_length; /* up to the precision */
    unsigned lanes;
    unsigned bits; /* that the length modifier gives an integer */
    char letter;   /* whatever stands in its place */
};

PRINTF_INLINE bool printf_is_among(char c, printf_text set)
{
    while (*set && *set != c)
        set++;
    return *set;
}

/* Passes over no more digits than an int can hold. */
PRINTF_INLINE printf_text printf_skip_number(printf_text at)
{
    for (int digits = 0; digits < 9 && *at >= '0' && *at <= '9'; digits++)
        at++;
    return at;
}

/* `start` points to a '%'. */
PRINTF_INLINE struct printf_conversion printf_read_conversion(printf_text start)
{
    struct printf_conversion conversion = {.start = start, .bits = 32};
    printf_text at = start + 1;
    while (printf_is_among(*at, "-+ #0"))
        at++;
    at = printf_skip_number(at);
    if (*at == '.')
        at = printf_skip_number(at + 1);
    conversion.style_length = (int)(at - start);
    conversion.lanes = *at != 'v';
    if (*at == 'v')
        for (printf_text end = printf_skip_number(++at); at < end; at++)
            conversion.lanes = conversion.lanes * 10 + (unsigned)(*at - '0');
    if (printf_is_among(*at, "lzt"))
        conversion.bits = 64;
    else if (*at == 'h' && at[1] != 'l')
        conversion.bits = at[1] == 'h' ? 8 : 16;
    while (printf_is_among(*at, "hlLzt"))
        at++;
    conversion.letter = *at;
    conversion.end = at + (*at != '\0');
    return conversion;
}

#endif
