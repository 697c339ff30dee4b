#include "base/platform/stamp.h"

#include "base/platform/windows/wide.h"

#define HOUR (INT64_C(3600) * 10000000)

// Null with a message.
static HANDLE open_shared(const char *path, DWORD access, DWORD disposition, const char *verb) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    if (tdi_widen_path(path, wide)) {
        HANDLE file = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                  disposition, FILE_FLAG_BACKUP_SEMANTICS, NULL);
        if (file != INVALID_HANDLE_VALUE) // NOLINT(performance-no-int-to-ptr): the system's own constant
            return file;
    }
    tdi_windows_failure(verb, path);
    return NULL;
}

static int64_t now(void) {
    FILETIME time;
    GetSystemTimeAsFileTime(&time);
    return (int64_t)tdi_file_time(time);
}

bool tdi_file_stamp(const char *path, tdi_FileStamp *stamp) {
    const int64_t start = INT64_C(116444736000000000), before = now(); // 1970, so that nanoseconds fit
    HANDLE file = open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, "find");
    if (!file)
        return false;
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times;
    *stamp = (tdi_FileStamp){0};
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &facts) &&
        GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times)) {
        int64_t written = times.LastWriteTime.QuadPart;
        int64_t changed = times.ChangeTime.QuadPart ? times.ChangeTime.QuadPart : written;
        *stamp = tdi_stamp_from((uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                                (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow,
                                (written - start) * 100, (changed - start) * 100, (before - start) * 100);
        stamp->is_regular = !(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
    }
    CloseHandle(file);
    return true;
}

bool tdi_file_seal(const char *path) {
    HANDLE file = open_shared(path, GENERIC_WRITE, OPEN_EXISTING, "write");
    if (!file)
        return false;
    uint64_t then = (uint64_t)(now() - HOUR);
    bool ok = (FlushFileBuffers(file) &&
               SetFileTime(file, NULL, NULL, &(FILETIME){(DWORD)then, (DWORD)(then >> 32)})) ||
              tdi_windows_failure("write", path);
    CloseHandle(file);
    return ok;
}

// Windows has no call for it that does not wait.
void tdi_file_hasten(FILE *file) {
    (void)file;
}

bool tdi_file_lock(const char *path, tdi_SystemObject *lock, void (*waiting)(void *user), void *user) {
    if (!(lock->handle = open_shared(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, "lock")))
        return false;
    if (LockFileEx(lock->handle, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                   &(OVERLAPPED){0}))
        return true;
    waiting(user);
    if (LockFileEx(lock->handle, LOCKFILE_EXCLUSIVE_LOCK, 0, 1, 0, &(OVERLAPPED){0}))
        return true;
    tdi_windows_failure("lock", path);
    CloseHandle(lock->handle);
    return false;
}

void tdi_file_unlock(tdi_SystemObject lock) {
    UnlockFileEx(lock.handle, 0, 1, 0, &(OVERLAPPED){0});
    CloseHandle(lock.handle);
}
