/* Adding a step to a recording, for the pack layer: see container/compiler_call.h. */
#ifndef IOC_IOC_PACK_RECORD_H
#define IOC_IOC_PACK_RECORD_H

#include "support/diag.h"

struct record_part {
    const char *name;
    struct text contents;
};
typedef LIST(struct record_part) record_parts;

/* Returns the name of its manifest, or NULL after reporting. */
const char *record_step(const char *folder, record_parts parts, struct arena *arena,
                        struct diag *diag);

#endif
