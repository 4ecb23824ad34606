/* The files that Clang sees. For C++ only. */
#ifndef IOC_FRONTEND_CLANG_FILES_H
#define IOC_FRONTEND_CLANG_FILES_H

#include "frontend/clang_bridge.h"

#include <llvm/Support/VirtualFileSystem.h>

/* Decodes each included file as the source itself was, and refuses what might never end. */
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> clang_files_create(const clang_job &job);

#endif
