/* A pack in memory, in a form that can be changed. All of it lives in the arena. */
#ifndef IOC_IOC_PACK_CONTENTS_H
#define IOC_IOC_PACK_CONTENTS_H

#include "container/pack.h"
#include "support/diag.h"

struct packed_header {
    struct digest contents;
    unsigned root;
    const char *name;
};

struct packed_code {
    const char *target, *log;
    struct digest stamp;
    uint32_t kinds;
    struct text container;
};

struct packed_program {
    struct digest key, identity;
    const char *name, *options;
    LIST(struct packed_header) headers;
    LIST(struct packed_code) codes;
};

typedef LIST(struct packed_program) packed_programs;

/* Appends to `programs`. Returns NULL, or what is wrong with the file. */
const char *packed_read(const struct text *file, struct arena *arena, packed_programs *programs);

/* Sorts them. Of the codes for one program and target, only the first is written. */
void packed_write(packed_programs programs, struct arena *arena, struct text *file);

const struct packed_code *packed_find(const struct packed_program *program, const char *target);

/* For -cmd=info. */
void packed_describe(packed_programs programs, struct text *text);

#endif
