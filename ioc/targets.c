#include "ioc/targets.h"

#include "codegen-gpu/host.h"
#include "codegen-gpu/vendors.h"

#include <string.h>
#include <strings.h>

enum device_class {
    CPU = 1,
    GPU = 2
};

static const struct {
    const char *name;
    enum device_class class;
    const char *missing; /* what it would need */
} devices[] = {
    {"cpu", CPU, NULL}, {"cpu_2_0", CPU, NULL},  {"cpu_2_1", CPU, NULL},
    {"gpu", GPU, NULL}, {"co", CPU, "Xeon Phi"}, {"fpga_fast_emu", CPU, "FPGA"},
};

/* Our names, then those of Intel's tools. */
static const struct {
    const char *name;
    enum cpu_isa isa;
} isa_names[] = {
    {"sse42", CPU_ISA_SSE42},   {"avx", CPU_ISA_AVX},        {"avx2", CPU_ISA_AVX2},
    {"avx512", CPU_ISA_AVX512}, {"sse4.2", CPU_ISA_SSE42},   {"sse41", CPU_ISA_SSE42},
    {"corei7", CPU_ISA_SSE42},  {"corei7-avx", CPU_ISA_AVX}, {"core-avx2", CPU_ISA_AVX2},
    {"skx", CPU_ISA_AVX512},    {"neon", CPU_ISA_AARCH64},
};

static const struct cpu_arch {
    const char *name, *description;
    enum cpu_isa isa;
} cpu_archs[] = {
    {"aarch64", "64-bit Arm with NEON, for Linux or -targetos=android", CPU_ISA_AARCH64},
    {"aarch64-android", "the same, always for Android", CPU_ISA_AARCH64_ANDROID},
};

static const struct {
    const char *name, *description;
    enum target_kind kind;
} portable_archs[] = {
    {"spirv64", "SPIR-V, for a driver to compile", TARGET_SPIRV},
    {"spir64", "SPIR 1.2, for a driver to compile", TARGET_SPIR},
};

struct chooser {
    struct targets targets;
    struct arena *arena;
    struct diag *diag;
};

static void add_target(struct chooser *chooser, struct target target)
{
    for (unsigned i = 0; i < chooser->targets.list.count; i++)
        if (strcmp(chooser->targets.list.items[i].name, target.name) == 0)
            return;
    LIST_PUSH(chooser->arena, chooser->targets.list, target);
}

static unsigned read_devices(char *list, struct diag *diag)
{
    unsigned classes = 0;
    while (list) {
        const char *name = strsep(&list, ",");
        size_t i = 0;
        while (i < COUNT_OF(devices) && strcasecmp(name, devices[i].name) != 0)
            i++;
        if (i == COUNT_OF(devices))
            diag_error(diag, NOWHERE, "unknown device '%s': -device takes cpu, gpu or both", name);
        else if (devices[i].missing)
            diag_error(diag, NOWHERE, "-device=%s is not supported: there is no %s target",
                       devices[i].name, devices[i].missing);
        else
            classes |= devices[i].class;
    }
    return classes;
}

/* A slice for Windows may be asked for by its own name. Returns its bit, or 0. */
static unsigned windows_isa_called(const char *name)
{
    for (enum cpu_isa isa = CPU_ISA_SSE42_WINDOWS; isa < CPU_ISA_COUNT; isa++)
        if (strcasecmp(name, cpu_isa_name(isa)) == 0)
            return 1U << isa;
    return 0;
}

/* Returns a bit for each set that `name` stands for. */
static unsigned isas_called(const char *name)
{
    if (strcasecmp(name, "all") == 0)
        return (2U << CPU_ISA_AVX512) - 1;
    if (strcasecmp(name, "default") == 0) {
        /* A machine that can run none of them can still build for the first. */
        enum cpu_isa best = CPU_ISA_SSE42;
        (void)cpu_isa_of_host(&best);
        return 1U << best;
    }
    for (size_t i = 0; i < COUNT_OF(isa_names); i++)
        if (strcasecmp(name, isa_names[i].name) == 0)
            return 1U << isa_names[i].isa;
    return windows_isa_called(name);
}

static unsigned read_isas(struct chooser *chooser, const char *option)
{
    const char *origin = option ? "-simd" : "CL_CONFIG_CPU_TARGET_ARCH";
    const char *names = option ? option : command_line_setting(origin);
    if (!names)
        names = "default";
    chooser->targets.isa_is_default = strcasecmp(names, "default") == 0;
    unsigned isas = 0;
    for (char *list = arena_strdup(chooser->arena, names); list;) {
        const char *name = strsep(&list, ",");
        if (!isas_called(name))
            diag_error(chooser->diag, NOWHERE,
                       "unknown instruction set '%s': %s takes sse42, avx, avx2, avx512 or all",
                       name, origin);
        isas |= isas_called(name);
    }
    return isas;
}

/* `systems` is the value of -targetos, or NULL. */
static bool names_system(const char *systems, const char *name)
{
    for (const char *at = systems; at && *at; at += *at == ',') {
        size_t length = strcspn(at, ",");
        if (length == strlen(name) && strncasecmp(at, name, length) == 0)
            return true;
        at += length;
    }
    return false;
}

/* Returns a bit for each form of the set that is for one of the systems. */
static unsigned isas_for_systems(enum cpu_isa isa, const char *systems)
{
    unsigned isas = 0;
    if (isa == CPU_ISA_AARCH64_ANDROID)
        return names_system(systems, "android") ? 1U << isa : 0;
    if (!cpu_isa_is_for_windows(isa) && names_system(systems, "linux"))
        isas |= 1U << isa;
    if (cpu_isa_is_x86(isa) && names_system(systems, "windows"))
        isas |= 1U << cpu_isa_for_windows(isa);
    if (isa == CPU_ISA_AARCH64 && names_system(systems, "android"))
        isas |= 1U << CPU_ISA_AARCH64_ANDROID;
    return isas;
}

static void add_isas(struct chooser *chooser, unsigned named, const char *systems)
{
    unsigned isas = 0;
    for (enum cpu_isa isa = CPU_ISA_SSE42; isa < CPU_ISA_COUNT; isa++) {
        unsigned forms = isas_for_systems(isa, systems);
        if (named & 1U << isa)
            isas |= forms ? forms : 1U << isa;
    }
    for (enum cpu_isa isa = CPU_ISA_SSE42; isa < CPU_ISA_COUNT; isa++)
        if (isas & 1U << isa)
            add_target(chooser, (struct target){.kind = TARGET_CPU,
                                                .name = cpu_isa_name(isa),
                                                .device = &target_cpu,
                                                .isa = isa});
}

static void add_arch(struct chooser *chooser, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(portable_archs); i++) {
        if (strcasecmp(name, portable_archs[i].name) == 0) {
            add_target(chooser, (struct target){.kind = portable_archs[i].kind,
                                                .name = portable_archs[i].name,
                                                .device = &target_portable64});
            return;
        }
    }
    const struct gpu_vendor *vendor = NULL;
    const struct gpu_arch *arch = gpu_find_arch(name, &vendor);
    if (arch)
        add_target(chooser, (struct target){.kind = TARGET_GPU,
                                            .name = arch->name,
                                            .device = arch->device,
                                            .vendor = vendor,
                                            .arch = arch});
    else
        diag_error(chooser->diag, NOWHERE,
                   "architecture '%s' is not supported: -arch=list shows those that are", name);
}

static void add_default_archs(struct chooser *chooser)
{
    gpu_archs found = gpu_archs_of_host(chooser->arena);
    for (unsigned i = 0; i < found.count; i++)
        add_arch(chooser, found.items[i]->name);
    if (!found.count)
        add_arch(chooser, gpu_fallback_arch(chooser->arena)->name);
    chooser->targets.why_arch =
        found.count ? "found on this machine" : "no supported GPU was found on this machine";
}

/* The names in -arch. */
struct archs {
    unsigned isas; /* a bit for each */
    LIST(const char *) others;
};

static struct archs read_archs(const char *option, struct arena *arena)
{
    struct archs archs = {0};
    for (char *list = option ? arena_strdup(arena, option) : NULL; list;) {
        const char *name = strsep(&list, ",");
        size_t i = 0;
        while (i < COUNT_OF(cpu_archs) && strcasecmp(name, cpu_archs[i].name) != 0)
            i++;
        if (i < COUNT_OF(cpu_archs))
            archs.isas |= 1U << cpu_archs[i].isa;
        else if (windows_isa_called(name))
            archs.isas |= windows_isa_called(name);
        else
            LIST_PUSH(arena, archs.others, name);
    }
    return archs;
}

static void add_archs(struct chooser *chooser, const struct archs *archs)
{
    for (unsigned i = 0; i < archs->others.count; i++) {
        if (strcasecmp(archs->others.items[i], "default") == 0)
            add_default_archs(chooser);
        else
            add_arch(chooser, archs->others.items[i]);
    }
    if (archs->others.count > 1)
        chooser->targets.why_arch = NULL;
}

struct targets targets_from_command_line(const struct command_line *line, struct arena *arena,
                                         struct diag *diag)
{
    const char *device = line->values[OPTION_DEVICE], *simd = line->values[OPTION_SIMD],
               *arch = line->values[OPTION_ARCH];
    struct archs archs = read_archs(arch, arena);
    unsigned classes = (archs.others.count ? GPU : 0) | (simd || archs.isas || !arch ? CPU : 0);
    if (device)
        classes = read_devices(arena_strdup(arena, device), diag);

    struct chooser chooser = {.arena = arena, .diag = diag};
    if ((classes & CPU) && (simd || !archs.isas))
        archs.isas |= read_isas(&chooser, simd);
    chooser.targets.isa_is_default &= __builtin_popcount(archs.isas) == 1;
    add_isas(&chooser, archs.isas, line->values[OPTION_TARGETOS]);
    if ((classes & GPU) && !archs.others.count)
        add_default_archs(&chooser);
    add_archs(&chooser, &archs);
    if (classes == CPU && targets_count(&chooser.targets, TARGET_GPU))
        diag_error(diag, NOWHERE, "-arch=%s needs -device=gpu or -device=cpu,gpu", arch);
    if (classes == GPU && archs.isas)
        diag_error(diag, NOWHERE, "-arch=%s needs -device=cpu or -device=cpu,gpu", arch);
    return chooser.targets;
}

bool targets_heed_system(const struct targets *targets, const char *system)
{
    for (unsigned i = 0; i < targets->list.count; i++)
        if (targets->list.items[i].kind == TARGET_CPU &&
            isas_for_systems(targets->list.items[i].isa, system))
            return true;
    return false;
}

unsigned targets_count(const struct targets *targets, enum target_kind kind)
{
    unsigned count = 0;
    for (unsigned i = 0; i < targets->list.count; i++)
        count += targets->list.items[i].kind == kind;
    return count;
}

void targets_describe_all(struct text *text)
{
    for (const struct gpu_vendor *const *vendor = gpu_vendors; *vendor; vendor++) {
        text_format(text, "%s:\n", (*vendor)->name);
        for (unsigned i = 0; i < (*vendor)->arch_count; i++)
            text_format(text, "  %-10s %s\n", (*vendor)->archs[i].name,
                        (*vendor)->archs[i].description);
    }
    text_format(text, "Any GPU:\n");
    for (size_t i = 0; i < COUNT_OF(portable_archs); i++)
        text_format(text, "  %-10s %s\n", portable_archs[i].name, portable_archs[i].description);
    text_format(text, "CPU:\n");
    for (size_t i = 0; i < COUNT_OF(cpu_archs); i++)
        text_format(text, "  %-10s %s\n", cpu_archs[i].name, cpu_archs[i].description);
}

bool targets_know(const char *name)
{
    enum cpu_isa isa;
    bool knows = strcasecmp(name, "cpu") == 0 || strcasecmp(name, "gpu") == 0 ||
                 gpu_find_arch(name, NULL) || cpu_isa_from_name(name, &isa);
    for (const struct gpu_vendor *const *vendor = gpu_vendors; *vendor; vendor++)
        knows |= strcasecmp(name, (*vendor)->name) == 0;
    for (size_t i = 0; i < COUNT_OF(portable_archs); i++)
        knows |= strcasecmp(name, portable_archs[i].name) == 0;
    return knows;
}

bool target_is(const struct target *target, const char *name)
{
    return strcasecmp(name, target->kind == TARGET_CPU ? "cpu" : "gpu") == 0 ||
           strcasecmp(name, target->name) == 0 ||
           (target->kind == TARGET_CPU &&
            strcasecmp(name, cpu_isa_name(cpu_isa_for_linux(target->isa))) == 0) ||
           (target->vendor && strcasecmp(name, target->vendor->name) == 0);
}
