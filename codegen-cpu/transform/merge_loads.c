/* Merge a work-item's neighbouring loads, where each alone would be a gather.
 *
 *   before:  a = row[k]; b = row[k + 1]; c = row[k + 2]; d = row[k + 3];
 *   after:   (a, b, c, d) = vload4(0, row + k);
 *
 * Widening turns that into one load for each lane and a transposition, at about a third of the
 * cost of four gathers. A loop that walks along a row is first unrolled to give such neighbours.
 * The loads of a whole record are merged likewise, whatever its size.
 *
 * Indices are compared modulo 2^32, which is enough for the reason given in widen/address.c.
 */
#include "codegen-cpu/analysis/address_sum.h"
#include "codegen-cpu/analysis/walk.h"
#include "codegen-cpu/build.h"
#include "codegen-cpu/plan/cost.h"
#include "ir/passes.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum {
    MERGED_BYTES = 16,
    MAX_CANDIDATES = 64, /* looked at together, which bounds the search */
    MAX_UNROLLED_COST = 120
};

struct load {
    LLVMValueRef instruction;
    struct cpu_address_sum address;
    int64_t size;
    unsigned record_length, piece_length; /* how many to merge; either may be 0 */
};

/* Whether it is a load of one word that would be gathered. */
static bool is_gathered_word(const struct cpu_shapes *shapes, LLVMValueRef load)
{
    LLVMTypeRef type = LLVMTypeOf(load);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    unsigned width = kind == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
    return (kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind || width == 32 ||
            width == 64) &&
           !cpu_is_dense(shapes, load);
}

/* Returns false unless `instruction` is a load that would gain by company. */
static bool describe(const struct cpu_shapes *shapes, LLVMValueRef instruction, struct load *load)
{
    if (!LLVMIsALoadInst(instruction) || !ir_is_plain_access(instruction))
        return false;
    *load = (struct load){.instruction = instruction,
                          .size = cpu_access_size(instruction),
                          .record_length = cpu_record_length(shapes, instruction)};
    if (is_gathered_word(shapes, instruction))
        load->piece_length = (unsigned)(MERGED_BYTES / load->size);
    return (load->record_length || load->piece_length) &&
           cpu_sum_address(shapes->arena, ir_address_of(instruction), &load->address);
}

static void ask_to_unroll(const struct cpu_build *build, LLVMValueRef latch, int64_t count)
{
    static const char key[] = "llvm.loop.unroll.count";
    LLVMMetadataRef request[] = {LLVMMDStringInContext2(build->context, key, sizeof key - 1),
                                 LLVMValueAsMetadata(ir_int(build->i32, count))};
    LLVMMetadataRef fields[] = {LLVMTemporaryMDNode(build->context, NULL, 0),
                                LLVMMDNodeInContext2(build->context, request, 2)};
    LLVMMetadataRef loop = LLVMMDNodeInContext2(build->context, fields, 2);
    LLVMMetadataReplaceAllUsesWith(fields[0], loop);
    LLVMSetMetadata(latch,
                    LLVMGetMDKindIDInContext(build->context, "llvm.loop", strlen("llvm.loop")),
                    LLVMMetadataAsValue(build->context, loop));
}

/* For a small loop of one block that all lanes run alike and that writes nothing. */
static bool mark_row_walk(const struct cpu_build *build, const struct cpu_shapes *shapes,
                          const struct ir_block *block)
{
    if (!ir_is_loop_header(block) || block->loop->latch != block ||
        shapes->blocks[block->number].partial)
        return false;
    unsigned cost = 0;
    int64_t count = 0;
    IR_EACH_INSTRUCTION (instruction, block->ref) {
        struct load load;
        if (LLVMIsAStoreInst(instruction) || cpu_runs_per_lane(instruction))
            return false;
        cost += cpu_cost_of(shapes, instruction);
        if (describe(shapes, instruction, &load) && load.piece_length &&
            cpu_walks_along(shapes, instruction))
            count = load.piece_length;
    }
    if (count && cost <= MAX_UNROLLED_COST)
        ask_to_unroll(build, block->terminator, count);
    return count && cost <= MAX_UNROLLED_COST;
}

static bool is_at_distance(const struct load *from, const struct load *to, int64_t wanted)
{
    int64_t distance;
    return to->instruction && LLVMTypeOf(from->instruction) == LLVMTypeOf(to->instruction) &&
           cpu_distance_between(&from->address, &to->address, &distance) && distance == wanted;
}

/* Merges `loads[lowest]` with those that follow it in memory, if they are all there. */
static void merge_from(struct cpu_build *build, struct cpu_path *path, struct load *loads,
                       unsigned count, unsigned lowest, unsigned length)
{
    if (!loads[lowest].instruction || !length)
        return;
    int64_t size = loads[lowest].size;
    unsigned members[CPU_MAX_FIELDS] = {lowest}, first = 0;
    for (unsigned k = 1; k < length; k++) {
        while (members[k] < count && !is_at_distance(&loads[lowest], &loads[members[k]], k * size))
            members[k]++;
        if (members[k] == count)
            return;
        first = members[k] < members[first] ? k : first;
    }

    LLVMValueRef earliest = loads[members[first]].instruction, address = ir_address_of(earliest);
    ir_position_before(build->builder, earliest);
    if (first)
        address = ir_byte_offset(build->builder, address, ir_int(build->i64, -size * first));
    LLVMValueRef merged =
        LLVMBuildLoad2(build->builder, LLVMVectorType(LLVMTypeOf(earliest), length), address, "");
    LLVMSetAlignment(merged, LLVMGetAlignment(earliest) < size ? 1 : (unsigned)size);
    for (unsigned k = 0; k < length; k++) {
        struct load *member = &loads[members[k]];
        if (member->address.bits < 64)
            cpu_limit_buffers(build, path, address, member->address.bits + 1);
        ir_position_before(build->builder, member->instruction);
        LLVMReplaceAllUsesWith(
            member->instruction,
            LLVMBuildExtractElement(build->builder, merged, ir_int(build->i32, k), ""));
        member->instruction = NULL;
    }
}

static void merge_in_block(struct cpu_build *build, struct cpu_path *path,
                           const struct cpu_shapes *shapes, LLVMBasicBlockRef block)
{
    struct load loads[MAX_CANDIDATES];
    unsigned count = 0;
    IR_EACH_INSTRUCTION (instruction, block) {
        count += describe(shapes, instruction, &loads[count]);
        if (count < MAX_CANDIDATES && !LLVMIsAStoreInst(instruction) &&
            !LLVMIsAFenceInst(instruction) && !cpu_runs_per_lane(instruction) &&
            !LLVMIsATerminatorInst(instruction))
            continue;
        for (unsigned i = 0; i < count; i++)
            merge_from(build, path, loads, count, i, loads[i].record_length);
        for (unsigned i = 0; i < count; i++)
            merge_from(build, path, loads, count, i, loads[i].piece_length);
        count = 0;
    }
}

void cpu_merge_loads(struct cpu_build *build, struct cpu_path *path)
{
    for (unsigned r = 0; r < path->regions.count; r++) {
        LLVMValueRef function = path->regions.items[r].scalar;
        const struct cpu_shapes *shapes = cpu_analyse_shapes(build->scratch, function, CPU_ALONG_X);
        bool unroll = false;
        for (unsigned i = 0; i < shapes->cfg->blocks.count; i++)
            unroll |= mark_row_walk(build, shapes, shapes->cfg->blocks.items[i]);
        if (unroll) {
            ir_run_on_function(function, IR_FULL_UNROLL "," IR_INSTCOMBINE, build->machine);
            ir_canonicalise(function, build->machine);
            shapes = cpu_analyse_shapes(build->scratch, function, CPU_ALONG_X);
        }
        /* Under a mask, the merged load would be gathers again. */
        for (unsigned i = 0; i < shapes->cfg->blocks.count; i++)
            if (!shapes->blocks[i].partial)
                merge_in_block(build, path, shapes, shapes->cfg->blocks.items[i]->ref);
        ir_run_on_function(function, "dce", build->machine);
    }
}
