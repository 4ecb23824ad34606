/* A manifest's files, laid out in a temporary folder as the build saw them. */
#ifndef IOC_IOC_PACK_STAGE_H
#define IOC_IOC_PACK_STAGE_H

#include "ioc/pack/manifest.h"
#include "support/process.h"

struct stage {
    const char *working_folder;
    const char *embedded_folder; /* NULL if there are no embedded headers */
    const char *options;         /* for a build in the working folder */
};

/* Uses the part of `folder` that is named after `number`. Returns false after reporting. */
bool stage_manifest(const struct manifest *manifest, const struct process_folder *folder,
                    unsigned number, struct arena *arena, struct stage *stage, struct diag *diag);

/* Rewrites a log so that it names headers as the source does, without the stage's folders. */
void stage_rename_files(const struct manifest *manifest, const struct stage *stage,
                        struct arena *arena, struct text *log);

#define STAGE_SOURCE_NAME "<source>" /* beside the embedded headers */

#endif
