#include "base/platform/library.h"

#include "base/platform/windows/wide.h"

#include <string.h>

// As on Linux, a bare name is looked for where the system keeps libraries.
static HMODULE load(const char *path) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    if (strpbrk(path, TDI_PATH_SEPARATORS))
        return tdi_widen_path(path, wide) ? LoadLibraryExW(wide, NULL, LOAD_WITH_ALTERED_SEARCH_PATH) : NULL;
    bool valid = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, TDI_MAX_WIDE_PATH);
    return valid ? LoadLibraryExW(wide, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS) : NULL;
}

tdi_Library *tdi_library_open(const char *path) {
    // A broken library would otherwise open a dialogue box.
    DWORD mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
    HMODULE module = load(path);
    if (!module)
        tdi_windows_failure("load", path);
    SetThreadErrorMode(mode, NULL);
    return (tdi_Library *)module;
}

void *tdi_library_symbol(tdi_Library *library, const char *name) {
    void *symbol = (void *)GetProcAddress((HMODULE)library, name);
    if (!symbol)
        td_error_set("the library does not export %s", name);
    return symbol;
}

// From the first writable section to the last. Those between can be read too.
const void *tdi_library_variables(tdi_Library *library, size_t *size) {
    const char *base = (const char *)library;
    const IMAGE_NT_HEADERS *headers = (const void *)(base + ((const IMAGE_DOS_HEADER *)library)->e_lfanew);
    const IMAGE_SECTION_HEADER *sections = IMAGE_FIRST_SECTION(headers);
    size_t start = 0, end = 0;
    for (int i = 0; i < headers->FileHeader.NumberOfSections; i++) {
        if (sections[i].Characteristics & IMAGE_SCN_MEM_WRITE) {
            start = start ? start : sections[i].VirtualAddress;
            end = (size_t)sections[i].VirtualAddress + sections[i].Misc.VirtualSize;
        }
    }
    *size = end - start;
    return base + start;
}

void tdi_library_close(tdi_Library *library) {
    if (library)
        FreeLibrary((HMODULE)library);
}
