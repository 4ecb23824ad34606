/* One run of ioc, on text from the page. */
#ifndef IOC_TOOLS_GUI_RUN_IOC_H
#define IOC_TOOLS_GUI_RUN_IOC_H

#include "support/arena.h"
#include "support/text.h"

/* What the page may ask for. It never names an option or a path itself. */
struct product {
    const char *id, *title;
    const char *option, *suffix; /* the option that writes it, and the end of its file's name */
    const char *mode;            /* another option that it needs, or NULL */
    const char *second_suffix;   /* of a file that ioc writes beside it, or NULL */
};

/* Ends with an entry that has no id. */
extern const struct product products[];

/* Text that ioc reads in place of the file at a full path. */
struct stand_in {
    const char *path, *bytes;
    size_t size;
};

struct build {
    const char *compiler;
    struct text source; /* borrowed */
    LIST(struct stand_in) others;
    const char *name;                  /* of the source, without a folder */
    const char *folder;                /* where ioc runs */
    const char *simd, *arch, *options; /* the values of -simd, -arch and -bo; each may be empty */
    const struct product *product;
};

void form_add_part(struct text *form, const char *boundary, const char *name, const char *bytes,
                   size_t length);

/* Appends a multipart/form-data body, which a browser can take apart: `status` (ioc's exit
 * status, or -1), `log`, `complaint` (its standard error), `failure` (why it did not run to its
 * end, if so), and if they were written `report` and each of the product's files, under its suffix.
 * `included` gets the fields of EDITOR_INCLUDED.
 * This changes the working folder, so it is for a child process. */
void build_run(const struct build *build, const char *boundary, struct text *included,
               struct text *form);

#endif
