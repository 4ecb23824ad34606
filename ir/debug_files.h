/* Edits to the file names in a module's debug information. */
#ifndef IOC_IR_DEBUG_FILES_H
#define IOC_IR_DEBUG_FILES_H

#include <llvm-c/Types.h>

/* Makes relative file names start from `folder`. */
void ir_set_debug_folder(LLVMModuleRef module, const char *folder);

/* Leaves only the last part of each file's name, so that the module is the same in any folder. */
void ir_drop_debug_folders(LLVMModuleRef module);

#endif
