/* What the command line asks for. */
#ifndef IOC_TOOLS_ANALYZE_SETTINGS_H
#define IOC_TOOLS_ANALYZE_SETTINGS_H

#include "tools/common/options.h"

#include <stdint.h>

/* The exit statuses, with EXIT_USAGE. */
enum {
    EXIT_DIFFERENT = 1,
    EXIT_CANNOT_RUN = 3
};

/* A size in up to three dimensions. */
struct extent {
    unsigned dimensions; /* 0 if it was not given */
    size_t at[3];        /* 1 beyond `dimensions` */
};

/* A kernel, and where and how to run it. The strings but `input` and `options` may be NULL. */
struct target {
    const char *input, *kernel, *options, *platform, *device;
    struct extent global, local;
};

/* Two numbers match if they are within any one of these. */
struct tolerance {
    double absolute, relative;
    uint64_t ulps;
};

struct settings {
    struct target target, reference;
    struct extent offset;
    tool_words arguments, saves, prints, expects, compares, locals;
    struct tolerance tolerance;
    uint64_t seed;
    unsigned runs, seconds;
    bool has_reference, list, sweep;
};

/* Ends the process after -help, -version or a mistake. */
struct settings settings_parse(char **words, struct arena *arena);

/* Reads "640x480" or "640,480". No part may be below `least`, nor may their product overflow. */
bool extent_read(const char *text, size_t least, struct extent *extent);
size_t extent_total(struct extent extent);
const char *extent_text(struct arena *arena, struct extent extent);

#endif
