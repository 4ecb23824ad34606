/* The loops that run one region for a group's work-items.
 *
 *   for each z, for each y, for each run of x that `bounds` lets through
 *       call stacked or wide while it fits, then narrow, then the tail
 */
#include "codegen-cpu/entry/nest.h"
#include "ir/clone.h"

enum {
    /* LLVM's time grows with the square of the number of loop nests in one function. */
    MAX_REGIONS_IN_ENTRY = 12,
    LINE_ITEMS = 16, /* work-items whose words fill a cache line */
    SHORTEST_ALIGNED_RUN = 128,
    /* Aligned stores would go around the cache, and wait for each end's ordinary ones. */
    SHORTEST_STREAMED_RUN = 3000,
    SHORTEST_CUT_RUN = 2048
};

void nest_pass_position(const struct nest *self, unsigned dimension, LLVMValueRef local_id)
{
    /* Fused groups have no local id along x; the kernel does not read it. */
    bool fused = dimension == 0 && self->form->kernel->schedule.fuses_groups;
    nest_pass_id(self, CPU_LOCAL_ID + dimension, fused ? ir_int(self->id, 0) : local_id);
    nest_pass_id(self, CPU_GLOBAL_ID + dimension,
                 nest_compute(self, LLVMAdd, self->first_id[dimension], local_id));
}

LLVMValueRef nest_call_at(const struct nest *self, LLVMValueRef function, LLVMValueRef x,
                          LLVMValueRef end)
{
    nest_pass_position(self, 0, x);
    nest_pass_id(self, CPU_ITEM, nest_compute(self, LLVMAdd, self->row_start, x));
    nest_pass_id(self, CPU_REMAINING, nest_compute(self, LLVMSub, end, x));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_add_attribute(function, IR_FUNCTION, "alwaysinline", 0);
    return ir_call(self->builder, function, self->args, self->arg_count);
}

static bool is_flat(const struct nest *self)
{
    return self->size[2] == ir_int(self->id, 1);
}

/* Rows that a region cannot tell apart need only one loop, which is quicker to compile. */
static bool reads_row(const struct cpu_region *region)
{
    return cpu_reads_row(region->scalar) || cpu_reads_row(region->bounds) ||
           cpu_reads_row(region->border) || cpu_reads_row(region->room);
}

struct nest_rows nest_open_rows(struct nest *self)
{
    LLVMValueRef zero = ir_int(self->id, 0);
    struct nest_rows rows;
    rows.z = (struct nest_loop){.value = zero};
    if (!is_flat(self))
        rows.z = nest_open_loop(self, nest_new_variable(self, zero, "z"), NULL, "z");
    nest_pass_position(self, 2, rows.z.value);
    rows.y = nest_open_loop(self, nest_new_variable(self, zero, "y"), NULL, "y");
    nest_pass_position(self, 1, rows.y.value);
    LLVMValueRef plane = nest_compute(self, LLVMMul, rows.z.value, self->size[1]);
    LLVMValueRef row = nest_compute(self, LLVMAdd, plane, rows.y.value);
    self->row_start =
        self->form->regions.count > 1 ? nest_compute(self, LLVMMul, row, self->size[0]) : zero;
    return rows;
}

void nest_close_rows(const struct nest *self, const struct nest_rows *rows, unsigned step)
{
    nest_close_loop(self, &rows->y, ir_int(self->id, step), self->size[1]);
    if (!is_flat(self))
        nest_close_loop(self, &rows->z, ir_int(self->id, 1), self->size[2]);
}

static void run_column(struct nest *self, LLVMValueRef function, LLVMValueRef x, LLVMValueRef end)
{
    if (!self->rows_inside) {
        nest_call_at(self, function, x, end);
        return;
    }
    struct nest_rows rows = nest_open_rows(self);
    nest_call_at(self, function, x, end);
    nest_close_rows(self, &rows, 1);
}

/* Calls `function` every `step` work-items, while at least `needed` are left. */
static void sweep(struct nest *self, LLVMValueRef function, LLVMValueRef x, LLVMValueRef end,
                  unsigned step, unsigned needed)
{
    if (!function)
        return;
    LLVMValueRef stop = LLVMBuildSub(self->builder, end, ir_int(self->id, needed - 1), "");
    struct nest_loop loop = nest_open_loop(self, x, stop, "x");
    run_column(self, function, loop.value, end);
    nest_close_loop(self, &loop, ir_int(self->id, step), stop);
}

/* Cuts a long run into pieces that take turns. */
static void sweep_in_turns(struct nest *self, const struct cpu_region *region, LLVMValueRef x,
                           LLVMValueRef end)
{
    int64_t width = (int64_t)region->schedule->parts * self->form->kernel->schedule.lanes;
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef start = nest_read(self, x), step = ir_int(self->id, region->schedule->turn_items);
    LLVMValueRef length = LLVMBuildAnd(builder, nest_compute(self, LLVMSub, end, start),
                                       ir_int(self->id, -width), "");
    LLVMValueRef whole_end = nest_compute(self, LLVMAdd, start, length);
    /* Rounded up to whole turns. */
    LLVMValueRef piece = LLVMBuildUDiv(builder, length, ir_int(self->id, CPU_TURNS), "");
    piece = LLVMBuildOr(builder, piece, ir_int(self->id, region->schedule->turn_items - 1), "");
    piece = nest_compute(self, LLVMAdd, piece, ir_int(self->id, 1));
    LLVMValueRef is_short = nest_is_below(self, length, ir_int(self->id, SHORTEST_CUT_RUN));
    LLVMValueRef turn_step = LLVMBuildSelect(builder, is_short, step, piece, "");

    struct nest_loop round = nest_open_loop(self, x, whole_end, "round");
    struct nest_loop turn =
        nest_open_loop(self, nest_new_variable(self, round.value, "turn"), NULL, "turn");
    LLVMValueRef turn_end = ir_binary_intrinsic(
        builder, "llvm.smin", nest_compute(self, LLVMAdd, turn.value, step), whole_end);
    struct nest_loop pass =
        nest_open_loop(self, nest_new_variable(self, turn.value, "x"), NULL, "x");
    nest_call_at(self, region->wide ? region->wide : region->narrow, pass.value, end);
    nest_close_loop(self, &pass, ir_int(self->id, width), turn_end);
    nest_close_loop(self, &turn, turn_step, whole_end);
    nest_close_loop(self, &round, step, nest_compute(self, LLVMAdd, start, turn_step));
    LLVMBuildStore(builder, whole_end, x);
}

/* Does nothing unless the group's height is a whole number of stacks. */
static void sweep_stacked(struct nest *self, const struct cpu_region *region, LLVMValueRef function,
                          LLVMValueRef x, LLVMValueRef end)
{
    if (!function)
        return;
    LLVMBuilderRef builder = self->builder;
    bool is_tail = function == region->stacked_tail;
    unsigned step =
        (is_tail ? 1 : region->schedule->row_parts) * self->form->kernel->schedule.lanes;
    LLVMValueRef odd_rows =
        LLVMBuildAnd(builder, self->size[1], ir_int(self->id, region->schedule->rows - 1), "");
    LLVMValueRef stop =
        LLVMBuildSelect(builder, LLVMBuildIsNull(builder, odd_rows, ""),
                        LLVMBuildSub(builder, end, ir_int(self->id, is_tail ? 0 : step - 1), ""),
                        ir_int(self->id, 0), "");
    struct nest_loop loop = nest_open_loop(self, x, stop, "x");
    struct nest_rows rows = nest_open_rows(self);
    nest_call_at(self, function, loop.value, end);
    nest_close_rows(self, &rows, region->schedule->rows);
    nest_close_loop(self, &loop, ir_int(self->id, step), stop);
}

/* Calls the tail once, if `x` is below `limit`. */
static void run_tail(struct nest *self, const struct cpu_region *region, LLVMValueRef x,
                     LLVMValueRef limit, LLVMValueRef end)
{
    struct nest_loop once = nest_open_loop(self, x, limit, "tail");
    run_column(self, region->tail, once.value, end);
    LLVMBuildBr(self->builder, once.after);
    nest_continue_in(self, once.after);
}

static void run_with_border(struct nest *self, const struct cpu_region *region, LLVMValueRef x,
                            LLVMValueRef end)
{
    unsigned width = self->form->kernel->schedule.lanes;
    struct nest_loop loop = nest_open_loop(self, x, end, "run");
    nest_pass_id(self, CPU_RUN_START, nest_compute(self, LLVMAdd, self->first_id[0], loop.value));
    LLVMValueRef room = nest_as_id(self, nest_call_at(self, region->room, loop.value, end));
    LLVMValueRef stop = nest_compute(self, LLVMAdd, loop.value, room);
    sweep(self, region->wide, x, stop, region->schedule->parts * width,
          region->schedule->parts * width);
    sweep(self, region->narrow, x, stop, width, width);

    /* The border takes one vector, and only where the interior has no room for one. */
    LLVMValueRef has_room = nest_is_below(self, ir_int(self->id, width - 1), room);
    run_tail(self, region, x, LLVMBuildSelect(self->builder, has_room, loop.value, end, ""), end);
    loop.value = nest_read(self, x);
    nest_close_loop(
        self, &loop,
        LLVMBuildSelect(self->builder, has_room, ir_int(self->id, 0), ir_int(self->id, width), ""),
        end);
}

static void run_items(struct nest *self, const struct cpu_region *region, LLVMValueRef start,
                      LLVMValueRef end)
{
    unsigned width = self->form->kernel->schedule.lanes;
    LLVMValueRef x = nest_new_variable(self, start, "x");
    if (!cpu_is_vector(self->form)) {
        sweep(self, region->scalar, x, end, 1, 1);
        return;
    }
    if (region->border) {
        run_with_border(self, region, x, end);
        return;
    }
    sweep_stacked(self, region, region->stacked, x, end);
    sweep_stacked(self, region, region->stacked_tail, x, end);
    bool takes_turns = region->schedule->order == CPU_IN_TURNS;
    if (takes_turns)
        sweep_in_turns(self, region, x, end);
    else
        sweep(self, region->wide, x, end, region->schedule->parts * width,
              region->schedule->parts * width);
    if (region->wide || !takes_turns)
        sweep(self, region->narrow, x, end, width, width);
    if (region->narrow && region->tail)
        run_tail(self, region, x, end, end);
    else
        sweep(self, region->tail, x, end, width, 1);
}

/* Cuts a long run short, so that the rest of it starts at a cache line. Its accesses then
 * seldom straddle two. */
static LLVMValueRef align_run(const struct nest *self, const struct cpu_region *region,
                              LLVMValueRef start, LLVMValueRef end, LLVMValueRef run)
{
    LLVMBuilderRef builder = self->builder;
    LLVMValueRef id = nest_compute(self, LLVMAdd, self->first_id[0], start);
    LLVMValueRef head = region->to_line
                            ? nest_as_id(self, nest_call_at(self, region->to_line, start, end))
                            : LLVMBuildAnd(builder, LLVMBuildNeg(builder, id, ""),
                                           ir_int(self->id, LINE_ITEMS - 1), "");
    LLVMValueRef shortest = ir_int(self->id, SHORTEST_ALIGNED_RUN);
    if (region->to_line &&
        map_get(&self->form->schedule->streamed, region->schedule->aligned_store))
        shortest = LLVMBuildSelect(builder, self->outgrows_cache,
                                   ir_int(self->id, SHORTEST_STREAMED_RUN), shortest, "");
    LLVMValueRef is_long = nest_is_below(self, shortest, run);
    LLVMValueRef cuts = LLVMBuildAnd(builder, is_long, LLVMBuildIsNotNull(builder, head, ""), "");
    return LLVMBuildSelect(builder, cuts, head, run, "");
}

LLVMValueRef nest_run_length(const struct nest *self, LLVMValueRef run)
{
    LLVMTypeRef type = self->id;
    return ir_intrinsic(self->builder, "llvm.abs", &type, 1,
                        (LLVMValueRef[]){run, ir_int(self->build->i1, 1)}, 2);
}

LLVMValueRef nest_next_run(struct nest *self, LLVMValueRef bounds, LLVMValueRef start,
                           LLVMValueRef end)
{
    return bounds ? nest_as_id(self, nest_call_at(self, bounds, start, end))
                  : nest_compute(self, LLVMSub, end, start);
}

void nest_run_row(struct nest *self, const struct cpu_region *region, LLVMValueRef start,
                  LLVMValueRef end)
{
    if (!region->bounds && !region->to_line) {
        run_items(self, region, start, end);
        return;
    }
    LLVMValueRef zero = ir_int(self->id, 0);
    struct nest_loop loop =
        nest_open_loop(self, nest_new_variable(self, start, "start"), NULL, "run");
    LLVMValueRef run = nest_next_run(self, region->bounds, loop.value, end);
    if (self->form->kernel->schedule.fuses_groups)
        run = align_run(self, region, loop.value, end, run);
    LLVMBasicBlockRef busy = nest_new_block(self, "busy"), done = nest_new_block(self, "");
    LLVMBuildCondBr(self->builder, nest_is_below(self, zero, run), busy, done);
    nest_continue_in(self, busy);
    run_items(self, region, loop.value, nest_compute(self, LLVMAdd, loop.value, run));
    LLVMBuildBr(self->builder, done);
    nest_continue_in(self, done);
    nest_close_loop(self, &loop, nest_run_length(self, run), end);
}

static void pass_first_row(struct nest *self)
{
    self->row_start = ir_int(self->id, 0);
    nest_pass_position(self, 1, self->row_start);
    nest_pass_position(self, 2, self->row_start);
}

static void run_here(struct nest *self, const struct cpu_region *region)
{
    if (region->is_idle) {
        pass_first_row(self);
        nest_call_at(self, region->bounds, self->row_start, self->size[0]);
        return;
    }
    enum cpu_order order = cpu_is_vector(self->form) ? region->schedule->order : CPU_ROW_BY_ROW;
    if (order == CPU_IN_BANDS) {
        nest_run_bands(self, region);
        return;
    }
    self->rows_inside = order == CPU_DOWN_THE_GROUP;
    if (self->rows_inside) {
        pass_first_row(self);
        nest_run_row(self, region, ir_int(self->id, 0), self->size[0]);
        return;
    }
    LLVMValueRef height = self->size[1], depth = self->size[2];
    if (!reads_row(region) && !self->build->options->debug_info &&
        self->form->kind != CPU_COLUMNS) {
        self->size[1] = nest_compute(self, LLVMMul, self->size[1], self->size[2]);
        self->size[2] = ir_int(self->id, 1);
    }
    if (self->form->schedule->holds_sub_groups) {
        nest_run_held_sub_groups(self, region);
    } else {
        struct nest_rows rows = nest_open_rows(self);
        nest_run_row(self, region, ir_int(self->id, 0), self->size[0]);
        nest_close_rows(self, &rows, 1);
    }
    self->size[1] = height;
    self->size[2] = depth;
}

static void write_runner(struct nest self, const struct cpu_region *region, LLVMValueRef runner)
{
    LLVMSetLinkage(runner, LLVMInternalLinkage);
    ir_remove_attribute(runner, IR_FUNCTION, "alwaysinline");
    ir_add_attribute(runner, IR_FUNCTION, "noinline", 0);
    cpu_align_spills(runner, self.build->target);
    /* Not CPU_ITEM_MEMORY, since pointers into that are also read from the context. */
    static const enum cpu_param own[] = {CPU_CONTEXT, CPU_LANE_MEMORY, CPU_SHARED_IN,
                                         CPU_SHARED_OUT};
    for (unsigned i = 0; i < COUNT_OF(own); i++)
        ir_add_attribute(runner, own[i] + 1, "noalias", 0);
    nest_start(&self, runner);

    const LLVMValueRef *outer = self.args;
    self.args = ARENA_NEW(self.build->scratch, LLVMValueRef, self.arg_count);
    for (unsigned i = 0; i < self.arg_count; i++)
        self.args[i] = LLVMIsAConstantInt(outer[i]) ? outer[i] : LLVMGetParam(runner, i);
    for (unsigned d = 0; d < 3; d++) {
        self.size[d] = nest_as_id(&self, self.args[CPU_LOCAL_SIZE + d]);
        self.first_id[d] = nest_as_id(&self, self.args[CPU_GLOBAL_ID + d]);
    }
    run_here(&self, region);
    LLVMBuildRetVoid(self.builder);
}

/* Puts the loops in a function of their own, which gets the group's first work-item. */
static void run_apart(struct nest *self, const struct cpu_region *region)
{
    LLVMValueRef zero = ir_int(self->id, 0);
    for (unsigned d = 0; d < 3; d++)
        nest_pass_position(self, d, zero);
    nest_pass_id(self, CPU_ITEM, zero);
    nest_pass_id(self, CPU_REMAINING, zero);
    LLVMValueRef runner = ir_add_function_like(
        region->scalar, arena_format(self->build->scratch, "%s.loops", ir_name(region->scalar)),
        LLVMVoidTypeInContext(self->build->context));
    LLVMValueRef call = ir_call(self->builder, runner, self->args, self->arg_count);
    write_runner(*self, region, runner);
    ir_position_before(self->builder, call);
    LLVMPositionBuilderAtEnd(self->builder, LLVMGetInstructionParent(call));
}

void nest_copy_shared(const struct nest *self, LLVMValueRef to, LLVMValueRef from)
{
    LLVMBuildMemCpy(self->builder, to, 1, from, 1,
                    ir_int(self->build->i64, (int64_t)self->form->shared_size));
}

/* A region reads the group's values from one copy and writes them to another, or each vector of
 * work-items would see what the one before it left. */
void nest_run_region(struct nest *self, const struct cpu_region *region)
{
    LLVMValueRef out = self->args[CPU_SHARED_OUT];
    LLVMBuildStore(self->builder, ir_int(self->build->i32, 0), out);
    if (self->sub_group)
        nest_run_sub_group(self, region);
    else if (self->form->regions.count > MAX_REGIONS_IN_ENTRY)
        run_apart(self, region);
    else
        run_here(self, region);
    nest_copy_shared(self, self->args[CPU_SHARED_IN], out);
}

LLVMValueRef nest_wanted_region(const struct nest *self)
{
    return LLVMBuildLoad2(self->builder, self->build->i32, self->args[CPU_SHARED_OUT], "");
}

void nest_run_regions(struct nest *self)
{
    LLVMBuilderRef builder = self->builder;
    const struct cpu_form *form = self->form;
    LLVMBasicBlockRef *starts =
        ARENA_NEW(self->build->scratch, LLVMBasicBlockRef, form->regions.count);
    for (unsigned r = 0; r < form->regions.count; r++)
        starts[r] = nest_new_block(self, r ? "region" : "group_end");

    for (unsigned r = 0; r < form->regions.count; r++) {
        const struct cpu_region *region = &form->regions.items[r];
        if (r)
            nest_continue_in(self, starts[r]);
        const unsigned *next = region->successors.items, count = region->successors.count;
        nest_run_region(self, region);
        LLVMValueRef choice =
            LLVMBuildSwitch(builder, nest_wanted_region(self), starts[count ? next[0] : 0], count);
        for (unsigned s = 1; s < count; s++)
            LLVMAddCase(choice, ir_int(self->build->i32, next[s]), starts[next[s]]);
    }
    nest_continue_in(self, starts[0]);
}
