#include "frontend/frontend.h"

#include "frontend/base_header.h"
#include "frontend/clang_bridge.h"
#include "frontend/constraints.h"
#include "frontend/empty_asm.h"
#include "frontend/handles.h"
#include "frontend/missing_features.h"
#include "frontend/symbols.h"
#include "frontend/wide_numbers.h"
#include "ir/debug_files.h"
#include "ir/llvm_helpers.h"
#include "targets/extensions.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

/* The name that outputs give the source, unless -g asks for its own. */
#define ANONYMOUS "program"
#define INTEL_PREFIX "intel_sub_group_"
#define HEADER_NAME "/<built-in>/opencl-c-base.h"

static const char *const fixed_args[] = {
    "-xcl",
    /* IR that is fit for the optimiser, which each back end runs in its own way. */
    "-O2",
    "-disable-llvm-passes",
    "-disable-llvm-verifier",
    "-fdeclare-opencl-builtins",
    "-cl-kernel-arg-info",
    /* A program has no moment at which to destroy its program-scope objects. */
    "-fc++-static-destructors=none",
    /* The full range of `_Complex` needs a support library. */
    "-complex-range=improved",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-disable-pragma-debug-crash",
    "-dwarf-version=4",
    /* Any real folder would be cut from the front of the file names in locations. */
    "-fdebug-compilation-dir=.",
    "-U__IMAGE_SUPPORT__",
    /* As Clang does with the others, so that any version can be compared with it. */
    "-DCL_VERSION_3_1=310",
};

/* For a real device, the triple only names the form of the IR. */
static const char *const native_args[] = {"-U__SPIR", "-U__SPIR__", "-U__SPIR64", "-U__SPIR64__"};

/* The compilers that existing kernels were written for only warned about these. */
static const char *const lenient_args[] = {
    "-Wno-error=incompatible-pointer-types",
    "-Wno-error=int-conversion",
    "-Wno-error=implicit-int",
};

/* Many devices lack these, and Clang knows most only by their macros. */
static const char *const rare_extensions[] = {SUB_GROUP_EXTENSIONS,
                                              INTEL_SUB_GROUP_EXTENSIONS,
                                              "cl_intel_subgroup_local_block_io",
                                              DOT_EXTENSION,
                                              DOT_FEATURES,
                                              FLOAT_ATOMIC_FEATURES,
                                              "cl_ext_float_atomics",
                                              "cl_khr_extended_bit_ops",
                                              NULL};

/* Clang 22 lacks OpenCL C 3.1, which is 3.0 with these. */
static const char *const core_in_3_1[] = {OPENCL_C_3_1_EXTENSIONS, DOT_FEATURES, NULL};
static const char *const args_of_3_1[] = {"-cl-std=CL3.0", "-U__OPENCL_C_VERSION__",
                                          "-D__OPENCL_C_VERSION__=310"};

struct compilation {
    struct arena *arena;
    struct frontend_files *files;
    struct diag *diag;
    const char *working_folder; /* NULL if it has no name */
    option_words args;
};

static void add_arg(struct compilation *c, const char *arg)
{
    LIST_PUSH(c->arena, c->args, arg);
}

static void add_args(struct compilation *c, const char *const *args, size_t count)
{
    for (size_t i = 0; i < count; i++)
        add_arg(c, args[i]);
}

/* Editors need the full path of an included file to show its diagnostics. */
static const char *full_path(const struct compilation *c, const char *path)
{
    if (path[0] == '/' || !c->working_folder)
        return path;
    while (path[0] == '.' && (path[1] == '/' || !path[1]))
        path += 1 + strspn(path + 1, "/");
    return *path ? arena_format(c->arena, "%s/%s", c->working_folder, path) : c->working_folder;
}

static bool is_one_of(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

static bool is_3_1(const struct build_options *options)
{
    return options->standard->opencl_version == 310;
}

static bool has_language(const struct target_device *device, const struct build_options *options,
                         struct diag *diag)
{
    for (const char *const *name = core_in_3_1; is_3_1(options) && *name; name++) {
        if (!is_one_of(*name, device->extensions)) {
            diag_error(
                diag, NOWHERE,
                "this target does not support OpenCL C 3.1, since it lacks %s: use -cl-std=CL3.0",
                *name);
            return false;
        }
    }
    return true;
}

/* Clang defines the macro only of an extension that it knows, from the version of the language that
 * it came with. Hosts go by the device's list, whatever the language. */
static void add_extension(struct compilation *c, const struct target_device *device,
                          const struct build_options *options, const char *name)
{
    add_arg(c, arena_format(c->arena, "-cl-ext=+%s", name));
    bool is_core = is_3_1(options) && is_one_of(name, core_in_3_1);
    /* In a portable form, the macro would make source choose what many devices lack. */
    if (device->is_portable && strcmp(name, "cl_khr_subgroups") == 0)
        add_arg(c, "-D__opencl_subgroup_builtins");
    else if (device->is_portable && !is_core && is_one_of(name, rare_extensions))
        add_arg(c, arena_format(c->arena, "-U%s", name));
    else if (strncmp(name, "cl_", strlen("cl_")) == 0 || is_one_of(name, rare_extensions))
        add_arg(c, arena_format(c->arena, "-D%s", name));
}

static void add_device_args(struct compilation *c, const struct target_device *device,
                            const struct build_options *options)
{
    /* No device is older than the language that it is asked to take. */
    unsigned version = MAX(device->opencl_version, options->standard->opencl_version);
    if (options->is_for_runtime && !device->is_portable)
        version = MAX(version, 300);
    add_arg(c, "-triple");
    add_arg(c, device->triple);
    add_arg(c, arena_format(c->arena, "-D__OPENCL_VERSION__=%u", version));
    if (!device->is_portable)
        add_args(c, native_args, COUNT_OF(native_args));
    if (device->has_images)
        add_arg(c, "-D__IMAGE_SUPPORT__=1");
    add_arg(c, "-cl-ext=-all");
    /* Plain pointers are generic in these languages on any device, so built-ins must take them. */
    if (options->standard->opencl_version == 200)
        add_arg(c, "-cl-ext=+__opencl_c_generic_address_space");
    for (const char *const *name = device->extensions; *name; name++)
        add_extension(c, device, options, *name);
    /* The runtime's pipes are the CPU's. */
    if (options->is_for_runtime && device->dialect == TARGET_INTEL_DIALECT) {
        add_arg(c, "-cl-ext=-__opencl_c_pipes");
        add_arg(c, "-U__opencl_c_pipes");
    }
    for (const char *const *macro = device->macros; macro && *macro; macro++)
        add_arg(c, arena_format(c->arena, "-D%s", *macro));
}

static void add_include_args(struct compilation *c, const struct frontend_input *input,
                             const struct build_options *options)
{
    /* As in C, "name" is looked for beside the source first, and <name> there last. */
    add_arg(c, "-iquote");
    add_arg(c, full_path(c, input->folder));
    for (unsigned i = 0; i < options->include_folders.count; i++) {
        add_arg(c, "-I");
        add_arg(c, full_path(c, options->include_folders.items[i]));
    }
    add_arg(c, "-I");
    add_arg(c, full_path(c, input->folder));
}

static void add_option_args(struct compilation *c, const struct build_options *options)
{
    if (is_3_1(options))
        add_args(c, args_of_3_1, COUNT_OF(args_of_3_1));
    else
        add_arg(c, arena_format(c->arena, "-cl-std=%s", options->standard->name));
    add_arg(c, options->debug_info ? "-debug-info-kind=standalone"
                                   : "-debug-info-kind=line-tables-only");
    /* A debugger would stop at the code that ends each variable's life. */
    if (options->debug_info && !options->optimise)
        add_arg(c, "-disable-lifetime-markers");
    if (options->warnings_are_errors)
        add_arg(c, "-Werror");
    else
        add_args(c, lenient_args, COUNT_OF(lenient_args));
    if (c->diag->colour)
        add_arg(c, "-fcolor-diagnostics");
    add_args(c, options->clang_args.items, options->clang_args.count);
}

static void on_include(void *user, const char *path)
{
    struct compilation *c = user;
    for (unsigned i = 0; i < c->files->includes.count; i++)
        if (strcmp(c->files->includes.items[i], path) == 0)
            return;
    LIST_PUSH(c->arena, c->files->includes, arena_strdup(c->arena, path));
}

static void on_line(void *user, const char *file, unsigned line, const char *text, size_t length)
{
    struct compilation *c = user;
    sources_add_line(&c->files->sources, c->arena, file, line, text, length);
}

/* In C99, `inline` alone promises a definition in another file. Kernels never have one. */
static void keep_inline_definitions(LLVMModuleRef module)
{
    IR_EACH_FUNCTION (function, module)
        if (LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage)
            LLVMSetLinkage(function, LLVMInternalLinkage);
}

/* Clang runs C++ constructors in a kernel that is named after the source file. */
static void hide_constructor_kernel(LLVMModuleRef module)
{
    static const char name[] = ANONYMOUS ".constructors";
    IR_EACH_FUNCTION (function, module) {
        if (ir_name_starts_with(function, "_GLOBAL__")) {
            LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
            LLVMSetValueName2(function, name, strlen(name));
        }
    }
}

static const char *find_working_folder(struct arena *arena)
{
    char *name = getcwd(NULL, 0);
    const char *copy = name ? arena_strdup(arena, name) : NULL;
    free(name);
    return copy;
}

/* The library is compiled only for the few programs that need it, and with none of their options.
 */
static bool lower_wide_numbers(struct compilation *c, LLVMModuleRef module,
                               const struct target_device *device)
{
    const char *const args[] = {"-xcl",    "-cl-std=CL1.2", "-O2", "-disable-llvm-passes",
                                "-triple", device->triple,  "-w"};
    struct clang_job job = {
        .args = args,
        .arg_count = COUNT_OF(args),
        .name = "wide_numbers.cl",
        .source = frontend_wide_source,
        .source_size = strlen(frontend_wide_source),
        .header_name = HEADER_NAME,
        .header = "",
        .device = device,
        .diag = c->diag,
    };
    LLVMModuleRef library = clang_bridge_compile(&job, LLVMGetModuleContext(module));
    return library && frontend_lower_wide_numbers(module, library, c->diag);
}

static bool misses_intel_sub_groups(const struct diag *diag)
{
    for (unsigned i = 0; i < diag->records.count; i++) {
        const struct diag_record *record = &diag->records.items[i];
        if (record->severity == DIAG_ERROR && record->subject &&
            strncmp(record->subject, INTEL_PREFIX, strlen(INTEL_PREFIX)) == 0)
            return true;
    }
    return false;
}

/* The CPU has the functions of Intel's dialect. Declaring them would slow every build, so they are
 * left out until the source is seen to want one. */
static LLVMModuleRef run_clang(struct compilation *c, struct clang_job job, LLVMContextRef context)
{
    enum target_dialect dialect = job.device->dialect;
    bool has_more = !dialect && is_one_of("cl_intel_subgroups", job.device->extensions);
    if (has_more && !job.editor &&
        !memmem(job.source, job.source_size, INTEL_PREFIX, strlen(INTEL_PREFIX))) {
        struct diag first = diag_branch(c->diag);
        struct clang_job plain = job;
        plain.header = frontend_base_header;
        plain.diag = &first;
        LLVMModuleRef module = clang_bridge_compile(&plain, context);
        bool is_final = module || !misses_intel_sub_groups(&first);
        if (is_final)
            diag_merge(c->diag, &first, false);
        diag_free(&first);
        if (is_final)
            return module;
    }
    job.header = arena_format(c->arena, "%s%s", frontend_base_header,
                              frontend_dialect_header(has_more ? TARGET_INTEL_DIALECT : dialect));
    return clang_bridge_compile(&job, context);
}

LLVMModuleRef frontend_compile(const struct frontend_input *input,
                               const struct build_options *options,
                               const struct target_device *device, LLVMContextRef context,
                               struct arena *arena, struct frontend_files *files, struct diag *diag)
{
    if (!has_language(device, options, diag))
        return NULL;
    struct compilation c = {arena, files, diag, find_working_folder(arena), {0}};
    const char *name = options->source_name && !input->editor ? options->source_name : input->name;
    add_args(&c, fixed_args, COUNT_OF(fixed_args));
    add_device_args(&c, device, options);
    add_include_args(&c, input, options);
    add_option_args(&c, options);
    add_arg(&c, "-main-file-name");
    add_arg(&c, options->debug_info ? name : ANONYMOUS);

    struct clang_job job = {
        .args = c.args.items,
        .arg_count = c.args.count,
        .name = name,
        .source = input->text,
        .source_size = input->size,
        .header_name = HEADER_NAME,
        .device = device,
        .quiet_extensions = device->is_portable ? rare_extensions : NULL,
        .editor = input->editor,
        .diag = diag,
        .user = &c,
        .on_include = on_include,
        .on_line = on_line,
    };
    unsigned first = diag->records.count;
    LLVMModuleRef module = run_clang(&c, job, context);
    if (!module) {
        frontend_name_missing_features(diag, first, &files->sources, device->extensions,
                                       options->standard->opencl_version >= 200 &&
                                           !strstr(options->standard->name, "++"));
        return NULL;
    }

    keep_inline_definitions(module);
    frontend_fold_null_handles(module);
    frontend_make_symbols_plain(module);
    frontend_lower_empty_asm(module, device);
    if (target_has_assembly(device))
        frontend_restore_constraints(module);
    if (frontend_has_wide_numbers(module) && !lower_wide_numbers(&c, module, device)) {
        LLVMDisposeModule(module);
        return NULL;
    }
    hide_constructor_kernel(module);
    if (!options->debug_info)
        LLVMSetSourceFileName(module, ANONYMOUS, strlen(ANONYMOUS));
    else if (c.working_folder)
        ir_set_debug_folder(module, c.working_folder);
    return module;
}
