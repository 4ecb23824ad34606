/* Read or write a whole vector's pixels in one call, for the image formats that are not inline.
 *
 *   before:  colour = __ioc_cold_read_pixel(image, number);
 *   after:   lanes.numbers = numbers; __ioc_cold_read_lanes(image, &lanes, mask); lanes.colours
 *
 * Both are in builtins/library/image_formats.cl. The first calls the second, which keeps it linked.
 */
#include "builtins/library/image_lanes.h"
#include "codegen-cpu/widen/widener.h"

#include <stddef.h>
#include <string.h>

enum {
    LANES_ALIGNMENT = 64
};

/* All of a function's calls share one `struct image_lanes`. */
static LLVMValueRef find_lanes(struct widener *self)
{
    if (!self->image_lanes) {
        LLVMTypeRef type = LLVMArrayType2(self->build->i8, sizeof(struct image_lanes));
        self->image_lanes = ir_variable(self->builder, type, "image_lanes");
        LLVMSetAlignment(self->image_lanes, LANES_ALIGNMENT);
    }
    return self->image_lanes;
}

static LLVMValueRef channel_address(struct widener *self, unsigned channel)
{
    size_t offset = offsetof(struct image_lanes, colours) + channel * sizeof(uint32_t[IMAGE_LANES]);
    return ir_byte_offset(self->builder, find_lanes(self),
                          ir_int(self->build->i64, (int64_t)offset));
}

/* The library reads eight pixels at a time, so any that no lane wants is pixel 0. */
static void store_numbers(struct widener *self, LLVMValueRef numbers, LLVMValueRef mask)
{
    LLVMValueRef zeros = LLVMConstNull(LLVMTypeOf(numbers));
    LLVMValueRef halves[] = {LLVMBuildSelect(self->builder, mask, numbers, zeros, ""), zeros};
    LLVMBuildStore(self->builder, widen_concatenate(self, halves, self->lanes < 8 ? 2 : 1),
                   find_lanes(self));
}

static void call_for_part(struct widener *self, LLVMValueRef call, bool reads, unsigned part)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i32 = self->build->i32;
    store_numbers(self, widen_vector(self, LLVMGetOperand(call, 1), 0, part), self->masks[part]);
    for (unsigned c = 0; !reads && c < 4; c++)
        LLVMBuildStore(builder, widen_vector(self, LLVMGetOperand(call, 2), c, part),
                       channel_address(self, c));

    LLVMValueRef arguments[] = {
        widen_scalar(self, LLVMGetOperand(call, 0)), find_lanes(self),
        LLVMBuildZExt(builder, widen_mask_bits(self, self->masks[part]), i32, "")};
    LLVMValueRef function = LLVMGetNamedFunction(
        self->build->module, reads ? "__ioc_cold_read_lanes" : "__ioc_cold_write_lanes");
    LLVMSetInstructionCallConv(ir_call(builder, function, arguments, COUNT_OF(arguments)),
                               LLVMGetFunctionCallConv(function));
}

bool widen_pixel_call(struct widener *self, LLVMValueRef call)
{
    bool reads = strcmp(ir_callee_name(call), "__ioc_cold_read_pixel") == 0;
    if ((!reads && strcmp(ir_callee_name(call), "__ioc_cold_write_pixel") != 0) ||
        !ir_is_uniform(self->shapes, LLVMGetOperand(call, 0)) || self->lanes > IMAGE_LANES)
        return false;

    LLVMValueRef *colours = widen_define(self, call)->vectors;
    for (unsigned part = 0; part < self->parts; part++) {
        call_for_part(self, call, reads, part);
        for (unsigned c = 0; reads && c < 4; c++)
            colours[c * self->parts + part] = LLVMBuildLoad2(
                self->builder, widen_type(self, self->build->i32), channel_address(self, c), "");
    }
    return true;
}
