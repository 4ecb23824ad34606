/* What the page can ask of the server. The table is in routes.c. */
#ifndef IOC_TOOLS_GUI_ROUTES_H
#define IOC_TOOLS_GUI_ROUTES_H

#include "tools/gui/job.h"
#include "tools/gui/session.h"

struct request {
    struct session *session;
    struct job *job;
    struct MHD_Connection *connection;
    struct text body;
    struct reply reply;
    bool is_last; /* the program ends once it is answered */
};

/* Fills the reply, or leaves that to the job. */
void routes_answer(struct request *request, const char *method, const char *route);

#endif
