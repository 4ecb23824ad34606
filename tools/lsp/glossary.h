/* What the built-in names mean. Which of them exist, and their types, are for Clang to say. */
#ifndef IOC_TOOLS_LSP_GLOSSARY_H
#define IOC_TOOLS_LSP_GLOSSARY_H

#include "support/text.h"

struct term {
    const char *pattern;    /* for fnmatch, with | between alternatives */
    const char *parameters; /* their names, with | between forms that have different numbers */
    const char *summary;
};

/* Returns NULL if the name is not described. */
const struct term *glossary_find(const char *name);

/* Appends the name of parameter `index` of `count` to its type, if the term has such a form. */
void glossary_name_parameter(const struct term *term, unsigned index, unsigned count,
                             struct text *type);

#endif
