add_library(container STATIC cpu_isa.c)
