/* A manifest is read or refused with a reason. */
#include "ioc/pack/manifest.h"

#include "support/process.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct arena lasting;
    static struct process_folder folder;
    struct arena arena = {0};
    struct diag diag = {0};
    if (!folder.path) {
        assert(process_folder_create(&folder, &lasting, &diag));
        assert(mkdir(arena_format(&arena, "%s/files", folder.path), S_IRWXU) == 0);
        assert(process_folder_write(&folder, "files/a", "text", 4, &diag));
    }
    const char *path = arena_format(&arena, "%s/a.manifest", folder.path);
    unlink(path);
    unlink(arena_format(&arena, "%s/a.launches", folder.path));
    /* The notes of its launches follow a zero byte. */
    size_t length = strnlen((const char *)data, size), skipped = length + (length < size);
    assert(process_folder_write(&folder, "a.manifest", data, length, &diag));
    assert(process_folder_write(&folder, "a.launches", data + skipped, size - skipped, &diag));

    const struct manifest *manifest =
        manifests_read(&(struct manifests){.arena = &arena, .diag = &diag}, path);
    assert(!manifest == (diag.errors > 0));
    if (manifest)
        assert(manifest_number_folders(manifest->options, "folder", "", &arena));
    diag_free(&diag);
    arena_free(&arena);
    return 0;
}
