add_library(support STATIC arena.c diag.c listing.c map.c process.c sources.c text.c)
