/* Decide whether the rows of a plain two-dimensional kernel should run in bands.
 *
 * A band goes down each column of vectors before it moves along x: see entry/bands.c. That pays if
 * an access is contiguous along y and not along x, as in a transposition. It also pays if the rows
 * have much of a loop's work in common, as in a matrix product; they are then stacked.
 */
#include "codegen-cpu/build.h"
#include "codegen-cpu/plan/cost.h"

enum {
    STACKED_ROWS = 4,
    MAX_STACKED_COST = 800
};

struct survey {
    bool walks_columns;
    unsigned cost, common_cost; /* of the loops, and of their part that is the same in each row */
    unsigned sums;              /* registers that each row carries round them */
};

static struct survey survey_region(struct arena *arena, LLVMValueRef region)
{
    const struct cpu_shapes *along_x = cpu_analyse_shapes(arena, region, CPU_ALONG_X);
    const struct cpu_shapes *along_y = cpu_analyse_shapes(arena, region, CPU_ALONG_Y);
    struct survey survey = {0};
    for (unsigned i = 0; i < along_x->cfg->blocks.count; i++) {
        const struct ir_block *block = along_x->cfg->blocks.items[i];
        IR_EACH_INSTRUCTION (instruction, block->ref) {
            survey.walks_columns |= cpu_walks_column(along_x, along_y, instruction);
            unsigned cost = block->loop ? cpu_cost_of(along_x, instruction) : 0;
            survey.cost += cost;
            if (cpu_is_uniform(along_x, instruction))
                continue;
            if (cpu_is_uniform(along_y, instruction))
                survey.common_cost += cost;
            else if (LLVMIsAPHINode(instruction) && ir_is_loop_header(block))
                survey.sums += cpu_registers_for(along_x, instruction);
        }
    }
    return survey;
}

static bool can_fuse_rows(const struct cpu_path *path, const struct cpu_region *region)
{
    static const unsigned within_group[] = {CPU_LOCAL_ID + 1, CPU_LOCAL_ID + 2, CPU_GROUP_ID + 1};
    for (unsigned i = 0; i < COUNT_OF(within_group); i++)
        if (cpu_reads(region->scalar, within_group[i]) ||
            (region->bounds && cpu_reads(region->bounds, within_group[i])))
            return false;
    if (path->kernel->prefers_columns && !cpu_is_on_columns(path))
        return false;
    return path->kernel->fuses_groups && !region->border &&
           cpu_reads(region->scalar, CPU_GLOBAL_ID + 1);
}

bool cpu_walks_columns(struct cpu_build *build, const struct cpu_path *path)
{
    const struct cpu_region *region = &path->regions.items[0];
    return can_fuse_rows(path, region) &&
           survey_region(build->scratch, region->scalar).walks_columns;
}

void cpu_choose_bands(struct cpu_build *build, struct cpu_path *path)
{
    struct cpu_region *region = &path->regions.items[0];
    if (!can_fuse_rows(path, region))
        return;
    struct survey survey = survey_region(build->scratch, region->scalar);
    unsigned parts = region->parts, sums = survey.sums ? survey.sums : 1;
    while (parts && (STACKED_ROWS * parts * sums > build->target->registers / 2 ||
                     STACKED_ROWS * parts * survey.cost >
                         MAX_STACKED_COST + (STACKED_ROWS - 1) * parts * survey.common_cost))
        parts /= 2;
    if (parts && survey.common_cost && 5 * survey.common_cost >= survey.cost) {
        region->rows = STACKED_ROWS;
        region->row_parts = parts;
    }
    path->has_bands = survey.walks_columns || region->rows > 1;
}
