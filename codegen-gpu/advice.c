#include "codegen-gpu/advice.h"

#include "builtins/link.h"
#include "codegen-gpu/lanes.h"
#include "ir/address.h"
#include "ir/analysis/ragged.h"
#include "ir/inline.h"
#include "ir/own_names.h"
#include "ir/passes.h"

#include <inttypes.h>
#include <llvm-c/Target.h>

enum {
    BANK_WIDTH = 4,
    FEWEST_WAYS = 4,
    LOW_OCCUPANCY = 50
};

struct adviser {
    struct arena *arena;
    const struct gpu_core *core;
    ir_sites sites;
    struct gpu_kernel_report *report;
    const struct ir_shapes *along_x, *along_y;
};

static void advise(const struct adviser *self, enum advice_kind kind, LLVMValueRef instruction,
                   const char *finding, const char *remedy)
{
    if (LLVMGetDebugLocLine(instruction))
        LIST_PUSH(self->arena, self->report->advice,
                  (struct advice){kind, ir_location(self->arena, instruction),
                                  .words = {finding, .remedy = remedy}});
}

static const char *name_of(LLVMValueRef access)
{
    if (LLVMIsALoadInst(access))
        return "load";
    return LLVMIsAStoreInst(access) ? "store" : "atomic";
}

static void advise_on_global(const struct adviser *self, LLVMValueRef access)
{
    LLVMValueRef address = ir_address_of(access), cause = gpu_find_cause(self->along_x, address);
    int64_t stride = gpu_stride_of(self->along_x, address), size = ir_access_size(access);
    const char *why = "neighbouring work-items are a row apart";
    const char *remedy = "let neighbouring work-items use neighbouring elements: transpose the "
                         "data, or pass it through local memory";
    if (LLVMIsALoadInst(cause)) {
        why = "its index is loaded from memory";
        remedy = "if the pattern is fixed, reorder the data beforehand";
    } else if (stride >= GPU_SECTOR && stride > size) {
        why = arena_format(self->arena, "neighbouring work-items are %" PRId64 " bytes apart",
                           stride);
    } else if (!cause) {
        return;
    }
    if (gpu_stride_of(self->along_y, address) == size)
        remedy = "swap the roles of dimensions 0 and 1, or pass the data through local memory";
    advise(self, ADVICE_UNCOALESCED, access,
           arena_format(self->arena, "this %s is not coalesced, because %s", name_of(access), why),
           remedy);
}

/* An access of several words takes as many turns anyway. */
static void advise_on_local(const struct adviser *self, LLVMValueRef access)
{
    int64_t words = gpu_stride_of(self->along_x, ir_address_of(access)) / BANK_WIDTH;
    int64_t shared = words & -words, own = (ir_access_size(access) + BANK_WIDTH - 1) / BANK_WIDTH;
    int64_t ways = (shared < self->core->banks ? shared : self->core->banks) / own;
    if (ways >= FEWEST_WAYS)
        advise(self, ADVICE_BANK_CONFLICT, access,
               arena_format(self->arena,
                            "this %s has a bank conflict of up to %" PRId64
                            " ways, because neighbouring work-items are %" PRId64 " words apart",
                            name_of(access), ways, words),
               "make each row of the array one element longer");
}

static bool has_variable_index(LLVMValueRef address)
{
    bool has = LLVMIsAPHINode(address) || LLVMIsASelectInst(address);
    if (!LLVMIsAGetElementPtrInst(address))
        return has;
    for (int i = 1; i < LLVMGetNumOperands(address); i++)
        has |= !LLVMIsAConstant(LLVMGetOperand(address, i));
    return has || has_variable_index(LLVMGetOperand(address, 0));
}

/* Only the code's own figure tells whether the vendor's compiler found registers for it. */
static void advise_on_private(const struct adviser *self, LLVMValueRef access, struct map *seen)
{
    LLVMValueRef array = ir_underlying_pointer(self->arena, ir_address_of(access));
    if (!LLVMIsAAllocaInst(array) || map_get(seen, array) ||
        !has_variable_index(ir_address_of(access)) ||
        ir_builtin_at(&self->sites, ir_location(self->arena, access), ""))
        return;
    map_put(seen, array, array);
    LLVMValueRef kernel = LLVMGetBasicBlockParent(LLVMGetInstructionParent(array));
    uint64_t size = LLVMABISizeOfType(ir_layout(kernel), LLVMGetAllocatedType(array));
    if (size <= self->report->private_size)
        advise(self, ADVICE_PRIVATE_ARRAY, access,
               arena_format(self->arena,
                            "this private array of %" PRIu64
                            " bytes is in memory, not in registers, because its index is not a "
                            "constant",
                            size),
               "unroll the loops that index it, or move it to local memory");
}

static void advise_on_occupancy(const struct adviser *self, LLVMModuleRef module)
{
    struct gpu_kernel_report *report = self->report;
    if (!report->occupancy || report->occupancy >= LOW_OCCUPANCY)
        return;
    static const char *const remedies[] = {
        [GPU_BY_REGISTERS] = ADVICE_ON_SPILLS,
        [GPU_BY_LOCAL_MEMORY] = "use smaller tiles, or share them among more work-items",
        [GPU_BY_GROUP_SIZE] = "require a work-group size that is a multiple of the SIMD width, "
                              "from 128 to 512"};
    LIST_PUSH(
        self->arena, report->advice,
        (struct advice){
            ADVICE_OCCUPANCY, ir_kernel_location(self->arena, module, report->name),
            .words = {arena_format(self->arena,
                                   "kernel '%s' has an occupancy of %u%%, limited "
                                   "by %s",
                                   report->name, report->occupancy, gpu_limit_name(report->limit)),
                      .remedy = remedies[report->limit]}});
}

static void advise_on_kernel(struct adviser *self, LLVMValueRef kernel)
{
    struct ir_facts facts = {self->arena, .find_id = gpu_find_id};
    struct map seen = {.arena = self->arena};
    ir_canonicalise(kernel, NULL);
    self->along_x = ir_shapes_of(&facts, kernel, IR_ALONG_X);
    self->along_y = ir_shapes_of(&facts, kernel, IR_ALONG_Y);
    ir_values all = ir_instructions(self->arena, kernel);
    for (unsigned i = 0; i < all.count; i++) {
        LLVMValueRef address = ir_address_of(all.items[i]);
        unsigned space = address ? LLVMGetPointerAddressSpace(LLVMTypeOf(address)) : IR_CONSTANT;
        if (space == IR_GLOBAL)
            advise_on_global(self, all.items[i]);
        else if (space == IR_LOCAL)
            advise_on_local(self, all.items[i]);
        else if (space == IR_PRIVATE)
            advise_on_private(self, all.items[i], &seen);
    }
    ir_values loops = ir_find_ragged_loops(self->along_x, &self->sites);
    for (unsigned i = 0; i < loops.count; i++)
        advise(self, ADVICE_DIVERGENT_LOOP, loops.items[i],
               "this loop is divergent: work-items leave it at different times, and all of a "
               "sub-group wait for the last",
               ADVICE_ON_DIVERGENCE);
}

/* Makes each kernel one function, with its variables as values. */
static void flatten(LLVMModuleRef module)
{
    struct diag ignored = {0};
    ir_hide_reserved_names(module);
    ir_link_builtins(module, &ignored);
    diag_free(&ignored);
    IR_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            ir_mark_for_inlining(function, false);
    ir_run_on_module(module,
                     "always-inline,function(sroa,infer-address-spaces," IR_INSTCOMBINE
                     ",simplifycfg,loop(loop-rotate)," IR_FULL_UNROLL
                     ",sroa,early-cse," IR_INSTCOMBINE ")",
                     NULL);
}

void gpu_advise(LLVMModuleRef module, const struct gpu_core *core, struct arena *arena,
                struct gpu_result *result)
{
    struct adviser self = {arena, core, .sites = ir_find_sites(arena, module)};
    flatten(module);
    for (unsigned i = 0; i < result->kernels.count; i++) {
        self.report = &result->kernels.items[i];
        LLVMValueRef kernel = LLVMGetNamedFunction(module, self.report->name);
        if (!kernel)
            continue;
        advise_on_occupancy(&self, module);
        advise_on_kernel(&self, kernel);
    }
}
