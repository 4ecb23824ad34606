add_library(support STATIC arena.c diag.c map.c process.c sources.c text.c)
