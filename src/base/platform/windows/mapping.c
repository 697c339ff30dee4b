#include "base/platform/mapping.h"

#include "base/platform/windows/wide.h"

static bool map(tdi_Mapping *mapping, HANDLE file, const char *path) {
    LARGE_INTEGER size;
    if (!GetFileSizeEx(file, &size))
        return tdi_windows_failure("read", path);
    *mapping = (tdi_Mapping){.size = (size_t)size.QuadPart};
    if (size.QuadPart == 0)
        return true;
    HANDLE section = CreateFileMappingW(file, NULL, PAGE_READONLY, 0, 0, NULL);
    mapping->bytes = section ? MapViewOfFile(section, FILE_MAP_READ, 0, 0, 0) : NULL;
    bool mapped = mapping->bytes || tdi_windows_failure("map", path);
    if (section)
        CloseHandle(section);
    return mapped;
}

bool tdi_mapping_open(tdi_Mapping *mapping, const char *path) {
    wchar_t wide[TDI_MAX_WIDE_PATH];
    if (!tdi_widen_path(path, wide))
        return tdi_windows_failure("read", path);
    HANDLE file =
        CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) // NOLINT(performance-no-int-to-ptr): the system's own constant
        return tdi_windows_failure("read", path);
    bool mapped = map(mapping, file, path);
    CloseHandle(file);
    return mapped;
}

void tdi_mapping_close(tdi_Mapping *mapping) {
    if (mapping->bytes)
        UnmapViewOfFile(mapping->bytes);
}

// Windows lets nobody shorten a file that is mapped.
bool tdi_mapping_is_whole(const tdi_Mapping *mapping) {
    (void)mapping;
    return true;
}

// Unlocking pages that are not locked takes them out of the working set.
void tdi_mapping_forget_pages(const tdi_Mapping *mapping) {
    VirtualUnlock((void *)mapping->bytes, mapping->size);
}
