/* Read the blocks and loops of the final IR, and name the blocks. */
#include "codegen-cpu/listing/code.h"
#include "codegen-cpu/state.h"
#include "ir/loop_nest.h"
#include "ir/machine_lines.h"
#include "ir/metadata.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

struct reader {
    struct arena *arena;
    struct map *instructions;
    struct code_function *function;
    struct map blocks; /* LLVM's to ours */
    struct code_position position;
};

static struct code_block *block_of(struct reader *self, LLVMBasicBlockRef ref)
{
    if (ref && !map_get(&self->blocks, ref))
        map_put(&self->blocks, ref, ARENA_NEW(self->arena, struct code_block, 1));
    return ref ? map_get(&self->blocks, ref) : NULL;
}

static struct code_loop *loop_of(struct reader *self, LLVMBasicBlockRef ref)
{
    struct code_block *header = block_of(self, ref);
    if (header && !header->loop) {
        header->loop = ARENA_NEW(self->arena, struct code_loop, 1);
        *header->loop = (struct code_loop){
            self->function, header,
            .is_per_lane = ir_name_starts_with(LLVMBasicBlockAsValue(ref), CPU_EACH_LANE)};
        LIST_PUSH(self->arena, self->function->loops, header->loop);
    }
    return header ? header->loop : NULL;
}

static void place_in_loop(void *reader, LLVMBasicBlockRef ref, LLVMBasicBlockRef header,
                          LLVMBasicBlockRef outer_header)
{
    struct reader *self = reader;
    struct code_block *block = block_of(self, ref);
    block->loop = loop_of(self, header);
    block->loop->parent = loop_of(self, outer_header);
    LIST_PUSH(self->arena, block->loop->blocks, block);
}

static void read_position(struct reader *self, LLVMValueRef instruction)
{
    self->position.is_missing = !LLVMGetDebugLocLine(instruction);
    if (self->position.is_missing)
        return;
    LLVMMetadataRef own = LLVMInstructionGetDebugLoc(instruction), outermost = own;
    while (LLVMDILocationGetInlinedAt(outermost))
        outermost = LLVMDILocationGetInlinedAt(outermost);
    self->position = (struct code_position){
        false, ir_location(self->arena, instruction), outermost != own,
        code_mark_of_column(outermost != own ? LLVMDILocationGetColumn(outermost) : 0)};
}

static void read_block(struct reader *self, LLVMBasicBlockRef ref)
{
    struct code_block *block = block_of(self, ref);
    struct code_instruction *last = NULL;
    block->is_rare = true;
    block->next = block_of(self, LLVMGetNextBasicBlock(ref));
    IR_EACH_INSTRUCTION (value, ref) {
        read_position(self, value);
        last = ARENA_NEW(self->arena, struct code_instruction, 1);
        *last = (struct code_instruction){"", "", self->position, .is_jump = true};
        map_put(self->instructions, value, last);
        LIST_PUSH(self->arena, block->instructions, last);
    }
    /* Of several targets, only one that leaves the loop is of interest. */
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(ref);
    for (unsigned i = 0; last && i < LLVMGetNumSuccessors(branch); i++)
        if (!last->target || code_is_within(last->target, block->loop))
            last->target = block_of(self, LLVMGetSuccessor(branch, i));
}

static bool is_seldom_taken(LLVMValueRef branch, unsigned successor)
{
    LLVMValueRef weights = ir_get_metadata(branch, "prof");
    if (!weights || LLVMGetNumSuccessors(branch) != 2)
        return false;
    unsigned last = LLVMGetMDNodeNumOperands(weights) - 1;
    uint64_t own = LLVMConstIntGetZExtValue(ir_metadata_operand(weights, last - 1 + successor));
    return own * IR_RARE_ODDS <
           LLVMConstIntGetZExtValue(ir_metadata_operand(weights, last - successor));
}

static void find_usual_blocks(struct reader *self, LLVMBasicBlockRef first)
{
    LIST(LLVMBasicBlockRef) usual = {0};
    LIST_PUSH(self->arena, usual, first);
    block_of(self, first)->is_rare = false;
    for (unsigned i = 0; i < usual.count; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(usual.items[i]);
        for (unsigned s = 0; s < LLVMGetNumSuccessors(branch); s++) {
            struct code_block *next = block_of(self, LLVMGetSuccessor(branch, s));
            if (next->is_rare && !is_seldom_taken(branch, s)) {
                next->is_rare = false;
                LIST_PUSH(self->arena, usual, LLVMGetSuccessor(branch, s));
            }
        }
    }
}

/* The old name stays at the end, since it may tell which statement the block is from. */
static void name_block(struct reader *self, LLVMBasicBlockRef ref)
{
    struct code_block *block = block_of(self, ref);
    LLVMValueRef value = LLVMBasicBlockAsValue(ref);
    const char *old = ir_name(value);
    const char *name = arena_format(self->arena, "%s%s%s", code_block_name(block, self->arena),
                                    *old && *old != '.' ? "." : "", old);
    LLVMSetValueName2(value, name, strlen(name));
    block->label = ir_name(value);
}

code_functions code_read_ir(LLVMModuleRef module, const struct cpu_report *report,
                            struct map *instructions, struct arena *arena)
{
    code_functions functions = {0};
    IR_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        struct reader self = {arena, instructions, ARENA_NEW(arena, struct code_function, 1),
                              .blocks.arena = arena};
        self.function->name = ir_name(function);
        self.function->first = block_of(&self, LLVMGetFirstBasicBlock(function));
        ir_visit_blocks_in_loops(function, place_in_loop, &self);
        IR_EACH_BLOCK (block, function)
            read_block(&self, block);
        find_usual_blocks(&self, LLVMGetFirstBasicBlock(function));
        code_find_roles(self.function, report);
        IR_EACH_BLOCK (block, function)
            if (self.function->form)
                name_block(&self, block);
        LIST_PUSH(arena, functions, self.function);
    }
    return functions;
}
