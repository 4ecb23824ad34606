#include "ioc/portable.h"

#include "portable/spir/spir.h"
#include "portable/spirv/spirv.h"

static bool write_spirv(LLVMModuleRef module, const struct ir_spirv_options *options,
                        struct text *binary, struct text *text, struct diag *diag)
{
    struct text words = {0};
    bool ok = ir_spirv_write(module, options, &words, diag) &&
              (!text || ir_spirv_disassemble(words.bytes, words.length, text, diag));
    if (ok && binary)
        text_append(binary, words.bytes, words.length);
    text_free(&words);
    return ok;
}

bool portable_write(enum target_kind form, LLVMModuleRef module, const struct request *request,
                    const struct build_options *options, struct text *binary, struct text *text,
                    struct diag *diag)
{
    if (form == TARGET_SPIR) {
        struct spir_options spir = {.optimise = options->optimise,
                                    .arg_names = options->kernel_arg_info,
                                    .build_options = request->build_options};
        return spir_write(module, &spir, binary, text, diag);
    }
    struct ir_spirv_options spirv = {.optimise = options->optimise,
                                     .lines = options->debug_info,
                                     .allow_undefined = request->command == COMMAND_COMPILE ||
                                                        options->create_library,
                                     .minor_version = request->spirv_minor_version};
    return write_spirv(module, &spirv, binary, text, diag);
}
