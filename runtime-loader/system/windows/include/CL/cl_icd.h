/* The dispatch table as on other systems. Its slots for Direct3D, which the runtime does not share
 * with, would otherwise bring all the macros of <windows.h> into every file. */
#pragma GCC system_header

#include <CL/cl.h>
#include <CL/cl_egl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

#pragma push_macro("_WIN32")
#undef _WIN32
#include_next <CL/cl_icd.h>
#pragma pop_macro("_WIN32")
