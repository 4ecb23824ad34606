/* ioc as the runtime's compiler: see container/compiler_call.h. */
#ifndef IOC_IOC_FOR_RUNTIME_H
#define IOC_IOC_FOR_RUNTIME_H

#include "ioc/serve.h"
#include "ir/analysis/known.h"

/* `words` are those after CALL_OPTION. */
enum status for_runtime_serve(char **words, struct arena *arena, struct diag *usage);

/* Takes the word of CALL_KNOWN, if that comes next. */
ir_knowns for_runtime_read_known(char ***words, struct arena *arena);

#endif
