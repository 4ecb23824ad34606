/* The value of -spec-const. */
#ifndef IOC_IOC_SPEC_CONSTANTS_H
#define IOC_IOC_SPEC_CONSTANTS_H

#include "portable/input/input.h"
#include "support/arena.h"

typedef LIST(struct ir_spec_constant) spec_constants;

/* Reads ID=VALUE[,ID=VALUE...], and reports what is wrong to `diag`. */
spec_constants spec_constants_parse(const char *text, struct arena *arena, struct diag *diag);

#endif
