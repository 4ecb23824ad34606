/* Lower printf to the driver's vprintf(format, arguments).
 *
 *   before:  printf("%v2hlf\n", v)      after:  struct { double x, y; } list = {v.x, v.y};
 *                                               vprintf("%f,%f\n", &list)
 *
 * The driver mishandles vector conversions and takes at most 32 arguments, so vectors are spelt
 * out and a long call is split. Strings are copied to global memory: PTX forbids a generic
 * pointer to constant memory in a program whose kernels take `constant` arguments.
 */
#include "ir/printf.h"
#include "codegen-gpu/nvidia/passes.h"
#include "ir/string_choices.h"
#include "support/map.h"

enum {
    MAX_ARGUMENTS = 32
};

struct printer {
    struct nvidia_build *build;
    LLVMValueRef call;
    struct map copies; /* a pointer to constant memory, to its twin in global memory */
    const char *problem;

    /* The call of vprintf that is being gathered. */
    struct text format;
    LLVMValueRef arguments[MAX_ARGUMENTS];
    unsigned count;
    LLVMValueRef results; /* of the calls so far, or-ed together */
};

static LLVMValueRef add_global(const struct nvidia_build *build, LLVMValueRef contents)
{
    LLVMValueRef global =
        LLVMAddGlobalInAddressSpace(build->module, LLVMTypeOf(contents), "$text", NVIDIA_GLOBAL);
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    return global;
}

static LLVMValueRef twin(struct printer *printer, LLVMValueRef pointer);

static LLVMValueRef twin_of_phi(struct printer *printer, LLVMValueRef phi, LLVMTypeRef type)
{
    ir_position_before(printer->build->builder, phi);
    LLVMValueRef copy = LLVMBuildPhi(printer->build->builder, type, "");
    map_put(&printer->copies, phi, copy);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = twin(printer, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(copy, &value, &block, 1);
    }
    return copy;
}

static LLVMValueRef twin_of_element(struct printer *printer, LLVMValueRef gep)
{
    unsigned count = (unsigned)LLVMGetNumOperands(gep) - 1;
    LLVMValueRef *indices = ARENA_NEW(printer->build->arena, LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        indices[i] = LLVMGetOperand(gep, i + 1);
    LLVMValueRef base = twin(printer, LLVMGetOperand(gep, 0));
    if (LLVMIsAInstruction(gep))
        ir_position_before(printer->build->builder, gep);
    return LLVMBuildGEP2(printer->build->builder, LLVMGetGEPSourceElementType(gep), base, indices,
                         count, "");
}

static LLVMValueRef make_twin(struct printer *printer, LLVMValueRef pointer)
{
    struct nvidia_build *build = printer->build;
    LLVMTypeRef type = LLVMPointerTypeInContext(build->context, NVIDIA_GLOBAL);
    LLVMOpcode opcode =
        LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : ir_opcode(pointer);
    if (LLVMIsAGlobalVariable(pointer) && LLVMGetInitializer(pointer))
        return add_global(build, LLVMGetInitializer(pointer));
    if (opcode == LLVMGetElementPtr)
        return twin_of_element(printer, pointer);
    if (opcode == LLVMPHI)
        return twin_of_phi(printer, pointer, type);
    if (opcode == LLVMSelect) {
        LLVMValueRef yes = twin(printer, LLVMGetOperand(pointer, 1));
        LLVMValueRef no = twin(printer, LLVMGetOperand(pointer, 2));
        ir_position_before(build->builder, pointer);
        return LLVMBuildSelect(build->builder, LLVMGetOperand(pointer, 0), yes, no, "");
    }
    if (!LLVMIsUndef(pointer) && !LLVMIsNull(pointer))
        printer->problem = "each string must be a literal";
    return LLVMConstNull(type);
}

static LLVMValueRef twin(struct printer *printer, LLVMValueRef pointer)
{
    if (!map_get(&printer->copies, pointer))
        map_put(&printer->copies, pointer, make_twin(printer, pointer));
    return map_get(&printer->copies, pointer);
}

static LLVMValueRef generic(const struct nvidia_build *build, LLVMValueRef pointer)
{
    return LLVMBuildPointerCast(build->builder, pointer,
                                LLVMPointerTypeInContext(build->context, NVIDIA_GENERIC), "");
}

static LLVMValueRef generic_string(struct printer *printer, LLVMValueRef pointer)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
    if (space == NVIDIA_CONSTANT)
        pointer = twin(printer, pointer);
    else if (space != NVIDIA_GLOBAL)
        printer->problem = "each string must be a literal";
    ir_position_before(printer->build->builder, printer->call);
    return generic(printer->build, pointer);
}

static LLVMValueRef store_arguments(struct printer *printer)
{
    struct nvidia_build *build = printer->build;
    LLVMTypeRef types[MAX_ARGUMENTS];
    if (printer->count == 0)
        return LLVMConstNull(LLVMPointerTypeInContext(build->context, NVIDIA_GENERIC));
    for (unsigned i = 0; i < printer->count; i++)
        types[i] = LLVMTypeOf(printer->arguments[i]);
    LLVMTypeRef type = LLVMStructTypeInContext(build->context, types, printer->count, false);
    LLVMValueRef list = ir_variable(build->builder, type, "");
    LLVMSetAlignment(list, 8);
    for (unsigned i = 0; i < printer->count; i++)
        LLVMBuildStore(build->builder, printer->arguments[i],
                       LLVMBuildStructGEP2(build->builder, type, list, i, ""));
    return list;
}

static void flush(struct printer *printer)
{
    struct nvidia_build *build = printer->build;
    LLVMValueRef format =
        add_global(build, LLVMConstStringInContext2(build->context, printer->format.bytes,
                                                    printer->format.length, false));
    LLVMValueRef args[] = {generic(build, format), store_arguments(printer)};
    LLVMValueRef result =
        ir_call(build->builder, LLVMGetNamedFunction(build->module, "vprintf"), args, 2);
    printer->results = LLVMBuildOr(build->builder, printer->results, result, "");
    printer->format.length = 0;
    printer->count = 0;
}

static void print(struct printer *printer, const char *format)
{
    struct nvidia_build *build = printer->build;
    ir_printf_pieces pieces = {0};
    printer->problem =
        ir_expand_printf(build->arena, build->builder, printer->call, format, &pieces);
    for (unsigned i = 0; i < pieces.count && !printer->problem; i++) {
        LLVMValueRef argument = pieces.items[i].argument;
        if (argument && printer->count == MAX_ARGUMENTS)
            flush(printer);
        text_format(&printer->format, "%s", pieces.items[i].format);
        if (argument && LLVMGetTypeKind(LLVMTypeOf(argument)) == LLVMPointerTypeKind)
            argument = generic_string(printer, argument);
        if (argument)
            printer->arguments[printer->count++] = argument;
    }
    if (!printer->problem)
        flush(printer);
}

static void lower_call(struct nvidia_build *build, LLVMValueRef call)
{
    struct printer printer = {
        build, call, {.arena = build->arena}, .results = ir_int(build->i32, 0)};
    const char *format = ir_printf_format(build->arena, call);
    text_append(&printer.format, "", 0);
    if (format)
        print(&printer, format);
    else
        printer.problem = "the format must be one of the program's own constant strings";
    text_free(&printer.format);
    if (printer.problem) {
        diag_error(build->diag, ir_location(build->arena, call),
                   "cannot compile this call of 'printf' for NVIDIA GPUs: %s", printer.problem);
        return;
    }
    /* vprintf counts arguments or is negative; OpenCL's printf gives 0 or -1. */
    ir_replace(call, LLVMBuildAShr(build->builder, printer.results, ir_int(build->i32, 31), ""));
}

void nvidia_lower_printf(struct nvidia_build *build)
{
    LLVMValueRef function = LLVMGetNamedFunction(build->module, "printf");
    if (!function || !LLVMIsDeclaration(function))
        return;
    if (LLVMGetNamedFunction(build->module, "vprintf")) {
        diag_error(build->diag, NOWHERE,
                   "on NVIDIA GPUs, a program that calls 'printf' cannot use the name 'vprintf'");
        return;
    }
    LLVMTypeRef pointer = LLVMPointerTypeInContext(build->context, NVIDIA_GENERIC);
    LLVMAddFunction(build->module, "vprintf",
                    LLVMFunctionType(build->i32, (LLVMTypeRef[]){pointer, pointer}, 2, false));
    ir_split_string_choices(build->module, false);
    ir_values calls = ir_users(build->arena, function);
    for (unsigned i = 0; i < calls.count; i++)
        if (LLVMIsACallInst(calls.items[i]))
            lower_call(build, calls.items[i]);
}
