#include "sim/physics/geometry/form.h"

#include "sim/physics/check.h"
#include "sim/physics/geometry/form_draft.h"

#include <float.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct Piece {
    tdi_Convex convex;
    tdi_Hull hull;
    bool one_way;
} Piece;

tdi_Moments tdi_polygon_moments(const tdi_Spot *corners, int count) {
    tdi_Moments sum = {0};
    for (int i = 1; i + 1 < count; i++) {
        const tdi_Spot a = tdi_spot_sub(corners[i], corners[0]), b = tdi_spot_sub(corners[i + 1], corners[0]);
        const double area = (a.x * b.y - a.y * b.x) / 2;
        sum.amount += area;
        sum.first.x += area * (a.x + b.x) / 3;
        sum.first.y += area * (a.y + b.y) / 3;
        sum.second += area * (tdi_spot_dot(a, a) + tdi_spot_dot(a, b) + tdi_spot_dot(b, b)) / 6;
    }
    return sum;
}

tdi_Spot tdi_polygon_centroid(const tdi_Spot *corners, int count) {
    const tdi_Moments moments = tdi_polygon_moments(corners, count);
    return (tdi_Spot){corners[0].x + moments.first.x / moments.amount,
                      corners[0].y + moments.first.y / moments.amount};
}

void tdi_moments_add(tdi_Moments *sum, tdi_Moments part, tdi_Spot about) {
    sum->amount += part.amount;
    sum->first.x += part.first.x + part.amount * about.x;
    sum->first.y += part.first.y + part.amount * about.y;
    sum->second +=
        part.second + 2 * tdi_spot_dot(part.first, about) + part.amount * tdi_spot_dot(about, about);
}

static td_Vec2 rounded(tdi_Spot spot) {
    return td_vec2((float)spot.x, (float)spot.y);
}

static td_Vec2 with_offset(const tdi_FormDraft *draft, tdi_Spot spot) {
    const td_Vec2 offset = draft->source->collider->offset;
    return rounded((tdi_Spot){spot.x + offset.x, spot.y + offset.y});
}

static Piece *add_piece(tdi_FormDraft *draft, tdi_ConvexKind kind, const tdi_Spot *corners, int count,
                        tdi_Spot centre) {
    if (draft->pieces.count == TDI_MAX_FORM_PIECES) {
        tdi_physics_blame(draft->source->entity,
                          "Tiles.cells has more than %d straight edges; expected fewer, so share them among "
                          "several entities",
                          TDI_MAX_FORM_PIECES);
        return NULL;
    }
    Piece piece = {.convex = {.position = with_offset(draft, centre), .axis = {1, 0}, .kind = kind},
                   .hull = {.count = count, .inner = count > 2 ? FLT_MAX : 0}};
    for (int i = 0; i < count; i++) {
        const tdi_Spot edge = tdi_spot_sub(corners[(i + 1) % count], corners[i]);
        const double length = __builtin_sqrt(tdi_spot_dot(edge, edge));
        const tdi_Spot vertex = tdi_spot_sub(corners[i], centre),
                       normal = {edge.y / length, -edge.x / length};
        const td_Vec2 kept = rounded(vertex);
        piece.hull.vertices[i] = kept;
        piece.hull.normals[i] = rounded(normal);
        piece.hull.inner = td_clampf((float)tdi_spot_dot(vertex, normal), 0, piece.hull.inner);
        piece.convex.half = td_vec2_max(piece.convex.half, td_vec2(td_absf(kept.x), td_absf(kept.y)));
    }
    return td_array_push(&draft->pieces, &piece);
}

bool tdi_draft_polygon(tdi_FormDraft *draft, const tdi_Spot *corners, int count) {
    const tdi_Moments moments = tdi_polygon_moments(corners, count);
    if (moments.amount <= 0)
        return true;
    tdi_moments_add(&draft->area, moments, corners[0]);
    return add_piece(draft, TDI_POLYGON, corners, count, tdi_polygon_centroid(corners, count));
}

static tdi_Spot middle_of(const tdi_Spot ends[2]) {
    return (tdi_Spot){(ends[0].x + ends[1].x) / 2, (ends[0].y + ends[1].y) / 2};
}

static Piece *add_line(tdi_FormDraft *draft, tdi_ConvexKind kind, const tdi_Spot ends[2]) {
    const double square = tdi_spot_squared_distance(ends[0], ends[1]), length = __builtin_sqrt(square);
    tdi_moments_add(&draft->length, (tdi_Moments){length, {0, 0}, length * square / 12}, middle_of(ends));
    return add_piece(draft, kind, ends, 2, middle_of(ends));
}

bool tdi_draft_segment(tdi_FormDraft *draft, tdi_Spot from, tdi_Spot to) {
    return add_line(draft, TDI_SEGMENT, (tdi_Spot[]){from, to});
}

bool tdi_draft_link(tdi_FormDraft *draft, const tdi_Spot path[4], bool one_way) {
    Piece *piece = add_line(draft, TDI_LINK, path + 1);
    if (!piece)
        return false;
    piece->hull.vertices[2] = rounded(tdi_spot_sub(path[0], middle_of(path + 1)));
    piece->hull.vertices[3] = rounded(tdi_spot_sub(path[3], middle_of(path + 1)));
    piece->one_way = one_way;
    return true;
}

uint64_t tdi_form_print(const tdi_FormSource *source) {
    const td_Collider *collider = source->collider;
    struct {
        int32_t shape, width, height;
        td_Vec2 offset, size;
    } head = {(int32_t)collider->shape, -1, -1, collider->offset, {0, 0}};
    const void *data = NULL;
    size_t size = 0;
    if (collider->shape == TD_COLLIDER_TILES && source->tiles) {
        const td_Grid *grid = &source->tiles->cells;
        head.shape = source->filled ? -head.shape : head.shape;
        head.size = collider->size;
        head.width = grid->width;
        head.height = grid->height;
        data = grid->cells;
        size = (size_t)grid->width * (size_t)grid->height;
    } else if (collider->shape == TD_COLLIDER_MAP) {
        data = source->map ? &source->map->map : NULL;
        size = source->map ? sizeof(td_Asset) : 0;
    } else if (collider->shape != TD_COLLIDER_TILES && source->outline) {
        head.width = source->outline->points.count;
        data = source->outline->points.items;
        size = (size_t)head.width * sizeof(td_Vec2);
    }
    const uint64_t print = XXH3_64bits(&head, sizeof head);
    return size ? XXH3_64bits_withSeed(data, size, print) : print;
}

static tdi_Extent extent_of(const tdi_FormDraft *draft) {
    const tdi_Moments *moments = draft->area.amount > 0 ? &draft->area : &draft->length;
    if (moments->amount == 0)
        return (tdi_Extent){.centre = draft->source->collider->offset};
    const tdi_Spot centre = {moments->first.x / moments->amount, moments->first.y / moments->amount};
    const double gyration = moments->second / moments->amount - tdi_spot_dot(centre, centre);
    return (tdi_Extent){(float)draft->area.amount, with_offset(draft, centre), td_maxf((float)gyration, 0)};
}

static size_t size_of_form(int count) {
    return sizeof(tdi_Form) + (size_t)count * (sizeof(tdi_Convex) + sizeof(tdi_Hull) + sizeof(bool));
}

static tdi_Form *finish(const tdi_FormDraft *draft) {
    const int count = draft->pieces.count;
    tdi_Form *form = td_allocate(draft->allocator, size_of_form(count), _Alignof(tdi_Form));
    if (!form)
        return NULL;
    *form =
        (tdi_Form){tdi_form_print(draft->source), count, (tdi_Convex *)(form + 1), NULL, extent_of(draft)};
    tdi_Hull *hulls = (tdi_Hull *)(form->convexes + count);
    bool *one_way = (bool *)(hulls + count);
    const Piece *pieces = draft->pieces.items;
    for (int i = 0; i < count; i++) {
        hulls[i] = pieces[i].hull;
        form->convexes[i] = pieces[i].convex;
        form->convexes[i].hull = &hulls[i];
        one_way[i] = pieces[i].one_way;
        if (one_way[i])
            form->one_way = one_way;
    }
    return form;
}

tdi_FormDraft tdi_draft_begin(td_Allocator *allocator, const tdi_FormSource *source) {
    return (tdi_FormDraft){source, allocator, td_array(allocator, sizeof(Piece))};
}

tdi_Form *tdi_draft_end(tdi_FormDraft *draft, bool is_whole) {
    tdi_Form *form = is_whole ? finish(draft) : NULL;
    td_array_free(&draft->pieces);
    return form;
}

tdi_Form *tdi_form_create(td_Allocator *allocator, const tdi_FormSource *source) {
    if (!tdi_check_collider(source->entity, source->collider))
        return NULL;
    const td_ColliderShape shape = source->collider->shape;
    if (shape == TD_COLLIDER_MAP && !source->map) {
        tdi_physics_blame(source->entity, "Collider.shape is \"map\", but it has no TileMap; expected one");
        return NULL;
    }
    tdi_FormDraft draft = tdi_draft_begin(allocator, source);
    return tdi_draft_end(
        &draft, shape == TD_COLLIDER_MAP ||
                    (shape == TD_COLLIDER_TILES ? tdi_draft_tiles(&draft) : tdi_draft_outline(&draft)));
}

void tdi_form_destroy(td_Allocator *allocator, tdi_Form *form) {
    if (form)
        td_release(allocator, form, size_of_form(form->count), _Alignof(tdi_Form));
}
