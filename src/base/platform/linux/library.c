#include "base/platform/library.h"

#include <dlfcn.h>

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

void tdi_library_close(tdi_Library *library) {
    if (library)
        dlclose(library);
}
