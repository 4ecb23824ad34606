/* Lower printf to the driver's vprintf(format, arguments).
 *
 *   before:  printf("%v2hlf\n", v)      after:  struct { double x, y; } list = {v.x, v.y};
 *                                               vprintf("%f,%f\n", &list)
 *
 * The driver mishandles vector conversions and takes at most 32 arguments, so vectors are spelt
 * out and a long call is split. Strings are copied to global memory: PTX forbids a generic
 * pointer to constant memory in a program whose kernels take `constant` arguments.
 */
#include "codegen-gpu/nvidia/build.h"
#include "support/map.h"

#include <stdlib.h>
#include <string.h>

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

/* %[flags][width][.precision][vN][length]letter */
struct conversion {
    const char *start, *end;
    int style_length; /* up to the precision */
    unsigned lanes;
    unsigned bits; /* that the length modifier gives an integer */
    char letter;
};

static struct conversion read_conversion(const char *start)
{
    struct conversion conversion = {.start = start, .lanes = 1, .bits = 32};
    char *at = (char *)start + 1 + strspn(start + 1, "-+ #0123456789.");
    conversion.style_length = (int)(at - start);
    if (*at == 'v')
        conversion.lanes = (unsigned)strtoul(at + 1, &at, 10);
    size_t length = strspn(at, "hl");
    if (length && at[0] == 'l')
        conversion.bits = 64;
    else if (length && at[length - 1] == 'h')
        conversion.bits = length == 1 ? 16 : 8;
    conversion.letter = at[length];
    conversion.end = at + length + (conversion.letter != '\0');
    return conversion;
}

/* Returns `value` as the type that vprintf reads for `conversion`. A number of the wrong kind, of
 * which Clang has warned, is converted. */
static LLVMValueRef promote(struct printer *printer, const struct conversion *conversion,
                            LLVMValueRef value)
{
    struct nvidia_build *build = printer->build;
    LLVMBuilderRef builder = build->builder;
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
    bool real = kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
    bool pointer = kind == LLVMPointerTypeKind;
    if (!pointer && (conversion->letter == 's' || (!real && kind != LLVMIntegerTypeKind))) {
        printer->problem = "an argument does not have the type that its conversion needs";
        return value;
    }
    if (conversion->letter == 's')
        return generic_string(printer, value);
    if (pointer)
        value = LLVMBuildPtrToInt(builder, value, build->i64, "");
    if (strchr("aAeEfFgG", conversion->letter))
        return (real ? LLVMBuildFPCast : LLVMBuildSIToFP)(
            builder, value, LLVMDoubleTypeInContext(build->context), "");
    if (real)
        value = LLVMBuildFPToSI(builder, value, build->i64, "");
    bool is_signed = strchr("di", conversion->letter);
    unsigned bits = conversion->letter == 'p' ? 64 : conversion->bits;
    value = LLVMBuildIntCast2(builder, value, LLVMIntTypeInContext(build->context, bits), is_signed,
                              "");
    return LLVMBuildIntCast2(builder, value, bits == 64 ? build->i64 : build->i32, is_signed, "");
}

static void add_conversion(struct printer *printer, struct conversion conversion,
                           LLVMValueRef value)
{
    struct nvidia_build *build = printer->build;
    LLVMTypeRef type = LLVMTypeOf(value);
    bool vector = LLVMGetTypeKind(type) == LLVMVectorTypeKind;
    if (conversion.lanes != (vector ? LLVMGetVectorSize(type) : 1)) {
        printer->problem = "an argument does not have the length that its conversion needs";
        return;
    }
    if (LLVMGetTypeKind(ir_scalar_type(type)) == LLVMIntegerTypeKind && vector)
        conversion.bits = LLVMGetIntTypeWidth(ir_scalar_type(type));
    bool is_long = conversion.bits == 64 && strchr("diouxX", conversion.letter);
    for (unsigned i = 0; i < conversion.lanes; i++) {
        if (printer->count == MAX_ARGUMENTS)
            flush(printer);
        text_format(&printer->format, "%s%.*s%s%c", i ? "," : "", conversion.style_length,
                    conversion.start, is_long ? "ll" : "", conversion.letter);
        LLVMValueRef element =
            vector ? LLVMBuildExtractElement(build->builder, value, ir_int(build->i32, i), "")
                   : value;
        printer->arguments[printer->count++] = promote(printer, &conversion, element);
    }
}

/* Appends a call for `format` at the builder's position. */
static void print(struct printer *printer, const char *format)
{
    unsigned next = 1;
    while (*format && !printer->problem) {
        size_t plain = strncmp(format, "%%", 2) == 0 ? 2 : strcspn(format, "%");
        text_append(&printer->format, format, plain);
        format += plain;
        if (plain)
            continue;
        struct conversion conversion = read_conversion(format);
        if (!conversion.letter || !strchr("aAcdeEfFgGiopsuxX", conversion.letter))
            printer->problem = "the format has a conversion that OpenCL C lacks";
        else if (next == LLVMGetNumArgOperands(printer->call))
            printer->problem = "the format needs more arguments";
        else
            add_conversion(printer, conversion, LLVMGetOperand(printer->call, next++));
        format = conversion.end;
    }
    if (!printer->problem)
        flush(printer);
}

/* Returns NULL unless `pointer` is to the start of a string constant. */
static const char *literal_text(struct arena *arena, LLVMValueRef pointer)
{
    LLVMValueRef contents = LLVMIsAGlobalVariable(pointer) ? LLVMGetInitializer(pointer) : NULL;
    if (contents && LLVMIsNull(contents))
        return "";
    if (!contents || !LLVMIsAConstantDataArray(contents) || !LLVMIsConstantString(contents))
        return NULL;
    size_t length;
    const char *text = LLVMGetAsString(contents, &length);
    return arena_strndup(arena, text, length);
}

static void lower_call(struct nvidia_build *build, LLVMValueRef call)
{
    struct printer printer = {
        build, call, {.arena = build->arena}, .results = ir_int(build->i32, 0)};
    const char *format = literal_text(build->arena, LLVMGetOperand(call, 0));
    ir_position_before(build->builder, call);
    text_append(&printer.format, "", 0);
    if (format && LLVMTypeOf(call) == build->i32)
        print(&printer, format);
    else
        printer.problem = "the format must be one string literal";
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
    ir_values calls = ir_users(build->arena, function);
    for (unsigned i = 0; i < calls.count; i++)
        if (LLVMIsACallInst(calls.items[i]))
            lower_call(build, calls.items[i]);
}
