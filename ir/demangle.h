/* C++ names as their source spells them. */
#ifndef IOC_IR_DEMANGLE_H
#define IOC_IR_DEMANGLE_H

#ifdef __cplusplus
extern "C" {
#endif

/* Returns text that the caller frees, or NULL if `name` is not mangled. */
char *ir_demangle(const char *name);

#ifdef __cplusplus
}
#endif

#endif
