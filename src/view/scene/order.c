#include "view/scene/order.h"

#include "sim/types/handle.h"
#include "sim/world/world.h"
#include "tandem/query.h"
#include "tandem/tilemap.h"

#include <string.h>

#define DIGIT_BITS 8
#define DIGITS (1 << DIGIT_BITS)
#define AFTER_OBJECTS (UINT32_C(1) << (TDI_DRAWN_KIND_SHIFT - 1))
#define LAST_OBJECT (AFTER_OBJECTS / DIGITS - 1)

// `object` may be null. A digit of the slot parts the objects of different maps.
static uint64_t key_of(td_Entity entity, const td_MapObject *object, int32_t layer, tdi_DrawnKind kind) {
    uint32_t slot = tdi_handle_index(entity);
    uint32_t rank = object
                        ? (object->order < LAST_OBJECT ? object->order : LAST_OBJECT) * DIGITS + slot % DIGITS
                        : AFTER_OBJECTS | slot;
    return (uint64_t)((uint32_t)layer ^ UINT32_C(0x80000000)) << 32 | (uint32_t)kind << TDI_DRAWN_KIND_SHIFT |
           rank;
}

bool tdi_scene_add_map_layer(tdi_Scene *scene, td_Entity entity, int32_t depth, int index) {
    return td_array_push(&scene->order, &(tdi_Drawn){key_of(entity, NULL, depth, TDI_DRAWN_MAP_LAYER), entity,
                                                     .map_layer = index});
}

static void list_batch(const td_Batch *batch, td_Type type, const td_MapObject *objects, tdi_Drawn *drawn) {
    const td_Entity *entities = batch->entities;
    const td_Shape *shapes = type == TD_SHAPE ? td_column(batch, TD_SHAPE) : NULL;
    const td_Sprite *sprites = type == TD_SPRITE ? td_column(batch, TD_SPRITE) : NULL;
    for (int i = 0; shapes && i < batch->count; i++)
        drawn[i] =
            (tdi_Drawn){key_of(entities[i], objects ? objects + i : NULL, shapes[i].layer, TDI_DRAWN_SHAPE),
                        entities[i], .shape = &shapes[i]};
    for (int i = 0; sprites && i < batch->count; i++) {
        tdi_DrawnKind kind = sprites[i].y_sort ? TDI_DRAWN_SPRITE_BY_Y : TDI_DRAWN_SPRITE;
        drawn[i] = (tdi_Drawn){key_of(entities[i], objects ? objects + i : NULL, sprites[i].layer, kind),
                               entities[i], .sprite = &sprites[i]};
    }
}

static bool gather_type(tdi_Scene *scene, td_Type type) {
    const td_World *world = td_past_latest(scene->past);
    td_Query query = {{td_read(type), td_with(TD_TRANSFORM)}};
    bool knows_objects = world->access[TD_MAP_OBJECT];
    if (knows_objects)
        query.terms[2] = td_optional(td_read(TD_MAP_OBJECT));
    for (td_Batch batch; world->access[type] && td_query_next(world, &query, &batch);) {
        int first = scene->order.count;
        if (!td_array_resize(&scene->order, first + batch.count))
            return false;
        const td_MapObject *objects = knows_objects ? td_column(&batch, TD_MAP_OBJECT) : NULL;
        for (int i = 0; objects && i < batch.count; i++)
            scene->has_parallax |= objects[i].parallax.x != 1 || objects[i].parallax.y != 1;
        list_batch(&batch, type, objects, (tdi_Drawn *)scene->order.items + first);
    }
    return true;
}

static bool gather(tdi_Scene *scene) {
    scene->has_parallax = false;
    return gather_type(scene, TD_SHAPE) && gather_type(scene, TD_SPRITE);
}

// The bits in which the keys differ, or none if they are in order already.
static uint64_t bits_to_sort(const tdi_Drawn *drawn, int count) {
    uint64_t differing = 0;
    bool sorted = true;
    for (int i = 1; i < count; i++) {
        differing |= drawn[i].key ^ drawn[0].key;
        sorted &= drawn[i - 1].key <= drawn[i].key;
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

// Equal keys keep their order.
static bool sort(tdi_Scene *scene) {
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

// The higher, the less. It fits below a key's kind.
static uint32_t rank_of_height(float y) {
    uint32_t bits;
    y += 0.0f; // never -0
    memcpy(&bits, &y, sizeof bits);
    return (bits >> 31 ? bits : bits ^ INT32_MAX) >> (32 - TDI_DRAWN_KIND_SHIFT);
}

// Heights take the place of ranks, which then only settle ties.
static bool sort_by_height(tdi_Scene *scene) {
    tdi_Drawn *drawn = scene->order.items;
    bool is_needed = false;
    for (int i = 0; i < scene->order.count; i++) {
        if (tdi_drawn_kind(&drawn[i]) != TDI_DRAWN_SPRITE_BY_Y)
            continue;
        td_Transform pose;
        if (!td_past_blend(scene->past, &drawn[i].entity, 1, scene->alpha, &pose))
            return false;
        drawn[i].key = drawn[i].key >> TDI_DRAWN_KIND_SHIFT << TDI_DRAWN_KIND_SHIFT |
                       rank_of_height(pose.position.y + drawn[i].sprite->y_sort_offset * pose.scale.y);
        is_needed = true;
    }
    return !is_needed || sort(scene);
}

bool tdi_scene_order(tdi_Scene *scene) {
    return gather(scene) && sort(scene) && sort_by_height(scene);
}
