add_library(support STATIC arena.c diag.c map.c sources.c text.c)
