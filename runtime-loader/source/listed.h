/* A debugger or profiler lists source from a file, which a program built from strings lacks. */
#ifndef IOC_RUNTIME_SOURCE_LISTED_H
#define IOC_RUNTIME_SOURCE_LISTED_H

#include "runtime-loader/source/compiler.h"

/* For a build with -g, unless -s names a file that exists, keeps the source in the cache. Gives the
 * options that name it there, and the folder that precedes its name. Otherwise returns false. */
bool listed_keep_source(const struct compilation *job, struct bytes *options, struct bytes *folder);

#endif
