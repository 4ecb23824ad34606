/* One step of building, as a recording holds it. docs/packs.md has the format. */
#ifndef IOC_IOC_PACK_MANIFEST_H
#define IOC_IOC_PACK_MANIFEST_H

#include "container/pack_key.h"
#include "support/diag.h"

#define MANIFEST_SUFFIX ".manifest"

/* All of a manifest lives in its arena. */
struct recorded_file {
    const char *name; /* as the source knows it; NULL for the input */
    unsigned root;    /* of a header on disk: see struct pack_header */
    const char *path; /* of the copy, once it has been read from one */
    struct text text;
};
typedef LIST(struct recorded_file) recorded_files;

struct manifest {
    const char *name; /* of its file, less the folder and the suffix */
    const char *path;
    enum step step;
    struct recorded_file input;
    bool is_source;
    const char *options, *constants; /* the second may be NULL */
    recorded_files embedded, headers;
    LIST(struct manifest *) inputs; /* of a link */
    const char *steady; /* the small arguments that never changed, as CALL_KNOWN takes them */

    /* Set by manifest_identify(). */
    struct digest key, identity;
    unsigned depth; /* 0, or for a link one more than any of its inputs has */
};

/* Reads each manifest once. Set `arena` and `diag`, and leave the rest zero. */
struct manifests {
    struct arena *arena;
    struct diag *diag;
    LIST(struct manifest *) list; /* a link comes after its inputs */
    unsigned nesting;
};

/* Each returns NULL or false after reporting. `path` is a manifest for the first, and may also be a
 * recording's folder for the second. */
struct manifest *manifests_read(struct manifests *all, const char *path);
bool manifests_read_all(struct manifests *all, const char *path);

void manifest_identify(struct manifest *manifest);

/* Adds it to the recording under its name, unless it is there. Returns false after reporting. */
bool manifest_write(const struct manifest *manifest, const char *folder, struct arena *arena,
                    struct diag *diag);

/* The options, with the folder of each -I replaced by its number between these two. */
const char *manifest_number_folders(const char *options, const char *before, const char *after,
                                    struct arena *arena);

const char *digest_in_hex(const struct digest *digest, size_t bytes, struct arena *arena);

#endif
