#include "host/script/rewrite/rewrite.h"

bool tdi_rewrite(const char *name, const char *source, size_t size, tdi_TextBuilder *out) {
    (void)name;
    tdi_text_append_n(out, source, size);
    return !out->failed;
}
