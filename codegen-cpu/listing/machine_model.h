/* LLVM's machine code analyser, which has no C interface. */
#ifndef IOC_CODEGEN_CPU_LISTING_MACHINE_MODEL_H
#define IOC_CODEGEN_CPU_LISTING_MACHINE_MODEL_H

#ifdef __cplusplus
extern "C" {
#endif

/* Simulates a loop whose body is `assembly`, with every branch predicted and every load in the
 * nearest cache. Returns the cycles of one iteration once it is under way, or 0 if the processor's
 * model cannot say. The target must be registered, with its assembly parser. */
double machine_model_cycles(const char *triple, const char *processor, const char *assembly);

#ifdef __cplusplus
}
#endif

#endif
