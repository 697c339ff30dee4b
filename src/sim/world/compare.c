// Comparing states that are not yet stores of the world's types.
#include "sim/store/compare.h"

#include "sim/store/state.h"
#include "sim/world/world.h"

#define LOAD_SCRATCH ((size_t)64 << 20)

static bool load(const td_World *world, const void *bytes, size_t size, Store *store) {
    const Foundation *foundation = world->foundation;
    td_FrameMemory *temporary = td_frame_memory_create(foundation->memory, "world", 1, LOAD_SCRATCH);
    bool loaded =
        temporary && tdi_store_init(store, &foundation->schema, foundation->copies, foundation->copies);
    store->max_alive = world->store->max_alive;
    tdi_FloatMode mode = tdi_float_mode_standard();
    loaded = loaded && tdi_store_add_singletons(store) &&
             tdi_store_load(store, td_frame_memory_allocator(temporary, 0), bytes, size);
    tdi_float_mode_restore(mode);
    td_frame_memory_destroy(temporary);
    return loaded;
}

// `spare` is filled where the state is in no store of this world yet.
static const Store *store_of(const td_World *world, tdi_State state, Store *spare) {
    if (!state.snapshot && !state.bytes)
        return world->store;
    if (!state.snapshot)
        return load(world, state.bytes, state.size, spare) ? spare : NULL;
    const Store *store = tdi_snapshot_store(state.snapshot);
    if (!store || store->schema == world->store->schema)
        return store;
    size_t size = 0;
    void *bytes = tdi_store_save(store, td_system_allocator(), &size);
    bool loaded = bytes && load(world, bytes, size, spare);
    td_release(td_system_allocator(), bytes, size, 1);
    return loaded ? spare : NULL;
}

int tdi_world_compare(const td_World *world, tdi_State a, tdi_State b, tdi_Difference *out, int capacity) {
    return tdi_world_compare_among(world, a, b, NULL, out, capacity);
}

int tdi_world_compare_among(const td_World *world, tdi_State a, tdi_State b, const tdi_FieldFilter *filter,
                            tdi_Difference *out, int capacity) {
    if (!tdi_check_owner(world, __func__))
        return -1;
    Store spares[2] = {0};
    const Store *first = store_of(world, a, &spares[0]);
    const Store *second = first ? store_of(world, b, &spares[1]) : NULL;
    int count = second ? tdi_store_compare(first, second, filter, out, capacity) : -1;
    tdi_store_free(&spares[0]);
    tdi_store_free(&spares[1]);
    return count;
}
