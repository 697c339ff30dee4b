#include "base/platform/output.h"

#include "base/platform/windows/wide.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>

enum {
    LARGEST_WRITE = 1 << 30
};

static int open_alone(const char *path, int flags) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    if (tdi_widen_path(path, wide))
        return _wsopen(wide, _O_BINARY | _O_NOINHERIT | _O_WRONLY | flags, _SH_DENYWR, _S_IREAD | _S_IWRITE);
    errno = EINVAL;
    return -1;
}

bool tdi_output_open(tdi_Output *output, const char *path) {
    *output = (tdi_Output){open_alone(path, _O_CREAT | _O_EXCL), true};
    if (output->descriptor < 0 && errno == EEXIST)
        *output = (tdi_Output){open_alone(path, 0), false};
    return output->descriptor >= 0 || tdi_errno_failure("write", path);
}

// An exception filter interrupts nothing but the thread that failed, so it may do more than a signal handler.
bool tdi_output_create(tdi_Output *output, char *path) {
    size_t name = (size_t)(tdi_path_last_part(path) - path);
    if (name > 1) {
        path[name - 1] = 0;
        tdi_folder_make(path);
        path[name - 1] = '/';
    }
    *output = (tdi_Output){open_alone(path, _O_CREAT | _O_TRUNC), true};
    return output->descriptor >= 0;
}

bool tdi_output_empty(const tdi_Output *output) {
    return _filelengthi64(output->descriptor) <= 0 || _chsize(output->descriptor, 0) == 0;
}

bool tdi_output_write(const tdi_Output *output, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        size_t wanted = size - done < LARGEST_WRITE ? size - done : LARGEST_WRITE;
        int count = _write(output->descriptor, (const char *)bytes + done, (unsigned)wanted);
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

bool tdi_output_close(const tdi_Output *output) {
    return _close(output->descriptor) == 0;
}
