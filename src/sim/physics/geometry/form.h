// From a collider to convex shapes. A circle, box or capsule is one, and needs no memory. The rest are worked
// out into a form, which is a cache: it follows from the components alone.
#pragma once

#include "sim/physics/geometry/convex.h"
#include "tandem/memory.h"
#include "tandem/physics.h"
#include "tandem/tilemap.h"

// How a shape fills the plane, in the entity's frame.
typedef struct tdi_Extent {
    float area;
    td_Vec2 centre;
    float gyration; // the mean squared distance of its area from `centre`
} tdi_Extent;

static inline bool tdi_collider_has_form(const td_Collider *collider) {
    return collider->shape > TD_COLLIDER_CAPSULE;
}

// For a collider without a form, in the entity's frame.
static inline tdi_Convex tdi_plain_convex(const td_Collider *collider) {
    tdi_Convex convex = {collider->offset, {1, 0}, {0, 0}, collider->radius, TDI_CIRCLE, NULL};
    if (collider->shape == TD_COLLIDER_BOX) {
        convex.half = td_vec2_scale(collider->size, 0.5f);
        convex.radius = 0;
        convex.kind = TDI_BOX;
    } else if (collider->shape == TD_COLLIDER_CAPSULE && collider->size.y > 2 * collider->radius) {
        convex.half.y = collider->size.y / 2 - collider->radius;
        convex.kind = TDI_CAPSULE;
    }
    return convex;
}

static inline tdi_Extent tdi_plain_extent(const tdi_Convex *convex) {
    const float radius = convex->radius, square = radius * radius, length = convex->half.y;
    const float disc = TD_PIF * square;
    if (convex->kind == TDI_CIRCLE)
        return (tdi_Extent){disc, convex->position, square / 2};
    if (convex->kind == TDI_BOX)
        return (tdi_Extent){4 * convex->half.x * length, convex->position,
                            td_vec2_length_squared(convex->half) * (1.0f / 3)};
    // A cap's centroid lies 4r / 3pi beyond the end of the line.
    const float middle = 4 * radius * length;
    const float moment = middle * (square + length * length) / 3 +
                         disc * (square / 2 + length * (length + 8 * radius / (3 * TD_PIF)));
    return (tdi_Extent){disc + middle, convex->position, moment / (disc + middle)};
}

// From the entity's frame to the world. `local` is unturned.
static inline tdi_Convex tdi_convex_placed(tdi_Convex local, td_Vec2 position, td_Vec2 axis) {
    local.position = td_vec2_add(position, tdi_turned(axis, local.position));
    local.axis = axis;
    return local;
}

// The components that a form is made from. `outline`, `tiles` and `map` are null where the entity lacks them.
typedef struct tdi_FormSource {
    td_Entity entity;
    const td_Collider *collider;
    const td_Outline *outline;
    const td_Tiles *tiles;
    const td_TileMap *map;
    bool filled; // tiles become polygons that cover their inside, and not links round it
} tdi_FormSource;

#define TDI_MAX_FORM_PIECES (1 << 20)
#define TDI_MAX_POLYGON_POINTS 1024
#define TDI_MAX_LINE_POINTS (1 << 18) // of segments, a chain or a loop
#define TDI_MAX_TILES (1 << 22)

typedef struct tdi_Form {
    uint64_t print;
    int count;            // 0 for tiles that are all empty, and for a map, which has a terrain
    tdi_Convex *convexes; // in the entity's frame, the collider's offset included, and unturned
    bool *one_way;        // for each; null if none is
    tdi_Extent extent;    // lines have no area, and the centre and gyration of a wire
} tdi_Form;

// A hash of all that the form depends on, the same on every machine. The source need not have been checked.
uint64_t tdi_form_print(const tdi_FormSource *source);

// Null, with a message that names the entity and the field, for a bad source; and if memory runs out.
tdi_Form *tdi_form_create(td_Allocator *allocator, const tdi_FormSource *source);
// Null is ignored.
void tdi_form_destroy(td_Allocator *allocator, tdi_Form *form);
