#include "base/platform/windows/wide.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

// Folders must leave room within MAX_PATH for a short file name.
enum {
    LONGEST_PLAIN_PATH = MAX_PATH - 13
};

static void *allocate(size_t size) {
    void *block = malloc(size);
    if (!block)
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return block;
}

wchar_t *tdi_widen(const char *text) {
    int length = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
    wchar_t *wide = length > 0 ? allocate(length * sizeof *wide) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

char *tdi_narrow(const wchar_t *text) {
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = size > 0 ? allocate(size) : NULL;
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

bool tdi_widen_path(const char *path, wchar_t wide[TDI_MAX_WIDE_PATH]) {
    // What is kept free leaves room for the prefix, and for the caller to add a wildcard.
    enum {
        CAPACITY = TDI_MAX_WIDE_PATH - 16
    };
    wchar_t given[TDI_MAX_PATH];
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, given, TDI_MAX_PATH))
        return false;
    DWORD length = GetFullPathNameW(given, CAPACITY, wide, NULL);
    if (length == 0 || length >= CAPACITY) {
        SetLastError(ERROR_INVALID_NAME);
        return false;
    }
    if (length > LONGEST_PLAIN_PATH && wcsncmp(wide, L"\\\\?\\", 4) != 0) {
        // C:\a becomes \\?\C:\a, and \\host\a becomes \\?\UNC\host\a.
        size_t dropped = wide[0] == L'\\';
        const wchar_t *prefix = dropped ? L"\\\\?\\UNC" : L"\\\\?\\";
        wmemmove(wide + wcslen(prefix), wide + dropped, length + 1 - dropped);
        wmemcpy(wide, prefix, wcslen(prefix));
    }
    return true;
}

bool tdi_narrow_path(const wchar_t *wide, char path[TDI_MAX_PATH]) {
    bool share = wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0;
    char *narrow = tdi_narrow(share ? wide + 7 : wcsncmp(wide, L"\\\\?\\", 4) == 0 ? wide + 4 : wide);
    if (!narrow)
        return tdi_windows_failure("convert", "a path");
    bool fits = tdi_path_format(path, "%s%s", share ? "/" : "", narrow);
    free(narrow);
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    size_t length = strlen(path);
    if (length > strlen("C:/") && path[length - 1] == '/')
        path[length - 1] = 0;
    return fits;
}

bool tdi_windows_failure(const char *verb, const char *subject) {
    DWORD code = GetLastError();
    wchar_t wide[512];
    DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    DWORD length = FormatMessageW(flags, NULL, code, 0, wide, TD_COUNT(wide), NULL);
    while (length > 0 && wcschr(L". \r\n", wide[length - 1]))
        length--;
    wide[length] = 0;
    char *reason = tdi_narrow(wide);
    td_error_set("cannot %s %s: %s (error %lu)", verb, subject, reason ? reason : "", code);
    free(reason);
    return false;
}
