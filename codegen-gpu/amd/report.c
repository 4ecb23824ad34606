/* A code object's kernels for people: their resources, and their disassembly.
 *
 *   // k.cl:4: if (i < n)
 *           v_cmp_gt_u32_e32 vcc, s2, v0          // 1728
 *           s_cbranch_vccz 12                     // 172c -> 1760
 */
#include "codegen-gpu/amd/amd.h"
#include "support/listing.h"

#include <assert.h>
#include <inttypes.h>
#include <llvm-c/Disassembler.h>
#include <string.h>

enum {
    WORD = 4, /* bytes in a register, and the unit of instruction sizes */
    INSTRUCTION_COLUMNS = 58
};

static bool is_branch(const char *instruction)
{
    return strncmp(instruction, "s_branch ", strlen("s_branch ")) == 0 ||
           strncmp(instruction, "s_cbranch_", strlen("s_cbranch_")) == 0;
}

/* Returns the number of bytes listed. */
static size_t list_instruction(LLVMDisasmContextRef disassembler, struct amd_bytes rest,
                               uint64_t address, struct text *out)
{
    char buffer[256];
    size_t size = LLVMDisasmInstruction(disassembler, (uint8_t *)rest.start, rest.size, address,
                                        buffer, sizeof buffer);
    if (!size || size > rest.size) {
        uint32_t word;
        memcpy(&word, rest.start, sizeof word);
        text_format(out, "\t.long 0x%08" PRIx32 " // %" PRIx64 ", not an instruction\n", word,
                    address);
        return WORD;
    }
    const char *instruction = buffer + strspn(buffer, " \t");
    text_format(out, "\t%-*s // %" PRIx64, INSTRUCTION_COLUMNS, instruction, address);
    if (is_branch(instruction)) {
        int16_t words;
        memcpy(&words, rest.start, sizeof words);
        text_format(out, " -> %" PRIx64, address + WORD + (uint64_t)((int64_t)words * WORD));
    }
    text_format(out, "\n");
    return size;
}

static LLVMDisasmContextRef create_disassembler(const char *arch, const struct amd_kernel *kernel)
{
    amd_register_target();
    const char *features = kernel->wavefront_size == 32 ? "+wavefrontsize32" : "+wavefrontsize64";
    LLVMDisasmContextRef disassembler =
        LLVMCreateDisasmCPUFeatures(AMD_TRIPLE, arch, features, NULL, 0, NULL, NULL);
    assert(disassembler);
    return disassembler;
}

static void list_kernel(const char *arch, const struct amd_kernel *kernel, const amd_lines *lines,
                        struct listing *listing)
{
    text_format(listing->out, "// %u VGPRs, %u SGPRs; spilled: %u VGPRs, %u SGPRs\n%s:\n",
                kernel->vector_registers, kernel->scalar_registers, kernel->vector_spills,
                kernel->scalar_spills, kernel->name);
    LLVMDisasmContextRef disassembler = create_disassembler(arch, kernel);
    unsigned next = 0;
    for (size_t offset = 0; kernel->code.size - offset >= WORD;) {
        uint64_t address = kernel->address + offset;
        for (; lines && next < lines->count && lines->items[next].address <= address; next++)
            if (lines->items[next].address == address)
                listing_quote(listing, lines->items[next].file, lines->items[next].line);
        struct amd_bytes rest = {kernel->code.start + offset, kernel->code.size - offset};
        offset += list_instruction(disassembler, rest, address, listing->out);
    }
    LLVMDisasmDispose(disassembler);
}

void amd_report_kernels(const struct amd_code_object *object, const amd_lines *lines,
                        const struct gpu_job *job, struct gpu_result *result)
{
    for (unsigned i = 0; i < object->kernels.count; i++) {
        const struct amd_kernel *kernel = &object->kernels.items[i];
        struct gpu_kernel_report report = {
            .name = kernel->name,
            .measured = true,
            .registers = kernel->vector_registers,
            .scalar_registers = kernel->scalar_registers,
            .simd_width = kernel->wavefront_size,
            .max_group_size = kernel->max_group_size,
            /* Scalar registers spill to lanes of vector ones, not to memory. */
            .spill_size = (uint64_t)kernel->vector_spills * WORD,
            .local_size = kernel->local_size,
            .private_size = kernel->private_size,
            .args = kernel->args.items,
            .arg_count = kernel->args.count,
        };
        struct listing listing = {.arena = job->arena,
                                  .sources = job->diag->sources,
                                  .out = &report.listing,
                                  .comment = "//"};
        if (job->wants_listing)
            list_kernel(object->arch, kernel, lines, &listing);
        LIST_PUSH(job->arena, result->kernels, report);
    }
}
