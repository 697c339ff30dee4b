#include "base/platform/stamp.h"

#include "base/platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int64_t nanoseconds(struct timespec time) {
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

bool tdi_file_stamp(const char *path, tdi_FileStamp *stamp) {
    struct timespec now;
    struct stat status;
    if (clock_gettime(CLOCK_REALTIME, &now) != 0 || stat(path, &status) != 0)
        return tdi_errno_failure("find", path);
    *stamp = tdi_stamp_from((uint64_t)status.st_size, status.st_ino, nanoseconds(status.st_mtim),
                            nanoseconds(status.st_ctim), nanoseconds(now));
    stamp->is_regular = S_ISREG(status.st_mode);
    return true;
}

bool tdi_file_seal(const char *path) {
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = time(NULL) - 3600}};
    int file = open(path, O_WRONLY | O_CLOEXEC);
    bool ok =
        (file >= 0 && fdatasync(file) == 0 && futimens(file, times) == 0) || tdi_errno_failure("write", path);
    if (file >= 0)
        close(file);
    return ok;
}

void tdi_file_hasten(FILE *file) {
    sync_file_range(fileno(file), 0, 0, SYNC_FILE_RANGE_WRITE);
}

bool tdi_file_lock(const char *path, tdi_SystemObject *lock, void (*waiting)(void *user), void *user) {
    lock->number = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    if (lock->number < 0)
        return tdi_errno_failure("lock", path);
    if (flock(lock->number, LOCK_EX | LOCK_NB) == 0)
        return true;
    waiting(user);
    while (flock(lock->number, LOCK_EX) != 0)
        if (errno != EINTR) {
            tdi_errno_failure("lock", path);
            close(lock->number);
            return false;
        }
    return true;
}

void tdi_file_unlock(tdi_SystemObject lock) {
    flock(lock.number, LOCK_UN); // a program being started may share the descriptor
    close(lock.number);
}
