/* Clang reports a feature that is switched off as an unknown name or as a syntax error. */
#ifndef IOC_FRONTEND_MISSING_FEATURES_H
#define IOC_FRONTEND_MISSING_FEATURES_H

#include "support/diag.h"

/* Adds an error for each feature that the target or the language lacks and that Clang's, from
 * record `first` on, are about. */
void frontend_name_missing_features(struct diag *diag, unsigned first,
                                    const struct sources *sources, const char *const *extensions,
                                    bool is_opencl_c_2);

#endif
