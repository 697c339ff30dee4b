#include "base/platform/overwrite.h"

#include "base/platform/system.h"

FILE *tdi_file_overwrite(const char *path) {
    FILE *file = tdi_system_overwrite(path);
    if (!file)
        tdi_errno_failure("write", path);
    return file;
}

bool tdi_file_close(FILE *file, const char *path, bool written) {
    if (!written)
        tdi_errno_failure("write", path);
    return (fclose(file) == 0 || tdi_errno_failure("write", path)) && written;
}
