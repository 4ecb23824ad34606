#include "frontend/base_header.h"

__asm__(".pushsection .rodata\n"
        ".globl frontend_base_header\n"
        ".type frontend_base_header, @object\n"
        "frontend_base_header:\n"
        ".ascii \"_Pragma(\\\"clang system_header\\\") \"\n"
        ".incbin \"" IOC_BASE_HEADER "\"\n"
        ".byte 0\n"
        ".size frontend_base_header, . - frontend_base_header\n"
        ".popsection");
