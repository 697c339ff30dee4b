#include "base/platform/process.h"
#include "base/platform/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(TDI_MAX_PATH >= PATH_MAX, "realpath() writes up to PATH_MAX bytes");

FILE *tdi_system_open(const char *path, bool create) {
    return fopen(path, create ? "wxe" : "re");
}

bool tdi_system_flush(FILE *file) {
    return fflush(file) == 0 && fdatasync(fileno(file)) == 0;
}

FILE *tdi_system_overwrite(const char *path) {
    return fopen(path, "we");
}

bool tdi_system_make_folder(const char *path, bool only_for_user) {
    return mkdir(path, only_for_user ? 0700 : 0777) == 0 || tdi_errno_failure("make the folder", path);
}

bool tdi_system_list_folder(const char *path, tdi_FolderList *list) {
    DIR *folder = opendir(path);
    if (!folder)
        return tdi_errno_failure("list", path);
    bool listed = true;
    for (struct dirent *entry; listed && (entry = readdir(folder));) {
        bool is_folder = entry->d_type == DT_DIR, is_link = entry->d_type == DT_LNK;
        struct stat status;
        if (entry->d_type == DT_UNKNOWN &&
            fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
            is_folder = S_ISDIR(status.st_mode);
            is_link = S_ISLNK(status.st_mode);
        }
        listed = tdi_folder_list_add(list, entry->d_name, is_folder, is_link);
    }
    closedir(folder);
    return listed;
}

bool tdi_file_rename(const char *from, const char *to) {
    return rename(from, to) == 0 || tdi_errno_failure("move a file to", to);
}

bool tdi_file_info(const char *path, tdi_FileInfo *info) {
    struct stat status;
    if (stat(path, &status) != 0)
        return tdi_errno_failure("find", path);
    if (info)
        *info = (tdi_FileInfo){S_ISDIR(status.st_mode), (uint64_t)status.st_size,
                               status.st_mtim.tv_sec * INT64_C(1000000000) + status.st_mtim.tv_nsec,
                               status.st_ino};
    return true;
}

// Linux grants a read lease only while there is no writer. One who comes during the lease raises a signal
// here, so that is made one which is ignored by default.
bool tdi_file_is_being_written(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    bool has_writer =
        fcntl(file, F_SETSIG, SIGURG) == 0 && fcntl(file, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
    fcntl(file, F_SETLEASE, F_UNLCK); // a program being started may share the descriptor
    close(file);
    return has_writer;
}

bool tdi_file_remove(const char *path) {
    return remove(path) == 0 || tdi_errno_failure("remove", path);
}

bool tdi_path_absolute(const char *path, char absolute[TDI_MAX_PATH]) {
    char resolved[TDI_MAX_PATH];
    return realpath(path, resolved) ? tdi_path_format(absolute, "%s", resolved)
                                    : tdi_errno_failure("find", path);
}

bool tdi_path_executable(char path[TDI_MAX_PATH]) {
    return tdi_path_absolute("/proc/self/exe", path);
}

static bool user_folder(const char *variable, const char *in_home, const char *use, char path[TDI_MAX_PATH]) {
    // The XDG specification has a relative path ignored.
    const char *folder = getenv(variable);
    if (folder && folder[0] == '/')
        return tdi_path_format(path, "%s", folder);
    char home[TDI_MAX_PATH];
    if (!tdi_environment_get("HOME", home, sizeof home))
        return td_error_set("cannot find a folder for %s; expected %s or HOME to be set", use, variable);
    return tdi_path_format(path, "%s/%s", home, in_home);
}

bool tdi_path_user_cache(char path[TDI_MAX_PATH]) {
    return user_folder("XDG_CACHE_HOME", ".cache", "caches", path);
}

bool tdi_path_user_data(char path[TDI_MAX_PATH]) {
    return user_folder("XDG_DATA_HOME", ".local/share", "the user's data", path);
}

bool tdi_path_temporary(char path[TDI_MAX_PATH]) {
    const char *folder = getenv("TMPDIR");
    return tdi_path_absolute(folder && folder[0] ? folder : "/tmp", path);
}

bool tdi_file_is_absent(const char *path) {
    struct stat status;
    return lstat(path, &status) != 0 && (errno == ENOENT || errno == ENOTDIR);
}
