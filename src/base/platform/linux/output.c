#include "base/platform/output.h"

#include "base/platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool tdi_output_open(tdi_Output *output, const char *path) {
    // Without O_NONBLOCK a pipe that nobody reads would never open.
    int flags = O_WRONLY | O_CLOEXEC | O_NONBLOCK, file = open(path, flags | O_CREAT | O_EXCL, 0666);
    bool is_new = file >= 0;
    if (!is_new && errno == EEXIST)
        file = open(path, flags | O_CREAT, 0666);
    if (file < 0)
        return tdi_errno_failure("write", path);
    struct stat status;
    if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) && flock(file, LOCK_EX | LOCK_NB) != 0 &&
        errno == EWOULDBLOCK) {
        close(file);
        return td_error_set("cannot write %s: another run is writing it", path);
    }
    fcntl(file, F_SETFL, 0);
    signal(SIGXFSZ, SIG_IGN);
    *output = (tdi_Output){file, is_new};
    return true;
}

bool tdi_output_create(tdi_Output *output, char *path) {
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, 0700);
        *slash = '/';
    }
    signal(SIGXFSZ, SIG_IGN);
    *output = (tdi_Output){open(path, O_WRONLY | O_CLOEXEC | O_CREAT | O_TRUNC, 0666), true};
    return output->descriptor >= 0;
}

bool tdi_output_empty(const tdi_Output *output) {
    // A device or a pipe has no length to set.
    return ftruncate(output->descriptor, 0) == 0 || errno == EINVAL;
}

bool tdi_output_write(const tdi_Output *output, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(output->descriptor, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool tdi_output_close(const tdi_Output *output) {
    return close(output->descriptor) == 0;
}
