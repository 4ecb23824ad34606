/* How ioc-gui has ioc build the text of an editor. Both come from one build, so this may change.
 *
 *     ioc -for-editor FOLDER NAME OPTION...
 *
 * NAME is what the source is called. The files below are in FOLDER, and each of their fields ends
 * in a NUL. */
#ifndef IOC_SUPPORT_EDITOR_CALL_H
#define IOC_SUPPORT_EDITOR_CALL_H

#define EDITOR_OPTION "-for-editor"

/* Full paths, which need not exist. The text for the Nth, from 0, is in the file EDITOR_TEXT. */
#define EDITOR_PATHS "paths"
#define EDITOR_TEXT "text-%u"

/* ioc adds the path of each file that it includes, then the file and the line that do so first. */
#define EDITOR_INCLUDED "included"

#endif
