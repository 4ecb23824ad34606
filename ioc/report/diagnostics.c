/* The log's diagnostics as JSON. docs/report.md gives the format, which may grow but never change.
 */
#include "ioc/report/report.h"

enum {
    FORMAT_VERSION = 1
};

/* Leaves the object open, for its notes. */
static void open_record(const struct report *report, const struct diag_record *record,
                        struct text *out)
{
    text_format(out, "{\"severity\":\"%s\",\"code\":", diag_severity_name(record->severity));
    report_put_string(report->arena, out, record->code);
    if (record->where.file) {
        text_format(out, ",\"file\":");
        report_put_string(report->arena, out, report_file_name(report, record->where.file));
        text_format(out, ",\"line\":%u,\"column\":%u", record->where.line, record->where.column);
    }
    text_format(out, ",\"text\":");
    report_put_string(report->arena, out, record->text);
}

void report_write_diagnostics(const struct report *report, struct text *result)
{
    text_format(result, "{\"version\":%d,\"diagnostics\":[", FORMAT_VERSION);
    bool is_open = false;
    unsigned notes = 0;
    for (unsigned i = 0; i < report->diag->records.count; i++) {
        const struct diag_record *record = &report->diag->records.items[i];
        if (!diag_severity_name(record->severity))
            continue;
        if (record->severity == DIAG_NOTE && is_open) {
            text_format(result, "%s\n  ", notes++ ? "," : "");
            open_record(report, record, result);
            text_format(result, "}");
        } else {
            text_format(result, "%s\n", is_open ? "]}," : "");
            open_record(report, record, result);
            text_format(result, ",\"notes\":[");
            is_open = true;
            notes = 0;
        }
    }
    text_format(result, "%s\n]}\n", is_open ? "]}" : "");
}
