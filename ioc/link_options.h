/* How build options pass from a compilation, through an object, to a link. */
#ifndef IOC_IOC_LINK_OPTIONS_H
#define IOC_IOC_LINK_OPTIONS_H

#include "frontend/build_options.h"

#include <llvm-c/Types.h>

/* Records in an object's or library's module the options that a later link must respect. */
void link_options_store(LLVMModuleRef module, const struct build_options *options);

/* Changes `options` by what the parts of a linked module recorded. */
void link_options_load(LLVMModuleRef module, struct build_options *options);

/* Gives a module that was compiled earlier the maths options of this link. */
void link_options_apply(LLVMModuleRef module, const struct build_options *options);

#endif
