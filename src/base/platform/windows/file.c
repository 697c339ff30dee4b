#include "base/platform/windows/wide.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <wchar.h>

// A reader or a virus scanner may hold the old file for a moment.
enum {
    RENAME_ATTEMPTS = 50,
    RENAME_PAUSE_MS = 10
};

// From 1601 to 1970, in units of 100 ns.
#define UNIX_EPOCH INT64_C(116444736000000000)

FILE *tdi_system_open(const char *path, bool create) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    if (!tdi_widen_path(path, wide)) {
        errno = EINVAL;
        return NULL;
    }
    int flags = _O_BINARY | _O_NOINHERIT | (create ? _O_WRONLY | _O_CREAT | _O_EXCL : _O_RDONLY);
    int descriptor = _wopen(wide, flags, _S_IREAD | _S_IWRITE);
    FILE *file = descriptor >= 0 ? _fdopen(descriptor, create ? "wb" : "rb") : NULL;
    if (descriptor >= 0 && !file)
        _close(descriptor);
    return file;
}

bool tdi_system_flush(FILE *file) {
    return fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

// A folder inherits its rights, and the temporary folder is already the user's own.
FILE *tdi_system_overwrite(const char *path) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    errno = EINVAL;
    return tdi_widen_path(path, wide) ? _wfopen(wide, L"wbN") : NULL;
}

bool tdi_system_make_folder(const char *path, bool only_for_user) {
    (void)only_for_user;
    wchar_t wide[TDI_MAX_WIDE_PATH];
    return (tdi_widen_path(path, wide) && CreateDirectoryW(wide, NULL)) ||
           tdi_windows_failure("make the folder", path);
}

static bool add_entry(tdi_FolderList *list, const WIN32_FIND_DATAW *entry, const char *folder) {
    // Folders that a cloud drive manages are reparse points too, but no links.
    bool is_link = (entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
                   IsReparseTagNameSurrogate(entry->dwReserved0);
    bool is_folder = (entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) && !is_link;
    char *name = tdi_narrow(entry->cFileName);
    bool added =
        name ? tdi_folder_list_add(list, name, is_folder, is_link) : tdi_windows_failure("list", folder);
    free(name);
    return added;
}

bool tdi_system_list_folder(const char *path, tdi_FolderList *list) {
    wchar_t pattern[TDI_MAX_WIDE_PATH];
    if (!tdi_widen_path(path, pattern))
        return tdi_windows_failure("list", path);
    wcscat(pattern, pattern[wcslen(pattern) - 1] == L'\\' ? L"*" : L"\\*");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(pattern, &entry);
    if (search == INVALID_HANDLE_VALUE) // NOLINT(performance-no-int-to-ptr): the system's own constant
        return tdi_windows_failure("list", path);
    bool listed;
    do
        listed = add_entry(list, &entry, path);
    while (listed && FindNextFileW(search, &entry));
    FindClose(search);
    return listed;
}

bool tdi_file_rename(const char *from, const char *to) {
    wchar_t wide_from[TDI_MAX_WIDE_PATH], wide_to[TDI_MAX_WIDE_PATH];
    if (!tdi_widen_path(from, wide_from) || !tdi_widen_path(to, wide_to))
        return tdi_windows_failure("move a file to", to);
    for (int attempt = 1; !MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING); attempt++) {
        bool held = GetLastError() == ERROR_ACCESS_DENIED || GetLastError() == ERROR_SHARING_VIOLATION;
        if (!held || attempt == RENAME_ATTEMPTS)
            return tdi_windows_failure("move a file to", to);
        Sleep(RENAME_PAUSE_MS);
    }
    return true;
}

bool tdi_file_is_being_written(const char *path) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    if (!tdi_widen_path(path, wide))
        return false;
    HANDLE file =
        CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) // NOLINT(performance-no-int-to-ptr): the system's own constant
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(file);
    return false;
}

// Opens a file or a folder, following links, only to ask about it. Null with a message.
static HANDLE open_to_ask(const char *path) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    if (tdi_widen_path(path, wide)) {
        HANDLE file = CreateFileW(wide, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                  OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
        if (file != INVALID_HANDLE_VALUE) // NOLINT(performance-no-int-to-ptr): the system's own constant
            return file;
    }
    tdi_windows_failure("find", path);
    return NULL;
}

bool tdi_file_info(const char *path, tdi_FileInfo *info) {
    HANDLE file = open_to_ask(path);
    if (!file)
        return false;
    BY_HANDLE_FILE_INFORMATION facts;
    bool known = GetFileInformationByHandle(file, &facts);
    if (!known)
        tdi_windows_failure("find", path);
    else if (info)
        *info = (tdi_FileInfo){(facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0,
                               (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow,
                               ((int64_t)tdi_file_time(facts.ftLastWriteTime) - UNIX_EPOCH) * 100,
                               (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow};
    CloseHandle(file);
    return known;
}

bool tdi_file_remove(const char *path) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    DWORD attributes = tdi_widen_path(path, wide) ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return tdi_windows_failure("remove", path);
    return (attributes & FILE_ATTRIBUTE_DIRECTORY ? RemoveDirectoryW(wide) : DeleteFileW(wide)) ||
           tdi_windows_failure("remove", path);
}

// Takes the result of a call that returns the length of the path that it wrote, or 0.
static bool accept_path(DWORD length, const wchar_t *wide, const char *subject, char path[TDI_MAX_PATH]) {
    if (length >= TDI_MAX_WIDE_PATH)
        SetLastError(ERROR_FILENAME_EXCED_RANGE);
    return length > 0 && length < TDI_MAX_WIDE_PATH ? tdi_narrow_path(wide, path)
                                                    : tdi_windows_failure("find", subject);
}

bool tdi_path_absolute(const char *path, char absolute[TDI_MAX_PATH]) {
    HANDLE file = open_to_ask(path);
    if (!file)
        return false;
    wchar_t wide[TDI_MAX_WIDE_PATH];
    DWORD length = GetFinalPathNameByHandleW(file, wide, TDI_MAX_WIDE_PATH, 0);
    CloseHandle(file);
    // Not every file system can say where links lead.
    if (length == 0 && tdi_widen_path(path, wide))
        length = (DWORD)wcslen(wide);
    return accept_path(length, wide, path, absolute);
}

bool tdi_path_executable(char path[TDI_MAX_PATH]) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    return accept_path(GetModuleFileNameW(NULL, wide, TDI_MAX_WIDE_PATH), wide, "the program's file", path);
}

bool tdi_path_user_cache(char path[TDI_MAX_PATH]) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    return accept_path(GetEnvironmentVariableW(L"LOCALAPPDATA", wide, TDI_MAX_WIDE_PATH), wide,
                       "LOCALAPPDATA, the folder for caches", path);
}

bool tdi_path_user_data(char path[TDI_MAX_PATH]) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    return accept_path(GetEnvironmentVariableW(L"APPDATA", wide, TDI_MAX_WIDE_PATH), wide,
                       "APPDATA, the folder for the user's data", path);
}

bool tdi_path_temporary(char path[TDI_MAX_PATH]) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    return accept_path(GetTempPathW(TDI_MAX_WIDE_PATH, wide), wide, "the temporary folder", path) &&
           tdi_path_absolute(path, path);
}

bool tdi_file_is_absent(const char *path) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    return tdi_widen_path(path, wide) && GetFileAttributesW(wide) == INVALID_FILE_ATTRIBUTES &&
           (GetLastError() == ERROR_FILE_NOT_FOUND || GetLastError() == ERROR_PATH_NOT_FOUND);
}
