#include "view/scene/order.h"

#include "sim/types/handle.h"
#include "tandem/query.h"

#define DIGIT_BITS 8
#define DIGITS (1 << DIGIT_BITS)

static uint64_t key_of(td_Entity entity, int32_t layer) {
    return (uint64_t)((uint32_t)layer ^ UINT32_C(0x80000000)) << 32 | tdi_handle_index(entity);
}

static bool gather(tdi_Scene *scene) {
    const td_World *world = td_past_latest(scene->past);
    td_Query query = {{td_read(TD_SHAPE), td_with(TD_TRANSFORM)}};
    td_array_resize(&scene->order, 0);
    for (td_Batch batch; td_query_next(world, &query, &batch);) {
        int first = scene->order.count;
        if (!td_array_resize(&scene->order, first + batch.count))
            return false;
        const td_Shape *shapes = td_column(&batch, TD_SHAPE);
        tdi_Drawn *drawn = (tdi_Drawn *)scene->order.items + first;
        for (int i = 0; i < batch.count; i++)
            drawn[i] = (tdi_Drawn){key_of(batch.entities[i], shapes[i].layer), batch.entities[i], &shapes[i]};
    }
    return true;
}

// The bits in which the keys differ, or none if they are in order already.
static uint64_t bits_to_sort(const tdi_Drawn *drawn, int count) {
    uint64_t differing = 0;
    bool sorted = true;
    for (int i = 1; i < count; i++) {
        differing |= drawn[i].key ^ drawn[0].key;
        sorted &= drawn[i - 1].key < drawn[i].key;
    }
    return sorted ? 0 : differing;
}

static void sort_by_digit(const tdi_Drawn *from, tdi_Drawn *to, int count, int shift) {
    int starts[DIGITS + 1] = {0};
    for (int i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (int digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (int i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

bool tdi_scene_order(tdi_Scene *scene) {
    if (!gather(scene))
        return false;
    int count = scene->order.count;
    uint64_t bits = bits_to_sort(scene->order.items, count);
    if (bits && !td_array_resize(&scene->shuffle, count))
        return false;
    for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((bits >> shift) % DIGITS == 0)
            continue;
        td_Array unsorted = scene->order;
        sort_by_digit(unsorted.items, scene->shuffle.items, count, shift);
        scene->order = scene->shuffle;
        scene->shuffle = unsorted;
    }
    return true;
}
