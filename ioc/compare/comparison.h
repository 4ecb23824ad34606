/* What differs between the reports of two builds. Each pair is of the first and the second. */
#ifndef IOC_IOC_COMPARE_COMPARISON_H
#define IOC_IOC_COMPARE_COMPARISON_H

#include "support/diag.h"

struct compared_figure {
    const char *name;
    const char *values[2]; /* NULL where a build has none */
};

typedef LIST(struct compared_figure) compared_figures;

/* A row of two listings side by side. */
struct compared_line {
    const char *texts[2]; /* one is NULL if the other has no counterpart */
    unsigned left_out;    /* if not 0, it stands for so many that have counterparts */
};

typedef LIST(struct compared_line) compared_lines;

struct compared_kernel {
    const char *title;
    const char *remark; /* if set, there is no more to say */
    compared_figures figures;
    compared_figures mnemonics; /* of the hot loop; only those whose counts differ */
    compared_lines lines;       /* of the same; empty if the mnemonics are in the same order */
};

struct comparison {
    const char *names[2];  /* of the reports' files */
    const char *builds[2]; /* their inputs and options */
    LIST(struct compared_kernel) kernels;
};

/* Set `names` first. Returns false after reporting. */
bool comparison_make(struct comparison *comparison, const struct text reports[2],
                     struct arena *arena, struct diag *diag);

bool compared_figure_differs(const struct compared_figure *figure);
/* Such as "-25%" or "x3.1". Empty unless both values are numbers, and differ. */
const char *compared_figure_change(const struct compared_figure *figure, struct arena *arena);

/* Fills `mnemonics` and `lines`, from texts that have a line for each instruction. */
void compare_instructions(struct compared_kernel *kernel, const char *const code[2],
                          struct arena *arena);

/* Each appends to `result`. */
void comparison_write_text(const struct comparison *comparison, struct arena *arena,
                           struct text *result);
void comparison_write_page(const struct comparison *comparison, struct arena *arena,
                           struct text *result);

#endif
