#include "base/platform/mapping.h"

#include "base/platform/system.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool map(tdi_Mapping *mapping, int file, const char *path) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return tdi_errno_failure("read", path);
    if (!S_ISREG(status.st_mode))
        return td_error_set("cannot read %s: it is not a file", path);
    size_t size = (size_t)status.st_size;
    void *bytes = size ? mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0) : NULL;
    if (bytes == MAP_FAILED)
        return tdi_errno_failure("map", path);
    *mapping = (tdi_Mapping){bytes, size, file};
    return true;
}

bool tdi_mapping_open(tdi_Mapping *mapping, const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return tdi_errno_failure("read", path);
    if (map(mapping, file, path))
        return true;
    close(file);
    return false;
}

void tdi_mapping_close(tdi_Mapping *mapping) {
    if (mapping->bytes)
        munmap((void *)mapping->bytes, mapping->size);
    close((int)mapping->file);
}

bool tdi_mapping_is_whole(const tdi_Mapping *mapping) {
    struct stat status;
    return fstat((int)mapping->file, &status) == 0 && (size_t)status.st_size >= mapping->size;
}

void tdi_mapping_forget_pages(const tdi_Mapping *mapping) {
    madvise((void *)mapping->bytes, mapping->size, MADV_DONTNEED);
}
