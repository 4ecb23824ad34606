/* Each program and target has a process of its own, so that a failure or a crash loses no other. */
#include "ioc/pack/pack.h"

#include "container/compiler_call.h"
#include "container/format.h"
#include "ioc/pack/contents.h"
#include "ioc/pack/stage.h"
#include "ioc/thread.h"
#include "support/outputs.h"
#include "support/read_file.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SELF "/proc/self/exe"

enum {
    MOST_MIB = 1 << 14
};

struct job {
    const struct manifest *manifest;
    const struct stage *stage;
    const struct target *target;
    struct arena arena;
    struct packed_code code; /* its container is empty until it is built */
    bool is_reused;
};

struct packer {
    const struct request *request;
    struct arena *arena;
    struct log *log;
    struct manifests manifests;
    struct process_folder folder;
    struct job *jobs; /* for each manifest, one for each target */
    unsigned target_count;

    LIST(struct job *) ready;
    atomic_uint next, done;
    unsigned due;
    bool shows_progress;
};

static struct job *jobs_of(const struct packer *packer, const struct manifest *manifest)
{
    unsigned i = 0;
    while (packer->manifests.list.items[i] != manifest)
        i++;
    return packer->jobs + (size_t)i * packer->target_count;
}

static uint32_t kinds_of(const struct target *target)
{
    static const uint32_t by_kind[] = {[TARGET_CPU] = 1U << CONTAINER_SLICE_CPU,
                                       [TARGET_SPIRV] = 1U << CONTAINER_SLICE_SPIRV,
                                       [TARGET_SPIR] = 1U << CONTAINER_SLICE_SPIR};
    static const uint32_t by_dialect[] = {[TARGET_INTEL_DIALECT] = 1U << CONTAINER_SLICE_INTEL,
                                          [TARGET_NVIDIA_DIALECT] = 1U << CONTAINER_SLICE_PTX,
                                          [TARGET_AMD_DIALECT] = 1U << CONTAINER_SLICE_AMD};
    return target->kind == TARGET_GPU ? by_dialect[target->device->dialect] : by_kind[target->kind];
}

/* All that decides the code, other than the program and the target's options. */
static struct digest stamp_of_compiler(const struct packer *packer)
{
    static const char *const tools[] = {"ptxas", "ocloc"};
    struct text self = {0};
    (void)read_file(SELF, MOST_MIB, packer->arena, &self);
    const char *schedule = getenv("IOC_SCHEDULE"), *forms = getenv("IOC_GPU_FORMS");
    const char *settings =
        arena_format(packer->arena, "%u %d %u %s %s", container_checksum(self.bytes, self.length),
                     packer->request->vectorise, packer->request->lanes, schedule ? schedule : "",
                     forms ? forms : "");
    text_free(&self);
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        settings = arena_format(packer->arena, "%s %d", settings,
                                process_find(packer->arena, tools[i]) != NULL);
    return sha256(settings, strlen(settings));
}

static packed_programs read_earlier_pack(const struct packer *packer)
{
    const char *path = packer->request->paths[PRODUCT_IR];
    packed_programs programs = {0};
    struct text file = {0};
    if (path && !output_is_stream(path) && !read_file(path, MOST_MIB, packer->arena, &file))
        (void)packed_read(&file, packer->arena, &programs);
    text_free(&file);
    return programs;
}

static void plan(struct packer *packer)
{
    packed_programs earlier = read_earlier_pack(packer);
    struct digest compiler = stamp_of_compiler(packer);
    struct job *job = packer->jobs;
    for (unsigned i = 0; i < packer->manifests.list.count; i++) {
        const struct manifest *manifest = packer->manifests.list.items[i];
        const struct packed_program *old = NULL;
        for (unsigned k = 0; k < earlier.count && !old; k++)
            old = digests_are_equal(&earlier.items[k].identity, &manifest->identity)
                      ? &earlier.items[k]
                      : NULL;
        for (unsigned t = 0; t < packer->target_count; t++, job++) {
            const struct target *target = &packer->request->targets.list.items[t];
            const char *options = request_options_for(packer->request, target, packer->arena);
            *job = (struct job){manifest, .target = target,
                                .code = {target->name, "", compiler, .kinds = kinds_of(target)}};
            sha256_chain(&job->code.stamp, options, strlen(options));
            if (target->kind != TARGET_CPU)
                sha256_chain(&job->code.stamp, manifest->steady, strlen(manifest->steady));
            const struct packed_code *found = old ? packed_find(old, target->name) : NULL;
            job->is_reused = found && digests_are_equal(&found->stamp, &job->code.stamp);
            if (job->is_reused)
                job->code = *found;
            packer->due += !job->is_reused;
        }
    }
}

static const char *target_option(const struct target *target, struct arena *arena)
{
    return arena_format(
        arena, target->kind == TARGET_CPU && cpu_isa_is_x86(target->isa) ? "-simd=%s" : "-arch=%s",
        target->name);
}

/* Returns the option that names them, or NULL if one was not built for the target. */
static const char *write_objects(const struct packer *packer, struct job *job, struct diag *diag)
{
    const char *option = "-binary=";
    size_t target = (size_t)(job->target - packer->request->targets.list.items);
    struct process_folder folder = {.path = job->stage->working_folder};
    for (unsigned i = 0; i < job->manifest->inputs.count; i++) {
        const struct manifest *input = job->manifest->inputs.items[i];
        const struct text *object = &jobs_of(packer, input)[target].code.container;
        const char *name = arena_format(&job->arena, "%s.%u.%s", job->target->name, i, input->name);
        if (!object->length)
            diag_error(diag, NOWHERE, "its input '%s' was not built", input->name);
        if (!object->length ||
            !process_folder_write(&folder, name, object->bytes, object->length, diag))
            return NULL;
        option = arena_format(&job->arena, "%s%s%s", option, i ? "," : "", name);
    }
    return option;
}

static const char *input_option(const struct packer *packer, struct job *job, struct diag *diag)
{
    if (job->manifest->step == STEP_LINK)
        return write_objects(packer, job, diag);
    const char *folder = job->stage->embedded_folder;
    return folder ? arena_format(&job->arena, "-input=%s" STAGE_SOURCE_NAME, folder) : "-input=-";
}

static void run_job(const struct packer *packer, struct job *job)
{
    static const char *const commands[] = {
        [STEP_BUILD] = "-cmd=build", [STEP_COMPILE] = "-cmd=compile", [STEP_LINK] = "-cmd=link"};
    const struct manifest *manifest = job->manifest;
    struct arena *arena = &job->arena;
    struct diag diag = {0};
    const char *input = input_option(packer, job, &diag);
    const char *added =
        manifest->step == STEP_LINK ? "" : request_options_for(packer->request, job->target, arena);
    const char *args[] = {
        "ioc",
        PACK_STEP_OPTION,
        arena_format(arena, CALL_KNOWN "%s", manifest->steady),
        "-q",
        "-container",
        "-ir=-",
        commands[manifest->step],
        target_option(job->target, arena),
        input,
        arena_format(arena, "-bo=%s\t%s", job->stage->options, added),
        manifest->constants ? arena_format(arena, "-spec-const=%s", manifest->constants) : NULL,
        NULL};
    struct process process = {SELF, args, job->stage->working_folder,
                              .input = &manifest->input.text};
    struct process_result run = {0};
    if (input && process_run(&process, &run, &diag) && run.status == 0 && run.output.length)
        job->code.container = (struct text){
            arena_strndup(arena, run.output.bytes, run.output.length), run.output.length, 0};
    text_append(&run.errors, "", 0);
    diag_render(&diag, &run.errors);
    stage_rename_files(manifest, job->stage, arena, &run.errors);
    job->code.log = arena_strdup(arena, run.errors.bytes);
    process_result_free(&run);
    diag_free(&diag);
}

static void *take_jobs(void *argument)
{
    struct packer *packer = argument;
    for (unsigned i; (i = atomic_fetch_add(&packer->next, 1)) < packer->ready.count;) {
        run_job(packer, packer->ready.items[i]);
        unsigned done = ++packer->done;
        if (packer->shows_progress)
            (void)fprintf(stderr, "[%u/%u] %s for %s\n", done, packer->due,
                          packer->ready.items[i]->manifest->name,
                          packer->ready.items[i]->target->name);
    }
    return NULL;
}

/* Runs the jobs of the programs at one depth. Returns false after reporting. */
static bool run_depth(struct packer *packer, unsigned depth)
{
    packer->ready.count = packer->next = 0;
    for (unsigned i = 0; i < packer->manifests.list.count; i++) {
        struct job *jobs = packer->jobs + (size_t)i * packer->target_count;
        struct stage *stage = NULL;
        for (struct job *job = jobs; job < jobs + packer->target_count; job++) {
            if (job->is_reused || job->manifest->depth != depth)
                continue;
            if (!stage) {
                stage = ARENA_NEW(packer->arena, struct stage, 1);
                if (!stage_manifest(job->manifest, &packer->folder, i, packer->arena, stage,
                                    &packer->log->diag))
                    return false;
            }
            job->stage = stage;
            LIST_PUSH(packer->arena, packer->ready, job);
        }
    }
    if (packer->ready.count)
        threads_run(packer->ready.count, take_jobs, packer);
    return true;
}

/* The lines of the source are named as the recording's copy, so that an editor can follow them. */
static void quote_log(struct packer *packer, const struct job *job)
{
    char *rest = arena_strdup(packer->arena, job->code.log);
    for (const char *line; (line = strsep(&rest, "\n")) && (rest || *line);) {
        bool is_of_source =
            strncmp(line, "<stdin>:", 8) == 0 || strncmp(line, STAGE_SOURCE_NAME ":", 9) == 0;
        const char *text =
            arena_format(packer->arena, "%s%s\n", is_of_source ? job->manifest->input.path : "",
                         is_of_source ? strchr(line, ':') : line);
        diag_prose(&packer->log->diag, text, strlen(text));
    }
}

/* Targets that failed alike are reported together. */
static void report_failures(struct packer *packer, const struct job *jobs, bool is_kept)
{
    for (const struct job *job = jobs, *end = jobs + packer->target_count; job < end; job++) {
        const char *names = NULL;
        for (const struct job *other = jobs; !job->code.container.length && other < end; other++) {
            if (other->code.container.length || strcmp(other->code.log, job->code.log) != 0)
                continue;
            if (other < job)
                break;
            names = names ? arena_format(packer->arena, "%s, %s", names, other->target->name)
                          : other->target->name;
        }
        if (!names)
            continue;
        (is_kept ? diag_warning : diag_error)(
            &packer->log->diag, NOWHERE, "'%s' does not build for %s%s:", job->manifest->path,
            names, is_kept ? ", and is packed for the other targets" : "");
        quote_log(packer, job);
    }
}

static packed_programs gather(struct packer *packer)
{
    packed_programs programs = {0};
    for (unsigned i = 0; i < packer->manifests.list.count; i++) {
        const struct manifest *manifest = packer->manifests.list.items[i];
        const struct job *jobs = packer->jobs + (size_t)i * packer->target_count;
        struct packed_program program = {manifest->key, manifest->identity, manifest->name,
                                         .options = manifest->options};
        for (unsigned k = 0; k < manifest->headers.count; k++) {
            const struct recorded_file *file = &manifest->headers.items[k];
            LIST_PUSH(packer->arena, program.headers,
                      (struct packed_header){sha256(file->text.bytes, file->text.length),
                                             file->root, file->name});
        }
        for (unsigned t = 0; t < packer->target_count; t++)
            if (jobs[t].code.container.length)
                LIST_PUSH(packer->arena, program.codes, jobs[t].code);
        report_failures(packer, jobs, program.codes.count);
        LIST_PUSH(packer->arena, programs, program);
    }
    return programs;
}

static bool build_all(struct packer *packer, struct result *result)
{
    struct diag *diag = &packer->log->diag;
    plan(packer);
    bool ok = !packer->due || process_folder_create(&packer->folder, packer->arena, diag);
    for (unsigned depth = 0; ok && packer->done < packer->due; depth++)
        ok = run_depth(packer, depth);
    process_folder_remove(&packer->folder);
    packed_programs programs = ok ? gather(packer) : (packed_programs){0};
    if (diag->errors)
        return false;
    struct text file = {0};
    packed_write(programs, packer->arena, &file);
    result_take_binary(result, packer->request, &file);
    log_line(packer->log, "Programs: %u. Targets: %u. Built: %u. Up to date: %u.", programs.count,
             packer->target_count, packer->due,
             programs.count * packer->target_count - packer->due);
    return true;
}

bool pack_run(const struct request *request, struct log *log, struct result *result)
{
    struct packer packer = {request,
                            result->arena,
                            log,
                            {.arena = result->arena, .diag = &log->diag},
                            .target_count = request->targets.list.count,
                            .shows_progress = !request->quiet};
    bool ok = true;
    for (unsigned i = 0; i < request->inputs.count; i++)
        ok &= manifests_read_all(&packer.manifests, request->inputs.items[i]);
    if (!ok)
        return false;
    size_t count = (size_t)packer.manifests.list.count * packer.target_count;
    packer.jobs = ARENA_NEW(result->arena, struct job, count);
    ok = build_all(&packer, result);
    for (size_t i = 0; i < count; i++)
        arena_free(&packer.jobs[i].arena);
    return ok;
}
