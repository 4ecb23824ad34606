add_library(container STATIC container.c cpu_isa.c read.c write.c)
