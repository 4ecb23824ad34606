/* -cmd=new: a starter project. */
#ifndef IOC_IOC_NEW_H
#define IOC_IOC_NEW_H

#include "ioc/serve.h"

bool new_is_asked(const struct command_line *line);

/* Makes the folder that the command line names, whole or not at all. */
enum status new_project(const struct command_line *line, struct arena *arena, struct diag *usage);

#endif
