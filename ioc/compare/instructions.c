/* Line two loops up by their mnemonics. Operands are left out of it, since the least change gives
 * most values other registers. The method is the table of longest common subsequences. */
#include "ioc/compare/comparison.h"

#include <stdint.h>
#include <string.h>

enum {
    CONTEXT = 2,            /* lines that are kept around a difference */
    LONGEST_ALIGNED = 4000, /* the table has the square of this; the rest seldom line up */
    MOST_MNEMONICS = 4000
};

struct instruction {
    const char *text;
    unsigned mnemonic; /* its index among `tallies` */
};

typedef LIST(struct instruction) instructions;

struct tally {
    const char *mnemonic;
    unsigned counts[2];
};

typedef LIST(struct tally) tallies;

static instructions read_code(const char *code, unsigned side, tallies *all, struct arena *arena)
{
    instructions list = {0};
    for (char *rest = arena_strdup(arena, code); rest && *rest;) {
        char *line = strsep(&rest, "\n");
        const char *mnemonic = arena_strndup(arena, line, strcspn(line, "\t"));
        unsigned i = 0;
        while (i < all->count && i < MOST_MNEMONICS &&
               strcmp(all->items[i].mnemonic, mnemonic) != 0)
            i++;
        if (i == all->count)
            LIST_PUSH(arena, *all, (struct tally){.mnemonic = mnemonic});
        all->items[i].counts[side]++;
        for (char *tab = line; (tab = strchr(tab, '\t'));)
            *tab = ' ';
        LIST_PUSH(arena, list, (struct instruction){line, i});
    }
    return list;
}

struct table {
    unsigned rows, columns;
    uint16_t *lengths; /* of what is common from a row's instruction on and a column's */
};

static unsigned length_at(const struct table *table, unsigned row, unsigned column)
{
    return row < table->rows && column < table->columns
               ? table->lengths[(size_t)row * table->columns + column]
               : 0;
}

static struct table fill_table(instructions one, instructions other, struct arena *arena)
{
    struct table table = {one.count < LONGEST_ALIGNED ? one.count : LONGEST_ALIGNED,
                          other.count < LONGEST_ALIGNED ? other.count : LONGEST_ALIGNED, NULL};
    table.lengths = ARENA_NEW(arena, uint16_t, (size_t)table.rows *table.columns);
    for (unsigned r = table.rows; r--;) {
        for (unsigned c = table.columns; c--;) {
            unsigned down = length_at(&table, r + 1, c), across = length_at(&table, r, c + 1);
            unsigned length = down > across ? down : across;
            if (one.items[r].mnemonic == other.items[c].mnemonic)
                length = 1 + length_at(&table, r + 1, c + 1);
            table.lengths[(size_t)r * table.columns + c] = (uint16_t)length;
        }
    }
    return table;
}

static compared_lines align(instructions one, instructions other, struct arena *arena)
{
    struct arena scratch = {0};
    struct table table = fill_table(one, other, &scratch);
    compared_lines lines = {0};
    for (unsigned r = 0, c = 0; r < one.count || c < other.count;) {
        bool match =
            r < one.count && c < other.count && one.items[r].mnemonic == other.items[c].mnemonic;
        bool drops = c == other.count ||
                     (r < one.count && length_at(&table, r + 1, c) >= length_at(&table, r, c + 1));
        struct compared_line line = {0};
        if (match || drops)
            line.texts[0] = one.items[r++].text;
        if (match || !drops)
            line.texts[1] = other.items[c++].text;
        LIST_PUSH(arena, lines, line);
    }
    arena_free(&scratch);
    return lines;
}

static bool is_near_difference(compared_lines lines, unsigned index)
{
    for (unsigned i = index < CONTEXT ? 0 : index - CONTEXT;
         i <= index + CONTEXT && i < lines.count; i++)
        if (!lines.items[i].texts[0] || !lines.items[i].texts[1])
            return true;
    return false;
}

static compared_lines shorten(compared_lines all, struct arena *arena)
{
    compared_lines kept = {0};
    for (unsigned i = 0; i < all.count; i++) {
        bool is_lone = i && i + 1 < all.count && is_near_difference(all, i - 1) &&
                       is_near_difference(all, i + 1);
        if (is_lone || is_near_difference(all, i))
            LIST_PUSH(arena, kept, all.items[i]);
        else if (kept.count && kept.items[kept.count - 1].left_out)
            kept.items[kept.count - 1].left_out++;
        else
            LIST_PUSH(arena, kept, (struct compared_line){.left_out = 1});
    }
    return kept.count == 1 && kept.items[0].left_out ? (compared_lines){0} : kept;
}

void compare_instructions(struct compared_kernel *kernel, const char *const code[2],
                          struct arena *arena)
{
    tallies all = {0};
    instructions one = read_code(code[0], 0, &all, arena),
                 other = read_code(code[1], 1, &all, arena);
    kernel->lines = shorten(align(one, other, arena), arena);
    for (const struct tally *tally = all.items; tally < all.items + all.count; tally++)
        if (tally->counts[0] != tally->counts[1])
            LIST_PUSH(arena, kernel->mnemonics,
                      (struct compared_figure){tally->mnemonic,
                                               {arena_format(arena, "%u", tally->counts[0]),
                                                arena_format(arena, "%u", tally->counts[1])}});
}
