#include "base/platform/output.h"

#include "base/platform/system.h"

bool tdi_file_read_start(const char *path, void *bytes, size_t *size) {
    FILE *file = tdi_system_open(path, false);
    if (!file)
        return tdi_errno_failure("read", path);
    *size = fread(bytes, 1, *size, file);
    bool ok = !ferror(file) || tdi_errno_failure("read", path);
    fclose(file);
    return ok;
}
