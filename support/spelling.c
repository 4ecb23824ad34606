#include "support/spelling.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

enum {
    MOST_LETTERS = 64
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Counts the insertions, deletions, changes and swaps of neighbours that turn `a` into `b`. */
static size_t edit_distance(struct arena *arena, const char *a, const char *b)
{
    size_t rows = strnlen(a, MOST_LETTERS) + 1, width = strlen(b) + 1;
    size_t *costs = ARENA_NEW(arena, size_t, rows *width);
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < width; j++) {
            size_t at = i * width + j, cost = i + j;
            if (i && j)
                cost = least(least(costs[at - 1], costs[at - width]) + 1,
                             costs[at - width - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                cost = least(cost, costs[at - 2 * width - 2] + 1);
            costs[at] = cost;
        }
    }
    return costs[rows * width - 1];
}

size_t spelling_distance(struct arena *arena, const char *typed, const char *known)
{
    /* A name that was cut short, or that runs on, is about as close as one slip. */
    size_t distance = 2 * edit_distance(arena, typed, known);
    if (strncasecmp(typed, known, least(strlen(typed), strlen(known))) == 0)
        return least(distance, strlen(typed) < strlen(known) ? 1 : 3);
    return distance;
}
