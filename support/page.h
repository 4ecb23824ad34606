/* For assembly that embeds a page's files. What all pages share is in page/, and
 * ioc_embed_page() in CMakeLists.txt defines the two folders. */
#ifndef IOC_SUPPORT_PAGE_H
#define IOC_SUPPORT_PAGE_H

#define PAGE_PART(name) ".incbin \"" PAGE_FOLDER "/" name "\"\n"
#define PAGE_SHARED_PART(name) ".incbin \"" SHARED_PAGE_FOLDER "/" name "\"\n"

/* Each goes before the page's own. */
#define PAGE_SHARED_STYLE PAGE_SHARED_PART("style.css")
#define PAGE_SHARED_SCRIPT                                                                         \
    PAGE_SHARED_PART("dom.js") PAGE_SHARED_PART("list.js") PAGE_SHARED_PART("find.js")

#endif
