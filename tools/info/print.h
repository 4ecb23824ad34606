/* The report as text or XML. Bytes that are not printable UTF-8 are written as \xNN. */
#ifndef IOC_TOOLS_INFO_PRINT_H
#define IOC_TOOLS_INFO_PRINT_H

#include "support/text.h"
#include "tools/info/report.h"

void print_text(const struct report *report, struct text *out);
void print_xml(const struct report *report, struct text *out);

#endif
