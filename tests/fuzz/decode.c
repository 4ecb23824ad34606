/* Decoded text has no CR and no padding, and plain text is left alone. */
#include "support/decode.h"
#include "tests/fuzz/fuzz.h"

#include <ctype.h>
#include <string.h>

static bool is_plain(const uint8_t *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (!isprint(data[i]) && data[i] != '\n')
            return false;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text text = {0};
    const char *problem = decode_text((const char *)data, size, &text);
    if (!problem) {
        assert(!text.bytes[text.length] && !memchr(text.bytes, '\r', text.length));
        assert(!text.length || text.bytes[text.length - 1]);
    }
    if (is_plain(data, size))
        assert(!problem && text.length == size && memcmp(text.bytes, data, size) == 0);
    text_free(&text);
    return 0;
}
