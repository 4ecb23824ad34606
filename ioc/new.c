#include "ioc/new.h"

#include "support/outputs.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#define TEMPLATE(symbol, file)                                                                     \
    extern const char symbol[];                                                                    \
    __asm__(".pushsection .rodata\n" #symbol ":\n.incbin \"" IOC_STARTER "/" file ".in\"\n"        \
            ".byte 0\n.popsection")

TEMPLATE(starter_cmake, "CMakeLists.txt");
TEMPLATE(starter_readme, "README.md");
TEMPLATE(starter_host, "host.c");
TEMPLATE(starter_kernel, "kernel.cl");

static const struct {
    const char *name, *text;
} templates[] = {
    {"CMakeLists.txt", starter_cmake},
    {"README.md", starter_readme},
    {"host.c", starter_host},
    {"kernel.cl", starter_kernel},
};

/* Targets and files that a CMake build folder has already. */
static const char *const taken_names[] = {
    "all",           "clean",          "help",
    "install",       "test",           "package",
    "preinstall",    "package_source", "edit_cache",
    "rebuild_cache", "depend",         "Makefile",
    "CMakeFiles",    "Testing",        "ioc-vendors",
    "cmake_force",   "default_target", "cmake_check_build_system",
};

/* CMake cannot build in a folder that has one of these in its name. */
static const char unbuildable[] = ";\"\\#[]<>|";

enum {
    LONGEST_NAME = 64
};

/* The name of the program and of its CMake target: the folder's, in characters that suit both. */
static const char *program_name(const char *folder, struct arena *arena)
{
    const char *base = basename(folder);
    char *name = arena_strndup(arena, base, strnlen(base, LONGEST_NAME)), *end = name;
    for (const char *at = name; *at; at++) {
        if (isalnum((unsigned char)*at) || (*at == '-' && end > name))
            *end++ = *at;
        else if (end > name && end[-1] != '_')
            *end++ = '_';
    }
    end -= end > name && end[-1] == '_';
    *end = '\0';
    for (size_t i = 0; i < COUNT_OF(taken_names); i++)
        if (strcmp(name, taken_names[i]) == 0)
            return arena_format(arena, "%s_app", name);
    return *name ? name : "app";
}

/* The installation or build tree that this ioc is in, to go between quotes in CMake. */
static void append_prefix(struct text *text)
{
    char *path = realpath("/proc/self/exe", NULL);
    for (int i = 0; i < 2 && path && strrchr(path, '/'); i++)
        *strrchr(path, '/') = '\0';
    for (const char *at = path; at && *at; at++)
        text_format(text, "%s%c", strchr("\\\"$;", *at) ? "\\" : "", *at);
    free(path);
}

static void fill_in(const char *template, const char *name, struct text *text)
{
    for (const char *at = template; *at; at++) {
        if (strncmp(at, "@NAME@", strlen("@NAME@")) == 0) {
            text_format(text, "%s", name);
        } else if (strncmp(at, "@PREFIX@", strlen("@PREFIX@")) == 0) {
            append_prefix(text);
        } else {
            text_append(text, at, 1);
            continue;
        }
        at = strchr(at + 1, '@');
    }
}

static bool write_files(const char *folder, struct arena *arena, struct diag *usage)
{
    struct text texts[COUNT_OF(templates)] = {0};
    struct output outputs[COUNT_OF(templates)];
    for (size_t i = 0; i < COUNT_OF(templates); i++) {
        fill_in(templates[i].text, program_name(folder, arena), &texts[i]);
        outputs[i] =
            (struct output){arena_format(arena, "%s/%s", folder, templates[i].name), &texts[i]};
    }
    bool ok = outputs_write(outputs, COUNT_OF(outputs), usage);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        text_free(&texts[i]);
    return ok;
}

/* Returns NULL after reporting. */
static const char *read_folder(const struct command_line *line, struct arena *arena,
                               struct diag *usage)
{
    bool has_others = false;
    for (enum option option = OPTION_CMD; option < OPTION_COUNT; option++)
        has_others |= line->values[option] && option != OPTION_CMD && option != OPTION_Q;
    if (has_others || line->inputs.count != 1) {
        diag_error(usage, NOWHERE, "-cmd=new takes one name, and no option but -q");
        return NULL;
    }
    char *folder = arena_strdup(arena, line->inputs.items[0]);
    for (size_t length = strlen(folder); length > 1 && folder[length - 1] == '/'; length--)
        folder[length - 1] = '\0';
    for (const char *at = basename(folder); *at; at++) {
        if (iscntrl((unsigned char)*at) || strchr(unbuildable, *at)) {
            diag_error(usage, NOWHERE,
                       "CMake cannot build in a folder whose name has a control character or any "
                       "of %s",
                       unbuildable);
            return NULL;
        }
    }
    return folder;
}

bool new_is_asked(const struct command_line *line)
{
    return line->values[OPTION_CMD] && strcasecmp(line->values[OPTION_CMD], "new") == 0;
}

enum status new_project(const struct command_line *line, struct arena *arena, struct diag *usage)
{
    const char *folder = read_folder(line, arena, usage);
    if (!folder)
        return STATUS_ERROR;
    if (mkdir(folder, ACCESSPERMS) != 0) {
        diag_error(usage, NOWHERE, "cannot make the project '%s': %s", folder,
                   errno == EEXIST ? "it exists already" : strerror(errno));
        return STATUS_ERROR;
    }
    if (!write_files(folder, arena, usage)) {
        (void)rmdir(folder);
        return STATUS_ERROR;
    }
    struct text text = {0};
    if (!line->values[OPTION_Q])
        text_format(&text,
                    "Made the project '%s'. To build and run it, in that folder:\n"
                    "    cmake -B build && cmake --build build && build/%s\n",
                    folder, program_name(folder, arena));
    enum status status = serve_text(&text, usage);
    text_free(&text);
    return status;
}
