#include "tools/gui/assets.h"

#include "support/arena.h"
#include "support/page.h"

#include <string.h>

#define EDITORS(name) ".incbin \"" CODEMIRROR_FOLDER "/" name "\"\n.byte 10\n"
#define JOIN(label, parts) __asm__(".pushsection .rodata\n" #label ":" parts ".byte 0\n.popsection")

/* clang-format off */
JOIN(gui_page, PAGE_PART("page.html"));
JOIN(gui_style, EDITORS("lib/codemirror.css") EDITORS("addon/dialog/dialog.css")
                PAGE_SHARED_STYLE PAGE_PART("page.css"));
JOIN(gui_script, PAGE_SHARED_SCRIPT PAGE_PART("common.js") PAGE_PART("keys.js")
                 PAGE_PART("encoding.js") PAGE_PART("editor.js") PAGE_PART("search.js")
                 PAGE_PART("files.js") PAGE_PART("tabs.js") PAGE_PART("problems.js")
                 PAGE_PART("listings.js") PAGE_PART("snapshot.js") PAGE_PART("build.js")
                 PAGE_PART("includes.js") PAGE_PART("reload.js") PAGE_PART("main.js"));
JOIN(gui_editor, EDITORS("lib/codemirror.js") EDITORS("mode/clike/clike.js")
                 EDITORS("addon/comment/comment.js") EDITORS("addon/dialog/dialog.js")
                 EDITORS("addon/edit/matchbrackets.js") EDITORS("addon/search/jump-to-line.js")
                 EDITORS("addon/selection/active-line.js"));
JOIN(gui_frame, ".ascii \"<!DOCTYPE html><script>\"\n" PAGE_PART("keys.js") PAGE_PART("frame.js")
                ".ascii \"</script>\"\n");
/* clang-format on */
extern const char gui_page[], gui_style[], gui_script[], gui_editor[], gui_frame[];

#define COMMON_POLICY "default-src 'none'; img-src data:; base-uri 'none'; form-action 'none'; "

static const char page_policy[] = COMMON_POLICY "script-src 'self'; style-src 'self'; "
                                                "connect-src 'self'; frame-src 'self'; "
                                                "frame-ancestors 'none'";

/* The listings' scripts are inline, so they get an origin of their own, and no connections. */
static const char frame_policy[] =
    COMMON_POLICY "script-src 'unsafe-inline'; style-src 'unsafe-inline'; frame-ancestors 'self'; "
                  "sandbox allow-scripts allow-forms";

static const struct asset {
    const char *name, *type, *text, *policy;
} assets[] = {
    {"", "text/html; charset=utf-8", gui_page, page_policy},
    {"frame.html", "text/html; charset=utf-8", gui_frame, frame_policy},
    {"page.css", "text/css; charset=utf-8", gui_style, NULL},
    {"page.js", "text/javascript; charset=utf-8", gui_script, NULL},
    {"codemirror.js", "text/javascript; charset=utf-8", gui_editor, NULL},
};

struct reply assets_get(const char *name)
{
    for (const struct asset *asset = assets; asset < assets + COUNT_OF(assets); asset++) {
        if (strcmp(name, asset->name) != 0)
            continue;
        struct text body = {0};
        text_append(&body, asset->text, strlen(asset->text));
        struct reply reply = reply_bytes(MHD_HTTP_OK, asset->type, &body);
        reply.policy = asset->policy;
        return reply;
    }
    return reply_message(MHD_HTTP_NOT_FOUND, "There is no such page.");
}
