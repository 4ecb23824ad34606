/* Showing the page in the user's browser. */
#ifndef IOC_TOOLS_GUI_BROWSER_H
#define IOC_TOOLS_GUI_BROWSER_H

#include "support/process.h"

struct browser {
    const char *program;
    pid_t process; /* 0 if it did not start */
    struct process_folder folder;
};

/* A failure is only a warning: the user has the address. */
struct browser browser_open(const char *program, const char *address, struct arena *arena);

/* For when its process has been waited for. */
void browser_ended(struct browser *browser, int wait_status);

/* Leaves it running. */
void browser_release(struct browser *browser);

#endif
