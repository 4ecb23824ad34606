/* Build a path's entry point: the loops over work-groups, regions and work-items.
 *
 *   for each group
 *       region = 0
 *       do  for each z, for each y, for each run of x that `bounds` lets through
 *               call wide while it fits, then narrow, then the tail
 *           region = the number that was left in shared memory
 *       until the kernel ends
 *
 * container/cpu_abi.h gives the parameters. Loop counters are variables until `sroa` runs.
 */
#include "codegen-cpu/build.h"
#include "codegen-cpu/entry_debug.h"
#include "container/cpu_abi.h"

enum entry_param {
    ENTRY_ARGS,
    ENTRY_LAUNCH,
    ENTRY_LOCAL_MEMORY,
    ENTRY_SCRATCH,
    ENTRY_FIRST_GROUP,
    ENTRY_END_GROUP,
    ENTRY_PARAM_COUNT
};

enum {
    /* Fused groups of several rows stop at this width, so that a kernel that walks columns keeps
     * the cache locality of its tiles. */
    FUSED_TILE_WIDTH = 256
};

struct entry {
    struct cpu_build *build;
    struct cpu_path *path;
    LLVMBuilderRef builder;
    /* Of ids. Telling LLVM that the vector path's fit 32 bits lets it drop their conversions. */
    LLVMTypeRef id;
    LLVMValueRef *args; /* for the next call of a region */
    unsigned arg_count;
    LLVMValueRef size[3], first_id[3]; /* of the groups that are running, as ids */
    LLVMValueRef row_start;            /* the number of the row's first work-item */
    bool rows_inside;                  /* the loops over y and z are inside the one over x */
};

struct loop {
    LLVMValueRef counter, value;
    LLVMBasicBlockRef body, after;
};

static LLVMBasicBlockRef new_block(const struct entry *self, const char *name)
{
    return LLVMAppendBasicBlockInContext(self->build->context, self->path->entry, name);
}

static void continue_in(const struct entry *self, LLVMBasicBlockRef block)
{
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(self->builder));
    LLVMPositionBuilderAtEnd(self->builder, block);
}

static LLVMValueRef read(const struct entry *self, LLVMValueRef variable)
{
    return LLVMBuildLoad2(self->builder, LLVMGetAllocatedType(variable), variable, "");
}

static LLVMValueRef new_variable(const struct entry *self, LLVMValueRef value, const char *name)
{
    LLVMValueRef variable = ir_variable(self->builder, LLVMTypeOf(value), name);
    LLVMBuildStore(self->builder, value, variable);
    return variable;
}

/* No id, size or count overflows. */
static LLVMValueRef compute(const struct entry *self, LLVMOpcode opcode, LLVMValueRef left,
                            LLVMValueRef right)
{
    LLVMValueRef result = LLVMBuildBinOp(self->builder, opcode, left, right, "");
    if (LLVMIsAInstruction(result) && self->path->vectorised) {
        LLVMSetNSW(result, true);
        LLVMSetNUW(result, true);
    }
    return result;
}

static LLVMValueRef as_id(const struct entry *self, LLVMValueRef value)
{
    return LLVMBuildTruncOrBitCast(self->builder, value, self->id, "");
}

static void pass_id(const struct entry *self, unsigned param, LLVMValueRef id)
{
    self->args[param] = LLVMBuildZExtOrBitCast(self->builder, id, self->build->i64, "");
    if (self->args[param] != id && LLVMIsAZExtInst(self->args[param]))
        LLVMSetNNeg(self->args[param], true);
}

static LLVMValueRef is_below(const struct entry *self, LLVMValueRef left, LLVMValueRef right)
{
    return LLVMBuildICmp(self->builder, self->path->vectorised ? LLVMIntSLT : LLVMIntULT, left,
                         right, "");
}

/* Starts a loop that runs while `counter` is below `end`. NULL means at least once. */
static struct loop open_loop(const struct entry *self, LLVMValueRef counter, LLVMValueRef end,
                             const char *name)
{
    struct loop loop = {counter, NULL, new_block(self, name), new_block(self, "")};
    if (end)
        LLVMBuildCondBr(self->builder, is_below(self, read(self, counter), end), loop.body,
                        loop.after);
    else
        LLVMBuildBr(self->builder, loop.body);
    continue_in(self, loop.body);
    loop.value = read(self, counter);
    return loop;
}

static void close_loop(const struct entry *self, const struct loop *loop, LLVMValueRef step,
                       LLVMValueRef end)
{
    LLVMValueRef next = compute(self, LLVMAdd, loop->value, step);
    LLVMBuildStore(self->builder, next, loop->counter);
    LLVMBuildCondBr(self->builder, is_below(self, next, end), loop->body, loop->after);
    continue_in(self, loop->after);
}

static void pass_position(const struct entry *self, unsigned dimension, LLVMValueRef local_id)
{
    /* Fused groups have no local id along x; the kernel does not read it. */
    bool fused = dimension == 0 && self->path->kernel->fuses_groups;
    pass_id(self, CPU_LOCAL_ID + dimension, fused ? ir_int(self->id, 0) : local_id);
    pass_id(self, CPU_GLOBAL_ID + dimension,
            compute(self, LLVMAdd, self->first_id[dimension], local_id));
}

static LLVMValueRef call_at(const struct entry *self, LLVMValueRef function, LLVMValueRef x,
                            LLVMValueRef end)
{
    pass_position(self, 0, x);
    pass_id(self, CPU_ITEM, compute(self, LLVMAdd, self->row_start, x));
    pass_id(self, CPU_REMAINING, compute(self, LLVMSub, end, x));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_add_attribute(function, IR_FUNCTION, "alwaysinline", 0);
    return ir_call(self->builder, function, self->args, self->arg_count);
}

struct rows {
    struct loop z, y;
};

static struct rows open_rows(struct entry *self)
{
    LLVMValueRef zero = ir_int(self->id, 0);
    struct rows rows;
    rows.z = open_loop(self, new_variable(self, zero, "z"), NULL, "z");
    pass_position(self, 2, rows.z.value);
    rows.y = open_loop(self, new_variable(self, zero, "y"), NULL, "y");
    pass_position(self, 1, rows.y.value);
    LLVMValueRef plane = compute(self, LLVMMul, rows.z.value, self->size[1]);
    LLVMValueRef row = compute(self, LLVMAdd, plane, rows.y.value);
    self->row_start =
        self->path->regions.count > 1 ? compute(self, LLVMMul, row, self->size[0]) : zero;
    return rows;
}

static void close_rows(const struct entry *self, const struct rows *rows)
{
    close_loop(self, &rows->y, ir_int(self->id, 1), self->size[1]);
    close_loop(self, &rows->z, ir_int(self->id, 1), self->size[2]);
}

static void run_column(struct entry *self, LLVMValueRef function, LLVMValueRef x, LLVMValueRef end)
{
    if (!self->rows_inside) {
        call_at(self, function, x, end);
        return;
    }
    struct rows rows = open_rows(self);
    call_at(self, function, x, end);
    close_rows(self, &rows);
}

/* Calls `function` every `step` work-items, while at least `needed` are left. */
static void sweep(struct entry *self, LLVMValueRef function, LLVMValueRef x, LLVMValueRef end,
                  unsigned step, unsigned needed)
{
    if (!function)
        return;
    LLVMValueRef stop = LLVMBuildSub(self->builder, end, ir_int(self->id, needed - 1), "");
    struct loop loop = open_loop(self, x, stop, "x");
    run_column(self, function, loop.value, end);
    close_loop(self, &loop, ir_int(self->id, step), stop);
}

static void run_items(struct entry *self, const struct cpu_region *region, LLVMValueRef start,
                      LLVMValueRef end)
{
    unsigned width = self->path->kernel->report->width;
    LLVMValueRef x = new_variable(self, start, "x");
    if (!self->path->vectorised) {
        sweep(self, region->scalar, x, end, 1, 1);
        return;
    }
    sweep(self, region->wide, x, end, region->parts * width, region->parts * width);
    sweep(self, region->narrow, x, end, width, width);
    if (!region->narrow) {
        sweep(self, region->tail, x, end, width, 1);
        return;
    }
    struct loop once = open_loop(self, x, end, "tail");
    run_column(self, region->tail, once.value, end);
    LLVMBuildBr(self->builder, once.after);
    continue_in(self, once.after);
}

static void run_within_bounds(struct entry *self, const struct cpu_region *region)
{
    LLVMValueRef zero = ir_int(self->id, 0);
    struct loop loop = open_loop(self, new_variable(self, zero, "start"), NULL, "run");
    LLVMValueRef run = as_id(self, call_at(self, region->bounds, loop.value, self->size[0]));
    LLVMBasicBlockRef busy = new_block(self, "busy"), done = new_block(self, "");
    LLVMBuildCondBr(self->builder, is_below(self, zero, run), busy, done);
    continue_in(self, busy);
    run_items(self, region, loop.value, compute(self, LLVMAdd, loop.value, run));
    LLVMBuildBr(self->builder, done);
    continue_in(self, done);
    LLVMValueRef length = ir_intrinsic(self->builder, "llvm.abs", &self->id, 1,
                                       (LLVMValueRef[]){run, ir_int(self->build->i1, 1)}, 2);
    close_loop(self, &loop, length, self->size[0]);
}

/* A kernel that reads its local id along y works on a tile, whose rows are a vector or two long.
 * With the rows as the inner loop, there is less loop overhead, and what depends on x alone, such
 * as a column of a matrix, can stay in registers. */
static void run_region(struct entry *self, const struct cpu_region *region)
{
    self->rows_inside = self->path->vectorised && self->path->kernel->is_tiled && !region->bounds;
    if (self->rows_inside) {
        run_items(self, region, ir_int(self->id, 0), self->size[0]);
        return;
    }
    struct rows rows = open_rows(self);
    if (region->bounds)
        run_within_bounds(self, region);
    else
        run_items(self, region, ir_int(self->id, 0), self->size[0]);
    close_rows(self, &rows);
}

/* A region reads the group's values from one copy and writes them to another, or each vector of
 * work-items would see what the one before it left. */
static void run_regions(struct entry *self)
{
    LLVMBuilderRef builder = self->builder;
    const struct cpu_path *path = self->path;
    LLVMValueRef in = self->args[CPU_SHARED_IN], out = self->args[CPU_SHARED_OUT];
    LLVMBasicBlockRef *starts =
        ARENA_NEW(self->build->scratch, LLVMBasicBlockRef, path->regions.count);
    for (unsigned r = 0; r < path->regions.count; r++)
        starts[r] = new_block(self, r ? "region" : "group_end");

    for (unsigned r = 0; r < path->regions.count; r++) {
        const struct cpu_region *region = &path->regions.items[r];
        if (r)
            continue_in(self, starts[r]);
        LLVMBuildStore(builder, ir_int(self->build->i32, 0), out);
        run_region(self, region);
        LLVMBuildMemCpy(builder, in, 1, out, 1,
                        ir_int(self->build->i64, (int64_t)path->shared_size));
        const unsigned *next = region->successors.items, count = region->successors.count;
        LLVMValueRef choice =
            LLVMBuildSwitch(builder, LLVMBuildLoad2(builder, self->build->i32, out, ""),
                            starts[count ? next[0] : 0], count);
        for (unsigned s = 1; s < count; s++)
            LLVMAddCase(choice, ir_int(self->build->i32, next[s]), starts[next[s]]);
    }
    continue_in(self, starts[0]);
}

static LLVMValueRef read_launch(const struct entry *self, size_t offset, unsigned dimension)
{
    LLVMValueRef at = ir_int(self->build->i64, (int64_t)(offset + dimension * sizeof(uint64_t)));
    LLVMValueRef field =
        ir_byte_offset(self->builder, LLVMGetParam(self->path->entry, ENTRY_LAUNCH), at);
    return as_id(self, LLVMBuildLoad2(self->builder, self->build->i64, field, ""));
}

static void read_sizes(struct entry *self)
{
    const unsigned *required = self->path->kernel->required_size;
    pass_id(self, CPU_WORK_DIM, read_launch(self, offsetof(struct cpu_launch, work_dim), 0));
    LLVMValueRef items = ir_int(self->id, 1);
    for (unsigned d = 0; d < 3; d++) {
        self->size[d] = required[d] ? ir_int(self->id, required[d])
                                    : read_launch(self, offsetof(struct cpu_launch, local_size), d);
        items = compute(self, LLVMMul, items, self->size[d]);
        pass_id(self, CPU_LOCAL_SIZE + d, self->size[d]);
        pass_id(self, CPU_GLOBAL_SIZE + d,
                read_launch(self, offsetof(struct cpu_launch, global_size), d));
        pass_id(self, CPU_GROUP_COUNT + d,
                read_launch(self, offsetof(struct cpu_launch, group_count), d));
        pass_id(self, CPU_GLOBAL_OFFSET + d,
                read_launch(self, offsetof(struct cpu_launch, global_offset), d));
    }
    items = compute(self, LLVMAdd, items, ir_int(self->id, CPU_ITEM_ROUNDING - 1));
    pass_id(self, CPU_ITEM_COUNT,
            LLVMBuildAnd(self->builder, items, ir_int(self->id, -CPU_ITEM_ROUNDING), ""));
}

static void read_arguments(const struct entry *self)
{
    struct cpu_build *build = self->build;
    LLVMValueRef entry = self->path->entry;
    for (unsigned i = 0; i < self->path->kernel->arguments.count; i++) {
        const struct cpu_argument *argument = &self->path->kernel->arguments.items[i];
        LLVMTypeRef type =
            LLVMTypeOf(LLVMGetParam(self->path->regions.items[0].scalar, CPU_FIRST_ARGUMENT + i));
        LLVMValueRef value = ir_byte_offset(self->builder, LLVMGetParam(entry, ENTRY_ARGS),
                                            ir_int(build->i64, (int64_t)argument->offset));
        if (type == LLVMPointerTypeInContext(build->context, IR_LOCAL))
            value = ir_byte_offset(self->builder, LLVMGetParam(entry, ENTRY_LOCAL_MEMORY),
                                   LLVMBuildLoad2(self->builder, build->i64, value, ""));
        else if (!argument->by_reference)
            value = LLVMBuildLoad2(self->builder, type, value, "");
        self->args[CPU_FIRST_ARGUMENT + i] = value;
    }
}

static uint64_t lane_memory_start(const struct cpu_path *path)
{
    return cpu_round_up(path->context_size, CPU_ALIGNMENT);
}

uint64_t cpu_fixed_scratch_size(const struct cpu_path *path)
{
    return lane_memory_start(path) + cpu_round_up(path->lane_memory * path->step, CPU_ALIGNMENT);
}

static void divide_memory(const struct entry *self)
{
    struct cpu_build *build = self->build;
    const struct cpu_path *path = self->path;
    LLVMValueRef scratch = LLVMGetParam(path->entry, ENTRY_SCRATCH);
    self->args[CPU_LANE] = ir_int(build->i64, 0);
    self->args[CPU_LANE_COUNT] = ir_int(build->i64, path->step);
    self->args[CPU_LOCAL_MEMORY] = LLVMGetParam(path->entry, ENTRY_LOCAL_MEMORY);
    self->args[CPU_CONTEXT] = scratch;
    self->args[CPU_LANE_MEMORY] = ir_byte_offset(
        self->builder, scratch, ir_int(build->i64, (int64_t)lane_memory_start(path)));
    self->args[CPU_ITEM_MEMORY] = ir_byte_offset(
        self->builder, scratch, ir_int(build->i64, (int64_t)cpu_fixed_scratch_size(path)));
    for (unsigned param = CPU_SHARED_IN; param <= CPU_SHARED_OUT; param++) {
        self->args[param] =
            ir_variable(self->builder,
                        LLVMArrayType2(build->i8, path->shared_size + sizeof(int32_t)), "shared");
        LLVMSetAlignment(self->args[param], CPU_ALIGNMENT);
    }
}

/* How many groups to run as one, from group `x` of the row on, with `left` still to run. */
static LLVMValueRef groups_to_fuse(const struct entry *self, LLVMValueRef x, LLVMValueRef left)
{
    LLVMBuilderRef builder = self->builder;
    LLVMTypeRef i64 = self->build->i64;
    LLVMValueRef one = ir_int(i64, 1), *size = &self->args[CPU_LOCAL_SIZE];
    if (!self->path->kernel->fuses_groups)
        return one;
    LLVMValueRef in_row = LLVMBuildSub(builder, self->args[CPU_GROUP_COUNT], x, "");
    LLVMValueRef in_tile = LLVMBuildUDiv(builder, ir_int(i64, FUSED_TILE_WIDTH), size[0], "");
    LLVMValueRef is_flat =
        LLVMBuildICmp(builder, LLVMIntEQ, LLVMBuildMul(builder, size[1], size[2], ""), one, "");
    in_tile = LLVMBuildSelect(builder, is_flat, left,
                              ir_binary_intrinsic(builder, "llvm.umax", in_tile, one), "");
    return ir_binary_intrinsic(builder, "llvm.umin", in_tile,
                               ir_binary_intrinsic(builder, "llvm.umin", in_row, left));
}

/* Adds `step` to the group id, carrying into the next dimension. */
static void next_group(const struct entry *self, const LLVMValueRef *group, LLVMValueRef step)
{
    LLVMBuilderRef builder = self->builder;
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef next = LLVMBuildAdd(builder, read(self, group[d]), step, "");
        LLVMValueRef carry =
            LLVMBuildICmp(builder, LLVMIntEQ, next, self->args[CPU_GROUP_COUNT + d], "");
        LLVMBuildStore(builder,
                       LLVMBuildSelect(builder, carry, ir_int(self->build->i64, 0), next, ""),
                       group[d]);
        step = LLVMBuildZExt(builder, carry, self->build->i64, "");
    }
}

static void run_groups(struct entry *self)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef first = LLVMGetParam(self->path->entry, ENTRY_FIRST_GROUP);
    LLVMValueRef end = LLVMGetParam(self->path->entry, ENTRY_END_GROUP);
    LLVMValueRef group[3], rest = first;
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef count = self->args[CPU_GROUP_COUNT + d];
        group[d] =
            new_variable(self, d < 2 ? LLVMBuildURem(builder, rest, count, "") : rest, "group");
        rest = LLVMBuildUDiv(builder, rest, count, "");
    }

    struct loop loop = open_loop(self, new_variable(self, first, "number"), end, "group");
    for (unsigned d = 0; d < 3; d++) {
        LLVMValueRef id = as_id(self, read(self, group[d]));
        pass_id(self, CPU_GROUP_ID + d, id);
        self->first_id[d] = compute(self, LLVMAdd, compute(self, LLVMMul, id, self->size[d]),
                                    as_id(self, self->args[CPU_GLOBAL_OFFSET + d]));
    }
    LLVMValueRef fused =
        groups_to_fuse(self, read(self, group[0]), LLVMBuildSub(builder, end, loop.value, ""));
    self->size[0] = compute(self, LLVMMul, self->size[0], as_id(self, fused));
    run_regions(self);
    next_group(self, group, fused);
    close_loop(self, &loop, fused, end);
    LLVMBuildRetVoid(builder);
}

static LLVMValueRef declare_entry(struct cpu_build *build, const struct cpu_path *path)
{
    LLVMTypeRef types[ENTRY_PARAM_COUNT] = {
        build->pointer, build->pointer, LLVMPointerTypeInContext(build->context, IR_LOCAL),
        build->pointer, build->i64,     build->i64};
    LLVMValueRef entry = LLVMAddFunction(
        build->module, path->name,
        LLVMFunctionType(LLVMVoidTypeInContext(build->context), types, ENTRY_PARAM_COUNT, false));
    LLVMSetLinkage(entry, LLVMInternalLinkage);
    cpu_set_function_target(entry, build->target);
    for (unsigned param = ENTRY_ARGS; param <= ENTRY_SCRATCH; param++) {
        ir_add_attribute(entry, param + 1, "noalias", 0);
        if (param != ENTRY_LAUNCH)
            ir_add_attribute(entry, param + 1, "align", CPU_ALIGNMENT);
    }
    ir_add_attribute(entry, ENTRY_ARGS + 1, "readonly", 0);
    return entry;
}

void cpu_make_entry(struct cpu_build *build, struct cpu_path *path)
{
    struct entry self = {
        .build = build,
        .path = path,
        .builder = build->builder,
        .id = path->vectorised ? build->i32 : build->i64,
        .arg_count = CPU_FIRST_ARGUMENT + path->kernel->arguments.count,
    };
    self.args = ARENA_NEW(build->scratch, LLVMValueRef, self.arg_count);
    path->entry = declare_entry(build, path);
    LLVMPositionBuilderAtEnd(self.builder, new_block(&self, ""));
    LLVMSetCurrentDebugLocation2(self.builder, cpu_describe_entry(build, path));
    read_sizes(&self);
    read_arguments(&self);
    divide_memory(&self);
    run_groups(&self);
}
