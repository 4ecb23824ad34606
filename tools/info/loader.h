/* The ICD loader, libOpenCL.so.1, which passes a program's calls to the drivers. */
#ifndef IOC_TOOLS_INFO_LOADER_H
#define IOC_TOOLS_INFO_LOADER_H

#include "tools/info/report.h"

struct loader {
    const char *path;    /* "" if there is none that works */
    const char *version; /* the last version of OpenCL whose functions it has, such as "2.1" */
};

/* Adds the loader that programs get to the report, with its faults. */
struct loader loader_examine(struct report *report);

/* Whether it reads an environment variable. Loaders differ, and none says which it reads. */
bool loader_reads(const struct loader *loader, const char *variable);

/* A probe that sends the platforms which the loader at `path` gives to programs. */
void loader_send_platforms(const char *path);

#endif
