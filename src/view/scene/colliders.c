// Colliders, as the convex pieces that physics makes of them.
#include "view/scene/physics.h"

#include "sim/physics/query/index.h"
#include "tandem/draw.h"

#define POSES_AT_ONCE 256
#define FILL 0.25f // of a colour, inside the outline

// The most of a tile map that is outlined: metres from the middle of the screen, and edges.
#define MAP_REACH 200.0f
#define MAP_LINKS 50000

// In screen units.
#define EDGE_WIDTH 1.5f
#define LEAST_OUTLINED 2.5f // half a piece; smaller ones are only filled
#define TICK_LENGTH 6.0f

static const td_Colour static_colour = {0.45f, 0.85f, 0.5f, 1}, kinematic_colour = {0.35f, 0.65f, 1, 1},
                       dynamic_colour = {1, 0.62f, 0.3f, 1}, bullet_colour = {1, 0.35f, 0.75f, 1},
                       mover_colour = {0.75f, 0.55f, 1, 1}, asleep_colour = {0.6f, 0.62f, 0.68f, 1},
                       sensor_colour = {1, 0.92f, 0.3f, 1}, off_colour = {0.6f, 0.62f, 0.68f, 0.3f},
                       bounds_colour = {1, 1, 1, 0.35f};

typedef struct Pen {
    td_Colour edge, fill;
    bool one_way;
} Pen;

const tdi_Form *tdi_sketch_form(tdi_Sketch *sketch, const tdi_Columns *columns, int row) {
    const tdi_FormSource source = tdi_form_source(columns, row);
    if (!tdi_collider_has_form(source.collider))
        return NULL;
    const tdi_Form **known = td_hash_map_get(&sketch->forms, &source.entity);
    if (known)
        return *known;
    tdi_Scene *scene = &sketch->canvas->scene;
    const uint64_t print = tdi_form_print(&source);
    tdi_ShownForm *shown = td_hash_map_put(&scene->forms, &print, NULL);
    if (!shown)
        return NULL;
    if (!shown->frame)
        shown->form = tdi_form_create(scene->forms.keys.allocator, &source);
    shown->frame = scene->frame;
    td_hash_map_put(&sketch->forms, &source.entity, &shown->form);
    return shown->form;
}

void tdi_scene_forget_forms(tdi_Scene *scene) {
    for (int i = scene->forms.keys.count - 1; i >= 0; i--) {
        const uint64_t print = ((const uint64_t *)scene->forms.keys.items)[i];
        const tdi_ShownForm *shown = (const tdi_ShownForm *)scene->forms.values.items + i;
        if (shown->frame == scene->frame)
            continue;
        tdi_form_destroy(scene->forms.keys.allocator, shown->form);
        td_hash_map_remove(&scene->forms, &print);
    }
}

static td_Colour colour_of(const tdi_Sketch *sketch, const tdi_Columns *columns, int row) {
    if (columns->role == TDI_ROLE_OFF)
        return off_colour;
    if (columns->flags & TDI_PIECE_SENSOR)
        return sensor_colour;
    tdi_Columns root;
    if (columns->role == TDI_ROLE_CHILD) {
        td_Entity top = tdi_root_of(sketch->world->store, columns->table->entities[row], &(tdi_Pose){0});
        row = tdi_columns_find(sketch->world, top, &root);
        columns = &root;
    }
    if (row < 0 || columns->role < TDI_ROLE_KINEMATIC)
        return static_colour;
    if (columns->role != TDI_ROLE_DYNAMIC)
        return columns->role == TDI_ROLE_MOVER ? mover_colour : kinematic_colour;
    if (columns->states[row].island)
        return asleep_colour;
    return columns->bodies && columns->bodies[row].bullet ? bullet_colour : dynamic_colour;
}

static td_Vec2 point_of(const tdi_Convex *convex, td_Vec2 local) {
    return td_vec2_add(convex->position, tdi_turned(convex->axis, local));
}

// It points out of the solid side.
static void draw_tick(const tdi_Sketch *sketch, td_Vec2 at, td_Vec2 normal, td_Colour colour) {
    tdi_sketch_line(sketch, at, td_vec2_add(at, td_vec2_scale(normal, TICK_LENGTH * sketch->unit)), 1,
                    colour);
}

static void draw_hull(const tdi_Sketch *sketch, const tdi_Convex *convex, float angle, const Pen *pen) {
    const tdi_Hull *hull = convex->hull;
    const bool closed = hull->count > 2;
    if (closed)
        td_draw_polygon(sketch->canvas, hull->vertices, hull->count, convex->position, angle, pen->fill);
    for (int i = 0; i < (closed ? hull->count : 1); i++)
        tdi_sketch_line(sketch, point_of(convex, hull->vertices[i]),
                        point_of(convex, hull->vertices[(i + 1) % hull->count]), EDGE_WIDTH, pen->edge);
    if (convex->kind == TDI_LINK && td_maxf(convex->half.x, convex->half.y) > LEAST_OUTLINED * sketch->unit)
        draw_tick(sketch, convex->position, tdi_turned(convex->axis, hull->normals[0]), pen->edge);
}

static void draw_plain(const tdi_Sketch *sketch, const tdi_Convex *convex, float angle, const Pen *pen) {
    const td_Vec2 half = td_vec2_add(convex->half, td_vec2(convex->radius, convex->radius));
    const td_DrawBox inside = {convex->position, td_vec2_scale(half, 2), pen->fill, angle, convex->radius};
    td_DrawBox boxes[] = {inside, inside};
    boxes[1].colour = pen->edge;
    if (td_minf(half.x, half.y) < LEAST_OUTLINED * sketch->unit) {
        td_draw_boxes(sketch->canvas, &boxes[1], 1);
        return;
    }
    boxes[1].outline = EDGE_WIDTH * sketch->unit;
    td_draw_boxes(sketch->canvas, boxes, 2);
    if (convex->kind == TDI_CIRCLE)
        tdi_sketch_line(sketch, convex->position, point_of(convex, td_vec2(half.x - boxes[1].outline, 0)), 1,
                        pen->edge);
}

static void draw_piece(const tdi_Sketch *sketch, tdi_Convex convex, float angle, const Pen *pen) {
    const tdi_Bounds bounds = tdi_convex_bounds(&convex, 0);
    if (!tdi_bounds_overlap(bounds, sketch->seen))
        return;
    if (sketch->parts & TD_SHOW_COLLIDERS) {
        (convex.hull ? draw_hull : draw_plain)(sketch, &convex, angle, pen);
        if (pen->one_way)
            draw_tick(sketch, point_of(&convex, td_vec2(0, convex.half.y + convex.radius)),
                      td_vec2_perpendicular(convex.axis), pen->edge);
    }
    if (sketch->parts & TD_SHOW_BOUNDS) {
        td_Vec2 size = td_vec2_add(td_vec2_sub(bounds.max, bounds.min), td_vec2(sketch->unit, sketch->unit));
        td_draw_boxes(sketch->canvas,
                      &(td_DrawBox){convex.position, size, bounds_colour, .outline = sketch->unit}, 1);
    }
}

typedef struct MapPen {
    const tdi_Sketch *sketch;
    td_Entity entity;
    Pen pen;
    int left;
} MapPen;

static bool draw_link(const tdi_Piece *piece, void *user) {
    MapPen *map = user;
    map->pen.one_way = piece->flags & TDI_PIECE_ONE_WAY;
    if (piece->entity == map->entity)
        draw_piece(map->sketch, piece->convex, td_vec2_angle(piece->convex.axis), &map->pen);
    return piece->entity != map->entity || --map->left > 0;
}

// As queries see it.
static void draw_map(const tdi_Sketch *sketch, td_Entity entity, Pen pen) {
    const td_Vec2 middle = td_vec2_lerp(sketch->seen.min, sketch->seen.max, 0.5f);
    const td_Vec2 reach = td_vec2_min(td_vec2_sub(sketch->seen.max, middle), td_vec2(MAP_REACH, MAP_REACH));
    const tdi_Index *index = tdi_index_of(sketch->world);
    if (index)
        tdi_index_overlap(index, (tdi_Bounds){td_vec2_sub(middle, reach), td_vec2_add(middle, reach)},
                          draw_link, &(MapPen){sketch, entity, pen, MAP_LINKS});
}

static void draw_collider(tdi_Sketch *sketch, const tdi_Columns *columns, int row, const td_Transform *pose) {
    const td_Collider *collider = &columns->colliders[row];
    const td_Vec2 axis = tdi_axis_of(pose->angle);
    const bool one_way = columns->flags & TDI_PIECE_ONE_WAY;
    Pen pen = {.edge = colour_of(sketch, columns, row), .one_way = one_way};
    pen.fill = pen.edge;
    pen.fill.a *= columns->flags & TDI_PIECE_SENSOR ? FILL / 2 : FILL;
    if (collider->shape == TD_COLLIDER_MAP)
        draw_map(sketch, columns->table->entities[row], pen);
    if (!tdi_collider_has_form(collider))
        draw_piece(sketch, tdi_convex_placed(tdi_plain_convex(collider), pose->position, axis), pose->angle,
                   &pen);
    const tdi_Form *form = tdi_sketch_form(sketch, columns, row);
    for (int i = 0; form && i < form->count; i++) {
        pen.one_way = one_way || (form->one_way && form->one_way[i]);
        draw_piece(sketch, tdi_convex_placed(form->convexes[i], pose->position, axis), pose->angle, &pen);
    }
}

static void draw_table(tdi_Sketch *sketch, const tdi_Columns *columns) {
    const tdi_Scene *scene = &sketch->canvas->scene;
    const Table *table = columns->table;
    td_Transform poses[POSES_AT_ONCE];
    for (int first = 0; first < table->count; first += POSES_AT_ONCE) {
        int count = table->count - first < POSES_AT_ONCE ? table->count - first : POSES_AT_ONCE;
        if (!td_past_blend(scene->past, table->entities + first, count, scene->alpha, poses))
            return;
        for (int i = 0; i < count; i++)
            draw_collider(sketch, columns, first + i, &poses[i]);
    }
}

void tdi_sketch_colliders(tdi_Sketch *sketch) {
    const Store *store = sketch->world->store;
    for (int i = 1; i < store->table_count; i++) {
        tdi_Columns columns;
        if (tdi_columns_of(sketch->world, store->tables[i], &columns) && columns.colliders &&
            columns.transforms)
            draw_table(sketch, &columns);
    }
}
