// Lists, grids, sets, maps and text, owned by the component or singleton that holds them.
//
// Whoever may write the owner may change its collections, on any thread. A change ends the life of
// pointers into the collection. A null value stands for the element type's default.
//
// A value that is only passed to the engine to be copied, such as a message, may borrow: point `items`,
// `cells` or `chars` at your own memory and leave `type` zero.
#pragma once

#include "tandem/types.h"

/// The most elements in one collection, or bytes in one text.
#define TD_MAX_ELEMENTS (1 << 26)

typedef struct td_List {
    void *items;
    int32_t count;
    td_Type type;
} td_List;

/// Returns the new last element.
TD_API void *td_list_push(td_World *world, td_List *list, const void *value);
/// `index` is 0 to `count`. Returns the new element.
TD_API void *td_list_insert(td_World *world, td_List *list, int index, const void *value);
/// Keeps the order of the others.
TD_API bool td_list_remove(td_World *world, td_List *list, int index);
TD_API bool td_list_resize(td_World *world, td_List *list, int count);

typedef struct td_Grid {
    void *cells; ///< row after row
    int32_t count;
    td_Type type;
    int32_t width, height;
} td_Grid;

/// Cells keep their x and y; new ones take the default.
TD_API bool td_grid_resize(td_World *world, td_Grid *grid, int width, int height);

/// Keys with values, in the order in which the keys were first put.
typedef struct td_Map {
    void *storage;
    int32_t count;
    td_Type type;
} td_Map;

/// A map without values: use the td_map_ functions, with null for every value.
typedef td_Map td_Set;

/// Adds the key or replaces its value. Returns the stored value, or for a set the stored key.
TD_API void *td_map_put(td_World *world, td_Map *map, const void *key, const void *value);
/// The stored value, for a set the stored key, or null. It may be written by whoever may write the map.
TD_API void *td_map_get(const td_World *world, const td_Map *map, const void *key);
/// Whether the key was there. Removing is safe during td_map_next().
TD_API bool td_map_remove(td_World *world, td_Map *map, const void *key);
TD_API bool td_map_clear(td_World *world, td_Map *map);

/// Start it zeroed.
typedef struct td_MapCursor {
    const void *key;
    void *value;
    int32_t next;
} td_MapCursor;

TD_API bool td_map_next(const td_World *world, const td_Map *map, td_MapCursor *cursor);

typedef struct td_Text {
    const char *chars; ///< may be null while `length` is 0; td_text() never is
    int32_t length;    ///< in bytes
    td_Type type;
} td_Text;

/// The text with a terminator.
static inline const char *td_text(const td_Text *text) {
    return text->length ? text->chars : "";
}

TD_API bool td_text_set(td_World *world, td_Text *text, const char *chars);
TD_API bool td_text_append(td_World *world, td_Text *text, const char *chars);
