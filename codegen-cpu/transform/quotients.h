/* Divide an id once for a whole stretch of work-items.
 *
 *   before:  y = i / width;  x = i % width;        after:  y = start / width;  x = i - y * width;
 *
 * The quotient is then uniform and the remainder strided, as if the launch had two dimensions.
 * That holds until the remainder starts again, which is where the stretch must end.
 */
#ifndef IOC_CODEGEN_CPU_TRANSFORM_QUOTIENTS_H
#define IOC_CODEGEN_CPU_TRANSFORM_QUOTIENTS_H

#include "codegen-cpu/analysis/shape.h"
#include "codegen-cpu/build.h"
#include "ir/clone.h"

bool cpu_is_steady_division(const struct cpu_shapes *shapes, LLVMValueRef instruction);

/* Rewrites such a division in terms of CPU_STRETCH_START. `to_room` leads to another function,
 * which gets the code for the stretch's greatest length: the result. Returns NULL, and leaves the
 * division, if its operands do not follow from the parameters alone. */
LLVMValueRef cpu_divide_once(struct cpu_build *build, const struct cpu_shapes *shapes,
                             struct ir_cloner *to_room, LLVMValueRef instruction);

#endif
