/* Loops whose length differs much between neighbouring work-items. */
#ifndef IOC_IR_ANALYSIS_RAGGED_H
#define IOC_IR_ANALYSIS_RAGGED_H

#include "ir/analysis/shape.h"
#include "ir/sites.h"

/* Returns an instruction at the source position of each that the user wrote. */
ir_values ir_find_ragged_loops(const struct ir_shapes *shapes, const ir_sites *sites);

#endif
