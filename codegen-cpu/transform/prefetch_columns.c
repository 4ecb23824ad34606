/* In a band that walks down columns, prefetch the columns that the next pass will walk.
 *
 *   before:  out[x * n + y] = v;       after:  if (y % 16 == 0) prefetch(&out[(x + 8) * n + y +
 * 15]); out[x * n + y] = v;
 *
 * Each lane starts a new cache line every few rows. A gather or scatter is so many operations that
 * the processor cannot run past it to the next miss, and waits for one after another.
 */
#include "codegen-cpu/analysis/forecast.h"
#include "codegen-cpu/plan/cost.h"
#include "ir/clone.h"
#include "ir/passes.h"

enum {
    CACHE_LINE = 64,
    MAX_COLUMNS = 4
};

struct next_pass {
    const struct cpu_shapes *along_x;
    LLVMValueRef id, next_id;
};

struct column {
    LLVMValueRef access, next_address;
    int64_t stride; /* bytes between rows */
};

static LLVMValueRef in_next_pass(const void *data, LLVMValueRef value)
{
    const struct next_pass *self = data;
    if (value == self->id)
        return self->next_id;
    return cpu_is_uniform(self->along_x, value) ? value : NULL;
}

static unsigned find_columns(struct cpu_build *build, const struct cpu_path *path,
                             LLVMValueRef region, struct column *columns)
{
    const struct cpu_shapes *along_y = cpu_analyse_shapes(build->scratch, region, CPU_ALONG_Y);
    struct next_pass pass = {.along_x = cpu_analyse_shapes(build->scratch, region, CPU_ALONG_X),
                             .id = LLVMGetParam(region, CPU_GLOBAL_ID)};
    ir_values all = ir_instructions(build->scratch, region);
    unsigned count = 0;
    for (unsigned i = 0; i < all.count && count < MAX_COLUMNS; i++) {
        LLVMValueRef access = all.items[i], address = ir_address_of(access);
        if (!cpu_walks_column(pass.along_x, along_y, access) ||
            LLVMGetPointerAddressSpace(LLVMTypeOf(address)) != IR_GLOBAL ||
            ir_cfg_block_of(along_y->cfg, access)->loop)
            continue;
        ir_position_before(build->builder, access);
        pass.next_id = LLVMBuildAdd(build->builder, pass.id, ir_int(build->i64, path->step), "");
        columns[count] =
            (struct column){access, cpu_forecast(build->builder, address, in_next_pass, &pass),
                            cpu_shape_of(along_y, address).stride};
        count += columns[count].next_address != NULL;
    }
    return count;
}

/* The far end of the rows' span is fetched, since the band above has had the near one. */
static void prefetch_once_a_line(struct cpu_build *build, LLVMValueRef region, struct column column)
{
    LLVMBuilderRef builder = build->builder;
    int64_t rows = CPU_BAND_ROWS;
    while (rows > 1 && (rows * column.stride > CACHE_LINE || rows * column.stride < -CACHE_LINE))
        rows /= 2;
    ir_position_before(builder, column.access);
    LLVMValueRef row = LLVMBuildAnd(builder, LLVMGetParam(region, CPU_GLOBAL_ID + 1),
                                    ir_int(build->i64, rows - 1), "");
    struct ir_fork fork =
        ir_fork_before(build->scratch, builder, column.access, LLVMBuildIsNull(builder, row, ""));
    LLVMPositionBuilderBefore(builder, fork.if_true);
    cpu_prefetch_ahead(build, column.next_address, (rows - 1) * column.stride);
}

void cpu_prefetch_columns(struct cpu_build *build, struct cpu_path *path)
{
    /* Stacked rows must all take the same branches. */
    if (!path->has_bands || path->regions.items[0].rows > 1)
        return;
    LLVMValueRef region = path->regions.items[0].scalar;
    struct column columns[MAX_COLUMNS];
    unsigned count = find_columns(build, path, region, columns);
    for (unsigned i = 0; i < count; i++)
        prefetch_once_a_line(build, region, columns[i]);
    ir_run_on_function(region, "dce", build->machine);
}
