add_library(support STATIC arena.c diag.c map.c text.c)
