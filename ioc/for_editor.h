/* ioc's side of support/editor_call.h. */
#ifndef IOC_IOC_FOR_EDITOR_H
#define IOC_IOC_FOR_EDITOR_H

#include "frontend/editor.h"
#include "support/diag.h"

/* Returns NULL after reporting. The result lasts as long as the process. */
const struct frontend_editor *for_editor_open(const char *folder, struct arena *arena,
                                              struct diag *diag);

#endif
