/* Choose whether a kernel gets a variant for launches whose buffers do not overlap.
 *
 *   for (k = 0; k < n; k++)
 *       c[i] += a[i * n + k] * b[k];
 *
 * As it stands, each trip must store its sum, since `a` or `b` may be `c`. Nearly no launch is like
 * that, and the runtime can tell. The variant gets all the effort, and the kernel for any launch is
 * kept small.
 */
#include "codegen-cpu/plan/plan.h"
#include "codegen-cpu/regions/barriers.h"
#include "container/cpu_abi.h"
#include "ir/address.h"

enum {
    FEWEST_FREED = 4 /* scattered loads, which may then merge with earlier ones or be dropped */
};

/* The buffers that some code reads and writes, with a bit for each argument. */
struct usage {
    uint64_t all, written;
};

static uint64_t bit_of(struct cpu_build *build, const struct cpu_form *form, LLVMValueRef access)
{
    if (!ir_is_plain_access(access))
        return 0;
    LLVMValueRef address = ir_address_of(access);
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(address));
    const struct cpu_argument *argument =
        cpu_argument_of(form, ir_underlying_pointer(build->scratch, address));
    if (!argument || argument->restricted || (space != IR_GLOBAL && space != IR_CONSTANT))
        return 0;
    ptrdiff_t number = argument - form->kernel->arguments.items;
    return number < CPU_MOST_MARKED ? UINT64_C(1) << number : 0;
}

static void add_access(struct usage *usage, LLVMValueRef access, uint64_t bit)
{
    usage->all |= bit;
    usage->written |= LLVMIsAStoreInst(access) ? bit : 0;
}

static bool may_conflict(struct usage usage, LLVMValueRef access, uint64_t bit)
{
    return bit && ((LLVMIsAStoreInst(access) ? usage.all : usage.written) & ~bit);
}

/* Whether an access would leave a loop, or enough scattered loads would pass stores. A load that
 * all lanes share costs too little to count. */
static bool gains(struct cpu_build *build, const struct cpu_form *form)
{
    const struct ir_shapes *shapes = ir_shapes_of(&build->facts, form->item, IR_ALONG_X);
    const ir_blocks *blocks = &shapes->cfg->blocks;
    struct usage *loops = ARENA_NEW(build->scratch, struct usage, blocks->count);
    for (unsigned i = 0; i < blocks->count; i++)
        IR_EACH_INSTRUCTION (access, blocks->items[i]->ref)
            for (const struct ir_loop *loop = blocks->items[i]->loop; loop; loop = loop->parent)
                add_access(&loops[loop->header->number], access, bit_of(build, form, access));

    unsigned freed = 0;
    for (unsigned i = 0; i < blocks->count; i++) {
        const struct ir_loop *loop = blocks->items[i]->loop;
        struct usage before = {0};
        IR_EACH_INSTRUCTION (access, blocks->items[i]->ref) {
            uint64_t bit = bit_of(build, form, access);
            if (bit && loop && may_conflict(loops[loop->header->number], access, bit) &&
                !ir_loop_defines(shapes->cfg, loop, ir_address_of(access)) &&
                (LLVMIsAStoreInst(access) || !ir_is_uniform(shapes, ir_address_of(access))) &&
                !cpu_has_barrier(shapes->cfg, loop))
                return true;
            freed += LLVMIsALoadInst(access) && may_conflict(before, access, bit) &&
                     !cpu_is_dense(shapes, access);
            add_access(&before, access, bit);
        }
    }
    return freed >= FEWEST_FREED;
}

uint64_t cpu_plan_apart(struct cpu_build *build, const struct cpu_kernel_state *kernel)
{
    struct cpu_form copy = kernel->forms[CPU_ONE_LANE];
    struct usage usage = {0};
    ir_values all = ir_instructions(build->scratch, copy.item);
    for (unsigned i = 0; i < all.count; i++)
        add_access(&usage, all.items[i], bit_of(build, &copy, all.items[i]));
    if (!usage.written || __builtin_popcountll(usage.all) < 2 || !build->options->optimise ||
        build->options->check_bounds)
        return 0;
    if (build->wishes.apart)
        return build->wishes.apart > 1 ? usage.written : 0;

    copy.item = cpu_copy_to_study(build, copy.item);
    bool is_worth_it = gains(build, &copy);
    cpu_drop_copy(build, copy.item);
    return is_worth_it ? usage.written : 0;
}
