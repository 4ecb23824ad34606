#include "runtime-loader/source/packs.h"

#include "container/pack.h"
#include "runtime-loader/source/pack_headers.h"
#include "runtime-loader/system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* They last as long as the process. */
static struct known_pack {
    struct known_pack *_Atomic next;
    struct pack pack;
    const char *_Atomic fault; /* the first that was found */
    char name[];
} *_Atomic first_pack;

static pthread_once_t have_been_opened = PTHREAD_ONCE_INIT;

static struct known_pack *create(const char *name, size_t length)
{
    struct known_pack *known = calloc(1, sizeof *known + length + 1);
    if (known)
        memcpy(known->name, name, length);
    return known;
}

static void append(struct known_pack *known)
{
    struct known_pack *_Atomic *link = &first_pack;
    for (struct known_pack *found = NULL; !atomic_compare_exchange_strong(link, &found, known);
         found = NULL)
        link = &found->next;
}

/* A compiler may cover for the pack, so that no build log is ever read. */
static void report_fault(struct known_pack *known, const char *fault)
{
    if (!atomic_exchange(&known->fault, fault))
        (void)fprintf(stderr, "ioc: cannot use the pack '%s': %s\n", known->name, fault);
}

static void open_file(const char *path, size_t length)
{
    struct known_pack *known = create(path, length);
    if (!known)
        return;
    known->pack.file = file_open(known->name, O_NONBLOCK);
    enum container_status status = CONTAINER_OK;
    if (known->pack.file < 0)
        report_fault(known, strerror(errno));
    else
        status = pack_open(&known->pack);
    if (status != CONTAINER_OK)
        report_fault(known, pack_status_text(status));
    append(known);
}

static void open_files(void)
{
    for (const char *path = secure_getenv("IOC_PACK"); path && *path;) {
        size_t length = strcspn(path, path_separator);
        if (length)
            open_file(path, length);
        path += length + (path[length] != '\0');
    }
}

bool packs_are_given(void)
{
    pthread_once(&have_been_opened, open_files);
    return first_pack;
}

cl_int packs_register(const void *bytes, size_t size)
{
    static const char name[] = "in the application";
    if (!bytes)
        return CL_INVALID_VALUE;
    for (struct known_pack *each = packs_are_given() ? first_pack : NULL; each; each = each->next)
        if (each->pack.memory == bytes)
            return CL_SUCCESS;
    struct known_pack *known = create(name, strlen(name));
    if (!known)
        return CL_OUT_OF_HOST_MEMORY;
    known->pack = (struct pack){.memory = bytes, .size = size};
    enum container_status status = pack_open(&known->pack);
    if (status == CONTAINER_OK) {
        append(known);
        return CL_SUCCESS;
    }
    report_fault(known, pack_status_text(status));
    free(known);
    return status == CONTAINER_NO_MEMORY ? CL_OUT_OF_HOST_MEMORY : CL_INVALID_BINARY;
}

void packs_log(const char *outcome, const char *subject, const char *detail)
{
    const char *setting = secure_getenv("IOC_PACK_LOG");
    if (setting && *setting && strcmp(setting, "0") != 0)
        (void)fprintf(stderr, "ioc: pack %s: %s%s%s\n", outcome, subject, *detail ? " for " : "",
                      detail);
}

struct search {
    struct compilation *job;
    struct pack_taker taker;
    struct digest key;
    struct bytes why; /* of the nearest miss */

    struct known_pack *pack;
    struct pack_record *record;
    const struct pack_target *target;
    unsigned rank;
    bool is_ambiguous;
};

static void explain(struct search *search, const char *name, const char *what, const char *detail)
{
    const char *const pieces[] = {name, what, detail};
    search->why.size = 0;
    for (size_t i = 0; i < sizeof pieces / sizeof pieces[0]; i++)
        bytes_append_text(&search->why, pieces[i]);
}

static unsigned rank_of(struct pack_taker taker, const struct pack_record *record,
                        const struct pack_target *target)
{
    struct container_slice slice = {.target = pack_string(record, target->name)};
    unsigned best = 0;
    for (; slice.kind < 8 * sizeof target->kinds; slice.kind++) {
        unsigned rank = target->kinds >> slice.kind & 1 ? taker.rank(taker.device, &slice) : 0;
        best = rank > best ? rank : best;
    }
    return best;
}

/* Returns whether the search keeps the record. */
static bool consider(struct search *search, struct known_pack *known, struct pack_record *record)
{
    const char *name = pack_string(record, record->name);
    const char *changed = pack_changed_header(record, search->job->options);
    if (changed) {
        explain(search, name, " was recorded with another ", changed);
        return false;
    }
    if (search->record && !digests_are_equal(&record->identity, &search->record->identity)) {
        /* The first pack that has the program speaks for it. */
        search->is_ambiguous |= known == search->pack;
        return false;
    }
    bool is_kept = false;
    explain(search, name, " has no code for this device, only for", "");
    for (uint32_t i = 0; i < record->target_count; i++) {
        const struct pack_target *target = &pack_targets(record)[i];
        unsigned rank = rank_of(search->taker, record, target);
        bytes_append_text(&search->why, " ");
        bytes_append_text(&search->why, pack_string(record, target->name));
        if (rank > search->rank) {
            search->rank = rank;
            search->target = target;
            is_kept = true;
        }
    }
    if (is_kept) {
        free(search->record);
        search->record = record;
        search->pack = known;
    }
    return is_kept;
}

static void search_pack(struct search *search, struct known_pack *known)
{
    const struct pack *pack = &known->pack;
    for (uint32_t i = pack_find(pack, &search->key, sizeof search->key);
         i < pack->row_count && digests_are_equal(&pack->rows[i].key, &search->key); i++) {
        struct pack_record *record;
        enum container_status status = pack_read_record(pack, &pack->rows[i], &record);
        if (status != CONTAINER_OK)
            report_fault(known, pack_status_text(status));
        else if (!consider(search, known, record))
            free(record);
    }
}

static void look_for_other_options(struct search *search, const struct pack *pack)
{
    uint32_t i = pack_find(pack, &search->key, PACK_KEY_INPUT_SIZE);
    struct pack_record *record = NULL;
    if (search->job->input && i < pack->row_count &&
        memcmp(&pack->rows[i].key, &search->key, PACK_KEY_INPUT_SIZE) == 0 &&
        pack_read_record(pack, &pack->rows[i], &record) == CONTAINER_OK)
        explain(search, pack_string(record, record->name),
                " has this source, but other options, constants or embedded headers. Its options: ",
                pack_string(record, record->options));
    free(record);
}

static bool find_key(const struct compilation *job, struct digest *key)
{
    struct pack_step step = {job->step,
                             job->input ? job->input->data : NULL,
                             job->input ? job->input->size : 0,
                             job->options,
                             job->constants,
                             {{0}}};
    for (const struct compilation_file *file = job->files; file < job->files + job->file_count;
         file++) {
        if (job->step == STEP_LINK) {
            sha256_chain(&step.files, &file->identity, sizeof file->identity);
        } else {
            sha256_chain(&step.files, file->name, strlen(file->name));
            sha256_chain(&step.files, file->contents->data, file->contents->size);
        }
    }
    return pack_key(&step, key);
}

static bool take_code(struct search *search)
{
    const struct pack_record *record = search->record;
    const struct pack_target *target = search->target;
    if (search->is_ambiguous) {
        explain(search, pack_string(record, record->name),
                " was recorded with several sets of headers, and none is here to choose by", "");
        return false;
    }
    char *code;
    enum container_status status = pack_read_code(&search->pack->pack, target, &code);
    if (status != CONTAINER_OK) {
        report_fault(search->pack, pack_status_text(status));
        explain(search, pack_string(record, record->name), " cannot be read", "");
        return false;
    }
    search->job->binary = (struct bytes){code, target->size, target->size + 1, false};
    search->job->identity = record->identity;
    bytes_append_text(&search->job->log, pack_string(record, target->log));
    packs_log("hit", pack_string(record, record->name), pack_string(record, target->name));
    return true;
}

static void explain_miss(struct search *search, struct bytes *why)
{
    for (struct known_pack *each = first_pack; each && !search->why.size; each = each->next)
        look_for_other_options(search, &each->pack);
    if (!search->why.size)
        explain(search, search->job->input ? "no pack has this source" : "no pack has this link",
                ", with the options: ", search->job->options);
    packs_log("miss", search->why.failed ? "" : search->why.data, "");
    bytes_append(why, search->why.data, search->why.size);
    for (struct known_pack *each = first_pack; each; each = each->next) {
        const char *const pieces[] = {"; cannot use the pack '", each->name, "': ", each->fault};
        for (size_t i = 0; pieces[3] && i < sizeof pieces / sizeof pieces[0]; i++)
            bytes_append_text(why, pieces[i]);
    }
}

bool packs_serve(struct compilation *job, struct pack_taker taker, struct bytes *why)
{
    struct search search = {.job = job, .taker = taker};
    if (!packs_are_given() || !find_key(job, &search.key))
        return false;
    for (struct known_pack *each = first_pack; each; each = each->next)
        search_pack(&search, each);
    bool is_hit = search.record && take_code(&search);
    if (!is_hit)
        explain_miss(&search, why);
    free(search.record);
    bytes_free(&search.why);
    return is_hit;
}
