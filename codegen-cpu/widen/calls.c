/* Widen calls to functions that have a vector form. */
#include "codegen-cpu/transform/transform.h"
#include "codegen-cpu/widen/widener.h"

#include <string.h>

enum overload {
    ON_RESULT,
    ON_OPERAND,
    ON_BOTH
};

/* Intrinsics that work element by element. A second operand that is a flag stays scalar. */
static const struct intrinsic {
    const char *name;
    enum overload overload;
    bool has_flag;
} intrinsics[] = {
    {"llvm.abs", ON_RESULT, true},
    {"llvm.ctlz", ON_RESULT, true},
    {"llvm.cttz", ON_RESULT, true},
    {"llvm.is.fpclass", ON_OPERAND, true},
    {"llvm.bitreverse", ON_RESULT, false},
    {"llvm.bswap", ON_RESULT, false},
    {"llvm.canonicalize", ON_RESULT, false},
    {"llvm.ceil", ON_RESULT, false},
    {"llvm.copysign", ON_RESULT, false},
    {"llvm.ctpop", ON_RESULT, false},
    {"llvm.fabs", ON_RESULT, false},
    {"llvm.floor", ON_RESULT, false},
    {"llvm.fma", ON_RESULT, false},
    {"llvm.fmuladd", ON_RESULT, false},
    {"llvm.fshl", ON_RESULT, false},
    {"llvm.fshr", ON_RESULT, false},
    {"llvm.maximum", ON_RESULT, false},
    {"llvm.maximumnum", ON_RESULT, false},
    {"llvm.maxnum", ON_RESULT, false},
    {"llvm.minimum", ON_RESULT, false},
    {"llvm.minimumnum", ON_RESULT, false},
    {"llvm.minnum", ON_RESULT, false},
    {"llvm.nearbyint", ON_RESULT, false},
    {"llvm.rint", ON_RESULT, false},
    {"llvm.round", ON_RESULT, false},
    {"llvm.roundeven", ON_RESULT, false},
    {"llvm.sadd.sat", ON_RESULT, false},
    {"llvm.smax", ON_RESULT, false},
    {"llvm.smin", ON_RESULT, false},
    {"llvm.sqrt", ON_RESULT, false},
    {"llvm.ssub.sat", ON_RESULT, false},
    {"llvm.trunc", ON_RESULT, false},
    {"llvm.uadd.sat", ON_RESULT, false},
    {"llvm.umax", ON_RESULT, false},
    {"llvm.umin", ON_RESULT, false},
    {"llvm.usub.sat", ON_RESULT, false},
    {"llvm.sadd.with.overflow", ON_OPERAND, false},
    {"llvm.smul.with.overflow", ON_OPERAND, false},
    {"llvm.ssub.with.overflow", ON_OPERAND, false},
    {"llvm.uadd.with.overflow", ON_OPERAND, false},
    {"llvm.umul.with.overflow", ON_OPERAND, false},
    {"llvm.usub.with.overflow", ON_OPERAND, false},
    {"llvm.fptosi.sat", ON_BOTH, false},
    {"llvm.fptoui.sat", ON_BOTH, false},
    {"llvm.lrint", ON_BOTH, false},
    {"llvm.scmp", ON_BOTH, false},
    {"llvm.ucmp", ON_BOTH, false},
};

static const struct intrinsic *find_intrinsic(LLVMValueRef call)
{
    const char *name = ir_callee_name(call);
    for (unsigned i = 0; i < COUNT_OF(intrinsics); i++) {
        size_t length = strlen(intrinsics[i].name);
        if (strncmp(name, intrinsics[i].name, length) == 0 && name[length] == '.')
            return &intrinsics[i];
    }
    return NULL;
}

static LLVMValueRef call_intrinsic(const struct widener *self, LLVMValueRef call,
                                   const struct intrinsic *intrinsic, unsigned component,
                                   unsigned part)
{
    LLVMValueRef args[3] = {0};
    unsigned count = LLVMGetNumArgOperands(call);
    for (unsigned i = 0; i < count; i++)
        args[i] = i == 1 && intrinsic->has_flag
                      ? LLVMGetOperand(call, i)
                      : widen_vector(self, LLVMGetOperand(call, i), component, part);
    LLVMTypeRef types[] = {widen_type(self, widen_component_type(LLVMTypeOf(call), 0)),
                           LLVMTypeOf(args[0])};
    LLVMValueRef result =
        ir_intrinsic(self->builder, intrinsic->name, types + (intrinsic->overload == ON_OPERAND),
                     intrinsic->overload == ON_BOTH ? 2 : 1, args, count);
    if (LLVMCanValueUseFastMathFlags(call))
        LLVMSetFastMathFlags(result, LLVMGetFastMathFlags(call));
    return result;
}

/* The library's primitives take and return one float; maths.c lowers them at any width. */
static LLVMValueRef call_primitive(const struct widener *self, LLVMValueRef call, unsigned part)
{
    LLVMValueRef operand = widen_vector(self, LLVMGetOperand(call, 0), 0, part);
    LLVMTypeRef type = LLVMTypeOf(operand);
    const char *name = arena_format(self->arena, "%s.v%u", ir_callee_name(call), self->lanes);
    LLVMValueRef function = LLVMGetNamedFunction(self->build->module, name);
    if (!function)
        function = LLVMAddFunction(self->build->module, name, LLVMFunctionType(type, &type, 1, 0));
    return ir_call(self->builder, function, &operand, 1);
}

static void prefetch_lanes(const struct widener *self, LLVMValueRef address)
{
    enum {
        MAX_LINES = 8
    };
    struct ir_shape shape = ir_shape_of(self->shapes, address);
    unsigned lanes = self->parts * self->lanes;
    if (shape.kind == IR_STRIDED && shape.stride >= -CPU_CACHE_LINE &&
        shape.stride <= CPU_CACHE_LINE) {
        for (int64_t line = 0; line < MAX_LINES && line * CPU_CACHE_LINE < shape.stride * lanes;
             line++)
            cpu_prefetch_ahead(self->build, widen_scalar(self, address), line * CPU_CACHE_LINE);
        return;
    }
    for (unsigned i = 0; i < lanes; i++) {
        LLVMValueRef addresses = widen_vector(self, address, 0, i / self->lanes);
        cpu_prefetch_ahead(self->build,
                           LLVMBuildExtractElement(self->builder, addresses,
                                                   ir_int(self->build->i32, i % self->lanes), ""),
                           0);
    }
}

bool widen_call(struct widener *self, LLVMValueRef call)
{
    if (ir_calls(call, "llvm.prefetch")) {
        prefetch_lanes(self, LLVMGetOperand(call, 0));
        return true;
    }
    const struct intrinsic *intrinsic = find_intrinsic(call);
    bool primitive = ir_calls(call, "__ioc_") && LLVMIsDeclaration(LLVMGetCalledValue(call));
    if (!intrinsic && !primitive)
        return false;

    LLVMValueRef *vectors = widen_define(self, call)->vectors;
    unsigned components = widen_component_count(LLVMTypeOf(call));
    bool returns_struct = LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMStructTypeKind;
    for (unsigned i = 0; i < components * self->parts; i++) {
        unsigned component = i / self->parts, part = i % self->parts;
        if (primitive)
            vectors[i] = call_primitive(self, call, part);
        else if (returns_struct)
            vectors[i] = LLVMBuildExtractValue(
                self->builder, call_intrinsic(self, call, intrinsic, 0, part), component, "");
        else
            vectors[i] = call_intrinsic(self, call, intrinsic, component, part);
    }
    return true;
}
