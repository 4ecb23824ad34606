/* Lower the image functions to PTX's texture and surface instructions.
 *
 * The driver binds a read-only image to a `.texref` parameter, a write-only one to a `.surfref`
 * and a sampler to a `.samplerref`. A constant sampler is a `.samplerref` variable. Instructions
 * name these directly, which LLVM cannot express, so they are inline assembly:
 *
 *   before:  read_imagef(%image, %sampler, %xy)
 *   after:   tex.2d.v4.f32.f32 {r, g, b, a}, [k_param_0, k_param_1, {x, y}];
 *
 * Runs before the optimiser, which may merge calls that take different images.
 */
#include "codegen-gpu/nvidia/passes.h"
#include "ir/mangle.h"

#include <string.h>

enum {
    CHANNELS = 4,
    /* The bits of a sampler, and the channel orders, as in Clang's opencl-c-base.h. */
    SAMPLER_NORMALISED = 0x1,
    SAMPLER_ADDRESS_MASK = 0xe,
    SAMPLER_LINEAR = 0x20,
    SAMPLER_VALUES = 0x40,
    ORDER_A = 0x10b1,
    ORDER_RA = 0x10b3,
    ORDER_BGRA = 0x10b6,
    ORDER_ARGB = 0x10b7
};

static const struct geometry {
    const char *type;              /* in mangled names */
    const char *texture, *surface; /* in instructions */
    unsigned dimensions;
    bool layered;
    bool needs_floats; /* tex.1d takes an integer coordinate to mean a buffer */
} geometries[] = {
    {"ocl_image1d", "1d", "1d", 1, false, true},
    {"ocl_image1d_buffer", "1d", "1d_buffer", 1, false, false},
    {"ocl_image1d_array", "a1d", "a1d", 1, true, false},
    {"ocl_image2d", "2d", "2d", 2, false, false},
    {"ocl_image2d_array", "a2d", "a2d", 2, true, false},
    {"ocl_image3d", "3d", "3d", 3, false, false},
};

/* A surface stores channels in the order given; these are the orders that differ from RGBA. */
static const struct {
    unsigned order, channels[CHANNELS];
} swizzles[] = {
    {ORDER_A, {3, 1, 2, 3}},
    {ORDER_RA, {0, 3, 2, 3}},
    {ORDER_BGRA, {2, 1, 0, 3}},
    {ORDER_ARGB, {3, 0, 1, 2}},
};

static const char *const queries[] = {"width",      "height",        "depth",
                                      "array_size", "channel_order", "channel_data_type"};

/* One call of an image function. */
struct access {
    struct nvidia_build *build;
    LLVMValueRef kernel, call;
    const struct geometry *geometry;
    const char *image; /* its parameter's name */
    bool writes;
    bool *declared_samplers;
};

/* One instruction's operands, numbered in the order of their adding. */
struct assembly {
    LLVMValueRef inputs[2 * CHANNELS];
    unsigned input_count, output_count;
    const char *constraints;
};

static const char *add_input(const struct access *access, struct assembly *assembly,
                             LLVMValueRef value)
{
    struct nvidia_build *build = access->build;
    assembly->constraints = arena_format(build->arena, "%s%s%c", assembly->constraints,
                                         *assembly->constraints ? "," : "",
                                         LLVMTypeOf(value) == build->f32 ? 'f' : 'r');
    assembly->inputs[assembly->input_count] = value;
    return arena_format(build->arena, "$%u", assembly->output_count + assembly->input_count++);
}

static LLVMValueRef emit(const struct access *access, struct assembly *assembly, LLVMTypeRef result,
                         const char *text)
{
    LLVMTypeRef types[COUNT_OF(assembly->inputs)];
    for (unsigned i = 0; i < assembly->input_count; i++)
        types[i] = LLVMTypeOf(assembly->inputs[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, assembly->input_count, false);
    bool stores = assembly->output_count == 0;
    LLVMValueRef code = LLVMGetInlineAsm(type, text, strlen(text), assembly->constraints,
                                         strlen(assembly->constraints), stores, false,
                                         LLVMInlineAsmDialectATT, false);
    LLVMValueRef call = LLVMBuildCall2(access->build->builder, type, code, assembly->inputs,
                                       assembly->input_count, "");
    /* memory(none): no kernel can write an image that it reads. */
    static const char *const pure[] = {"memory", "nounwind", "willreturn"};
    for (size_t i = 0; i < COUNT_OF(pure) && !stores; i++)
        LLVMAddCallSiteAttribute(call, IR_FUNCTION,
                                 ir_attribute(access->build->context, pure[i], 0));
    return call;
}

/* Returns NULL if `value` is not a parameter of the kernel. */
static const char *parameter_name(const struct access *access, LLVMValueRef value)
{
    struct text name = {0};
    /* A dollar sign would start an operand. */
    for (const char *c = ir_name(access->kernel); *c; c++)
        text_append(&name, *c == '$' ? "$$" : c, *c == '$' ? 2 : 1);
    const char *result = NULL;
    for (unsigned i = 0; i < LLVMCountParams(access->kernel); i++)
        if (LLVMGetParam(access->kernel, i) == value)
            result = arena_format(access->build->arena, "%s_param_%u", name.bytes, i);
    text_free(&name);
    return result;
}

static const char *constant_sampler(const struct access *access, unsigned bits)
{
    static const char *const address_modes[] = {"wrap", "clamp_to_edge", "clamp_to_border", "wrap",
                                                "mirror"};
    struct nvidia_build *build = access->build;
    unsigned address = (bits & SAMPLER_ADDRESS_MASK) >> 1;
    const char *mode = address_modes[address < COUNT_OF(address_modes) ? address : 0];
    if (!access->declared_samplers[bits]) {
        const char *text = arena_format(
            build->arena,
            ".global .samplerref $sampler%u = { addr_mode_0 = %s, addr_mode_1 = %s, addr_mode_2 = "
            "%s, filter_mode = %s%s };",
            bits, mode, mode, mode, bits & SAMPLER_LINEAR ? "linear" : "nearest",
            bits & SAMPLER_NORMALISED ? "" : ", force_unnormalized_coords = 1");
        LLVMAppendModuleInlineAsm(build->module, text, strlen(text));
    }
    access->declared_samplers[bits] = true;
    return arena_format(build->arena, "$$sampler%u", bits);
}

/* Returns NULL if `sampler` is neither a constant nor a parameter. */
static const char *sampler_name(const struct access *access, LLVMValueRef sampler)
{
    int64_t bits;
    if (ir_calls(sampler, "__translate_sampler_initializer"))
        sampler = LLVMGetOperand(sampler, 0);
    if (ir_constant_int(sampler, &bits))
        return constant_sampler(access, (unsigned)bits % SAMPLER_VALUES);
    return parameter_name(access, sampler);
}

static unsigned lane_count(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

static bool has_lanes(const struct access *access, LLVMTypeRef type, unsigned count)
{
    LLVMTypeRef scalar = ir_scalar_type(type);
    return lane_count(type) >= count &&
           (scalar == access->build->i32 || scalar == access->build->f32);
}

static LLVMValueRef lane(const struct access *access, LLVMValueRef value, unsigned index)
{
    if (lane_count(LLVMTypeOf(value)) == 1)
        return value;
    return LLVMBuildExtractElement(access->build->builder, value, ir_int(access->build->i32, index),
                                   "");
}

/* The hardware clamps a layer to the last one, but takes it as unsigned. */
static LLVMValueRef layer_index(const struct access *access, LLVMValueRef layer)
{
    struct nvidia_build *build = access->build;
    if (LLVMTypeOf(layer) == build->f32)
        return ir_intrinsic(build->builder, "llvm.nvvm.f2ui.rn", NULL, 0, &layer, 1);
    return ir_binary_intrinsic(build->builder, "llvm.smax", layer, ir_int(build->i32, 0));
}

/* The layer comes first, and a list of three is padded to four. */
static const char *add_coordinates(const struct access *access, struct assembly *assembly,
                                   LLVMValueRef position)
{
    const struct geometry *geometry = access->geometry;
    const char *list = "", *last = "";
    if (geometry->layered)
        list = add_input(access, assembly,
                         layer_index(access, lane(access, position, geometry->dimensions)));
    for (unsigned i = 0; i < geometry->dimensions; i++) {
        last = add_input(access, assembly, lane(access, position, i));
        list = arena_format(access->build->arena, "%s%s%s", list, *list ? ", " : "", last);
    }
    if (geometry->dimensions + geometry->layered == 3)
        list = arena_format(access->build->arena, "%s, %s", list, last);
    return list;
}

static bool is_position(const struct access *access, LLVMValueRef position)
{
    return has_lanes(access, LLVMTypeOf(position),
                     access->geometry->dimensions + access->geometry->layered);
}

static LLVMValueRef lower_read(const struct access *access)
{
    struct nvidia_build *build = access->build;
    unsigned count = LLVMGetNumArgOperands(access->call);
    LLVMTypeRef type = LLVMTypeOf(access->call), scalar = ir_scalar_type(type);
    LLVMValueRef position = LLVMGetOperand(access->call, count - 1);
    const char *sampler = count == 3 ? sampler_name(access, LLVMGetOperand(access->call, 1))
                                     : constant_sampler(access, 0);
    if (!sampler || access->writes || !is_position(access, position) ||
        !has_lanes(access, type, CHANNELS))
        return NULL;
    if (access->geometry->needs_floats && LLVMTypeOf(position) == build->i32)
        position = LLVMBuildSIToFP(build->builder, position, build->f32, "");

    bool real = scalar == build->f32;
    struct assembly assembly = {.output_count = CHANNELS,
                                .constraints = real ? "=f,=f,=f,=f" : "=r,=r,=r,=r"};
    const char *text =
        arena_format(build->arena, "tex.%s.v4.%s.%s {$0, $1, $2, $3}, [%s, %s, {%s}];",
                     access->geometry->texture, real ? "f32" : "s32",
                     ir_scalar_type(LLVMTypeOf(position)) == build->f32 ? "f32" : "s32",
                     access->image, sampler, add_coordinates(access, &assembly, position));
    LLVMTypeRef fields[CHANNELS] = {scalar, scalar, scalar, scalar};
    LLVMValueRef texel = emit(
        access, &assembly, LLVMStructTypeInContext(build->context, fields, CHANNELS, false), text);
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned i = 0; i < CHANNELS; i++)
        result = LLVMBuildInsertElement(build->builder, result,
                                        LLVMBuildExtractValue(build->builder, texel, i, ""),
                                        ir_int(build->i32, i), "");
    return result;
}

static LLVMValueRef query(const struct access *access, const char *what)
{
    struct assembly assembly = {.output_count = 1, .constraints = "=r"};
    return emit(access, &assembly, access->build->i32,
                arena_format(access->build->arena, "%s.%s.b32 $0, [%s];",
                             access->writes ? "suq" : "txq", what, access->image));
}

static LLVMValueRef stored_channel(const struct access *access, LLVMValueRef colour,
                                   LLVMValueRef order, unsigned index)
{
    struct nvidia_build *build = access->build;
    LLVMValueRef channel = lane(access, colour, index);
    for (size_t i = 0; i < COUNT_OF(swizzles); i++) {
        if (swizzles[i].channels[index] == index)
            continue;
        LLVMValueRef matches = LLVMBuildICmp(build->builder, LLVMIntEQ, order,
                                             ir_int(build->i32, swizzles[i].order), "");
        channel = LLVMBuildSelect(build->builder, matches,
                                  lane(access, colour, swizzles[i].channels[index]), channel, "");
    }
    return LLVMBuildBitCast(build->builder, channel, build->i32, "");
}

static LLVMValueRef lower_write(const struct access *access)
{
    struct nvidia_build *build = access->build;
    if (!access->writes || LLVMGetNumArgOperands(access->call) != 3)
        return NULL;
    LLVMValueRef position = LLVMGetOperand(access->call, 1);
    LLVMValueRef colour = LLVMGetOperand(access->call, 2);
    if (!is_position(access, position) || !has_lanes(access, LLVMTypeOf(colour), CHANNELS))
        return NULL;

    struct assembly assembly = {.constraints = ""};
    LLVMValueRef order = query(access, "channel_order");
    for (unsigned i = 0; i < CHANNELS; i++)
        add_input(access, &assembly, stored_channel(access, colour, order, i));
    /* With .zero, a write outside the image is dropped. */
    const char *text = arena_format(
        build->arena, "sust.p.%s.v4.b32.zero [%s, {%s}], {$0, $1, $2, $3};",
        access->geometry->surface, access->image, add_coordinates(access, &assembly, position));
    return emit(access, &assembly, LLVMVoidTypeInContext(build->context), text);
}

static LLVMValueRef lower_query(const struct access *access, const char *what)
{
    struct nvidia_build *build = access->build;
    LLVMTypeRef type = LLVMTypeOf(access->call);
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        if (strcmp(what, queries[i]) == 0 && (type == build->i32 || type == build->i64))
            return LLVMBuildZExtOrBitCast(build->builder, query(access, what), type, "");
    if (strcmp(what, "dim") != 0 || ir_scalar_type(type) != build->i32 || lane_count(type) < 2)
        return NULL;
    LLVMValueRef sizes = LLVMConstNull(type);
    for (unsigned i = 0; i < access->geometry->dimensions; i++)
        sizes = LLVMBuildInsertElement(build->builder, sizes, query(access, queries[i]),
                                       ir_int(build->i32, i), "");
    return sizes;
}

static bool find_geometry(struct access *access, const char *mangled)
{
    for (size_t i = 0; i < COUNT_OF(geometries); i++) {
        struct arena *arena = access->build->arena;
        access->geometry = &geometries[i];
        access->writes = strstr(mangled, arena_format(arena, "%s_wo", geometries[i].type));
        if (access->writes || strstr(mangled, arena_format(arena, "%s_ro", geometries[i].type)))
            return true;
    }
    return false;
}

/* Returns the value that replaces the call, or NULL if there is no such instruction. */
static LLVMValueRef lower(struct access *access, const char *name)
{
    static const char getter[] = "get_image_";
    if (!find_geometry(access, ir_callee_name(access->call)))
        return NULL;
    access->image = parameter_name(access, LLVMGetOperand(access->call, 0));
    if (!access->image)
        return NULL;
    ir_position_before(access->build->builder, access->call);
    if (strncmp(name, getter, strlen(getter)) == 0)
        return lower_query(access, name + strlen(getter));
    if (strncmp(name, "read_image", strlen("read_image")) == 0)
        return lower_read(access);
    return strncmp(name, "write_image", strlen("write_image")) == 0 ? lower_write(access) : NULL;
}

static void lower_call(struct access *access)
{
    struct nvidia_build *build = access->build;
    const char *name = ir_unmangled_name(build->arena, ir_callee_name(access->call));
    LLVMValueRef result = lower(access, name);
    if (result && LLVMTypeOf(result) == LLVMTypeOf(access->call))
        ir_replace(access->call, result);
    else
        diag_error(build->diag, ir_location(build->arena, access->call),
                   "cannot compile this call of '%s' for NVIDIA GPUs: it must be an OpenCL C 1.2 "
                   "image function whose image is one kernel argument, and whose sampler is one "
                   "kernel argument or constant",
                   name);
}

void nvidia_lower_images(struct nvidia_build *build)
{
    bool declared_samplers[SAMPLER_VALUES] = {0};
    IR_EACH_FUNCTION (kernel, build->module) {
        if (!ir_is_kernel(kernel))
            continue;
        ir_values all = ir_instructions(build->arena, kernel);
        for (unsigned i = 0; i < all.count; i++) {
            struct access access = {build, kernel, all.items[i],
                                    .declared_samplers = declared_samplers};
            if (ir_calls(access.call, "_Z") && strstr(ir_callee_name(access.call), "ocl_image"))
                lower_call(&access);
        }
    }
    LLVMValueRef initialiser =
        LLVMGetNamedFunction(build->module, "__translate_sampler_initializer");
    ir_values calls = initialiser ? ir_users(build->arena, initialiser) : (ir_values){0};
    for (unsigned i = 0; i < calls.count; i++)
        ir_replace(calls.items[i], LLVMConstNull(LLVMTypeOf(calls.items[i])));
}
