#include "host/script/vm/natives.h"

#include <string.h>

// clang-format off
#define LISTS(LIST) \
    LIST(vm) \
    LIST(overtime) \
    LIST(zones) \
    LIST(features) \
    LIST(probes) \
    LIST(library) \
    LIST(data_types) \
    LIST(data_references) \
    LIST(data_values) \
    LIST(data_assets) \
    LIST(data_trees) \
    LIST(data_migration) \
    LIST(data_collections) \
    LIST(systems) \
    LIST(staging) \
    LIST(entities) \
    LIST(bodies) \
    LIST(tilemaps) \
    LIST(data_sheets) \
    LIST(flow) \
    LIST(joints) \
    LIST(scenes) \
    LIST(offers) \
    LIST(scripts) \
    LIST(test) \
    LIST(test_saves) \
    LIST(console) \
    LIST(generated) \
    VIEW_LISTS(LIST)

#if TANDEM_HAS_VIEW
#define VIEW_LISTS(LIST) LIST(view_drawing) LIST(view_queue) LIST(view_textures) LIST(view_loop) LIST(view_past) \
    LIST(view_loading) LIST(view_saves)
#else
#define VIEW_LISTS(LIST)
#endif
// clang-format on

#define DECLARE(list) extern const tdi_Native tdi_natives_##list[];
#define NAME(list) tdi_natives_##list,

LISTS(DECLARE)

const tdi_Native *tdi_native_find(const char *name) {
    static const tdi_Native *const lists[] = {LISTS(NAME)};
    for (int i = 0; i < TD_COUNT(lists); i++)
        for (const tdi_Native *native = lists[i]; native->name; native++)
            if (strcmp(native->name, name) == 0)
                return native;
    return NULL;
}
