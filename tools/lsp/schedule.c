#include "tools/lsp/schedule.h"

#include "frontend/limits.h"
#include "tools/lsp/position.h"
#include "tools/lsp/unicode.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

enum {
    ANSWER_SECONDS = 15
};

static const struct {
    json_t *(*work)(const void *job);
    double pause; /* how long the text must have stood still */
    unsigned seconds;
} stages[] = {
    [STAGE_CHECK] = {job_check, 0.1, 2 * LIMIT_FRONT_END_SECONDS},
    [STAGE_BUILD] = {job_build, 1, 600},
};

static bool start(const struct schedule *schedule, struct worker *worker,
                  const struct question *question, unsigned seconds)
{
    struct job job = schedule->job;
    job.documents = schedule->documents;
    job.document = question->document;
    job.params = question->params;
    return worker_start(worker, question->work, &job, seconds);
}

static void enter(struct document *document, enum stage stage)
{
    worker_stop(&document->worker);
    document->stage = stage;
    if (stage != STAGE_DONE)
        document->due = worker_now() + stages[stage].pause;
}

/* Takes over `diagnostics`. */
static void publish(struct schedule *schedule, struct document *document, json_t *diagnostics)
{
    if (document->stage == STAGE_CHECK || !json_equal(diagnostics, document->diagnostics))
        transport_call(schedule->transport, NULL, "textDocument/publishDiagnostics",
                       json_pack("{sssIsO}", "uri", document->uri, "version", document->version,
                                 "diagnostics", diagnostics));
    json_decref(document->diagnostics);
    document->diagnostics = diagnostics;
}

static void publish_failure(struct schedule *schedule, struct document *document, const char *why)
{
    publish(schedule, document,
            json_pack("[{sosissso}]", "range", position_range(0, "", 0, 0), "severity", 1, "source",
                      "ioc", "message", unicode_format("%s", why)));
    enter(document, STAGE_DONE);
}

/* A header is compiled as part of a program, so it must follow what that includes. */
static void set_includes(struct schedule *schedule, struct document *program, json_t *includes)
{
    for (struct document *other = schedule->documents; other; other = other->next)
        if (!document_is_header(program) && document_is_header(other) &&
            document_includes(program, other) !=
                (json_object_get(includes, other->canonical) != NULL))
            enter(other, STAGE_CHECK);
    json_decref(program->includes);
    program->includes = json_incref(includes);
}

static bool wants_build(const struct schedule *schedule, const struct document *document)
{
    const char *command = settings_get(schedule->job.settings, SETTING_COMMAND);
    return document->stage == STAGE_CHECK && !(command && strcasecmp(command, "compile") == 0) &&
           !document_is_header(documents_program_of(schedule->documents, document));
}

static void finish_stage(struct schedule *schedule, struct document *document)
{
    struct text failure = {0};
    json_t *result = worker_finish(&document->worker, &failure);
    if (result) {
        publish(schedule, document, json_incref(json_object_get(result, "diagnostics")));
        bool goes_on =
            json_is_true(json_object_get(result, "ok")) && wants_build(schedule, document);
        enter(document, goes_on ? STAGE_BUILD : STAGE_DONE);
        set_includes(schedule, document, json_object_get(result, "includes"));
    } else {
        publish_failure(schedule, document, failure.bytes);
    }
    json_decref(result);
    text_free(&failure);
}

/* Builds are slow, so they leave room for checks. */
static bool has_room(const struct schedule *schedule, const struct document *document)
{
    unsigned running = 0;
    for (const struct document *other = schedule->documents; other; other = other->next)
        running += other->worker.pid != 0;
    return running < (document->stage == STAGE_CHECK ? MOST_CHECKS : 1);
}

static bool is_waiting(const struct schedule *schedule, const struct document *document)
{
    return document->stage != STAGE_DONE && !document->worker.pid && has_room(schedule, document);
}

static void advance_diagnostics(struct schedule *schedule)
{
    for (struct document *document = schedule->documents; document; document = document->next)
        if (document->worker.pid && worker_has_ended(&document->worker))
            finish_stage(schedule, document);
    for (struct document *document = schedule->documents; document; document = document->next) {
        if (!is_waiting(schedule, document) || worker_now() < document->due)
            continue;
        struct question question = {.work = stages[document->stage].work, .document = document};
        if (!start(schedule, &document->worker, &question, stages[document->stage].seconds))
            publish_failure(schedule, document, strerror(errno));
    }
}

static void remove_question(struct schedule *schedule, struct question **link)
{
    struct question *question = *link;
    if (link == &schedule->questions)
        worker_stop(&schedule->answerer);
    *link = question->next;
    json_decref(question->id);
    json_decref(question->params);
    free(question);
}

static void refuse(struct schedule *schedule, struct question **link, enum rpc_error code,
                   const char *why)
{
    transport_fail(schedule->transport, (*link)->id, code, why);
    remove_question(schedule, link);
}

static void advance_questions(struct schedule *schedule)
{
    if (schedule->questions && schedule->answerer.pid && worker_has_ended(&schedule->answerer)) {
        struct text failure = {0};
        json_t *result = worker_finish(&schedule->answerer, &failure);
        if (result)
            transport_reply(schedule->transport, schedule->questions->id, result);
        else
            transport_fail(schedule->transport, schedule->questions->id, RPC_REQUEST_FAILED,
                           failure.bytes);
        remove_question(schedule, &schedule->questions);
        text_free(&failure);
    }
    while (schedule->questions && !schedule->answerer.pid &&
           !start(schedule, &schedule->answerer, schedule->questions, ANSWER_SECONDS))
        refuse(schedule, &schedule->questions, RPC_REQUEST_FAILED, strerror(errno));
}

/* The question in hand may be spared: an editor can still use a completion list after one more
 * key. It gives way as soon as there is a newer question. */
static void outdate_questions(struct schedule *schedule, const struct document *document,
                              bool spares_first)
{
    for (struct question **link = &schedule->questions; *link;) {
        (*link)->is_stale |= (*link)->document == document;
        if ((*link)->is_stale &&
            !(spares_first && link == &schedule->questions && schedule->answerer.pid))
            refuse(schedule, link, RPC_CONTENT_MODIFIED, "the document has changed");
        else
            link = &(*link)->next;
    }
}

void schedule_change(struct schedule *schedule, struct document *document)
{
    outdate_questions(schedule, document, true);
    for (struct document *other = schedule->documents; other; other = other->next) {
        const struct document *program = documents_program_of(schedule->documents, other);
        if (other == document || program == document || document_includes(program, document))
            enter(other, STAGE_CHECK);
    }
}

void schedule_all(struct schedule *schedule)
{
    for (struct document *document = schedule->documents; document; document = document->next)
        enter(document, STAGE_CHECK);
}

void schedule_none(struct schedule *schedule)
{
    for (struct document *document = schedule->documents; document; document = document->next)
        enter(document, STAGE_DONE);
}

void schedule_close(struct schedule *schedule, struct document *document)
{
    schedule_change(schedule, document);
    outdate_questions(schedule, document, false);
    publish(schedule, document, json_array());
    documents_remove(&schedule->documents, document);
}

void schedule_ask(struct schedule *schedule, struct question question)
{
    outdate_questions(schedule, NULL, false);
    struct question **link = &schedule->questions;
    while (*link)
        link = &(*link)->next;
    json_incref(question.id);
    json_incref(question.params);
    *link = checked_realloc(NULL, sizeof question);
    **link = question;
    advance_questions(schedule);
}

void schedule_cancel(struct schedule *schedule, const json_t *id)
{
    struct question **link = &schedule->questions;
    while (*link && !json_equal((*link)->id, id))
        link = &(*link)->next;
    if (*link)
        refuse(schedule, link, RPC_CANCELLED, "the request was cancelled");
}

void schedule_advance(struct schedule *schedule)
{
    advance_questions(schedule);
    advance_diagnostics(schedule);
}

static void wait_for(const struct worker *worker, struct pollfd **waits, double *until)
{
    if (!worker->pid)
        return;
    (*waits)++->fd = worker->result_pipe;
    *until = MIN(*until, worker->deadline);
}

int schedule_waits(const struct schedule *schedule, struct pollfd *waits)
{
    double until = INFINITY;
    for (int i = 0; i < MOST_WORKERS; i++)
        waits[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    wait_for(&schedule->answerer, &waits, &until);
    for (const struct document *document = schedule->documents; document;
         document = document->next) {
        wait_for(&document->worker, &waits, &until);
        if (is_waiting(schedule, document))
            until = MIN(until, document->due);
    }
    double rest = until - worker_now();
    return isinf(until) ? -1 : (int)(MAX(rest, 0) * 1000) + 1;
}
