#include "base/platform/library.h"

#include <dlfcn.h>
#include <link.h>

tdi_Library *tdi_library_open(const char *path) {
    tdi_Library *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        td_error_set("cannot load %s: %s", path, dlerror());
    return library;
}

void *tdi_library_symbol(tdi_Library *library, const char *name) {
    void *symbol = dlsym(library, name);
    if (!symbol)
        td_error_set("the library does not export %s", name);
    return symbol;
}

typedef struct Variables {
    const struct link_map *map;
    const void *start;
    size_t size;
} Variables;

// Where there are two writable segments, the first is only for the loader.
static int find_variables(struct dl_phdr_info *info, size_t info_size, void *user) {
    (void)info_size;
    Variables *found = user;
    if (info->dlpi_addr != found->map->l_addr)
        return 0;
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum; part++)
        if (part->p_type == PT_LOAD && part->p_flags & PF_W)
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
            *found = (Variables){found->map, (const void *)(info->dlpi_addr + part->p_vaddr), part->p_memsz};
    return 1;
}

const void *tdi_library_variables(tdi_Library *library, size_t *size) {
    Variables found = {0};
    if (dlinfo(library, RTLD_DI_LINKMAP, (void *)&found.map) == 0)
        dl_iterate_phdr(find_variables, &found);
    *size = found.size;
    return found.start;
}

void tdi_library_close(tdi_Library *library) {
    if (library)
        dlclose(library);
}
