include $(shell pkg-config --variable=makefile ioc)

IOCFLAGS = -simd=all -bo=-cl-mad-enable
LDLIBS = $(shell pkg-config --libs ioc)

saxpy: saxpy.o saxpy_ir.o
saxpy.o: saxpy_ir.h factor.h

check: saxpy
	OCL_ICD_VENDORS=$(IOC_RUNTIME) ./saxpy

clean:
	$(RM) -r saxpy *.o saxpy_ir.[ch] $(IOC_DEPDIR)

.PHONY: check clean
.SECONDARY: saxpy_ir.c
