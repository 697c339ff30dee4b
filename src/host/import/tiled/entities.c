// The scene of a map: one entity that shows it, and one for each object, in metres and y-up.
#include "base/assets/kinds/map_layout.h"
#include "host/import/tiled/import.h"

#include <math.h>
#include <stdio.h>

// A record that is being filled. Once something cannot be made, its node is null.
typedef struct Record {
    tdi_TiledImport *in;
    tdi_Origin origin;
    tdi_Node *node;
} Record;

static void put(Record record, const char *key, tdi_Node *value) {
    if (record.node)
        tdi_tiled_made(record.in, tdi_node_append(record.in->arena, record.node, key, value));
}

static Record put_record(Record holder, const char *key) {
    Record record = {holder.in, holder.origin, tdi_node(holder.in->arena, holder.origin, TD_DATA_RECORD)};
    put(holder, key, record.node);
    return record;
}

static void put_text(Record record, const char *key, const char *text) {
    put(record, key, tdi_node_text(record.in->arena, record.origin, text));
}

static void put_integer(Record record, const char *key, int64_t integer) {
    put(record, key, tdi_node_integer(record.in->arena, record.origin, integer));
}

static void put_flag(Record record, const char *key, bool flag) {
    if (flag)
        put(record, key, tdi_node_bool(record.in->arena, record.origin, true));
}

static tdi_Node *number(Record record, float value) {
    return tdi_node_number(record.in->arena, record.origin, value + 0.0f); // never -0
}

static tdi_Node *numbers(Record record, const float *values, int count) {
    tdi_Node *list = tdi_node(record.in->arena, record.origin, TD_DATA_LIST);
    for (int i = 0; i < count; i++)
        if (!tdi_node_push(record.in->arena, list, number(record, values[i])))
            return NULL;
    return list;
}

static void put_pair(Record record, const char *key, td_Vec2 pair) {
    put(record, key, numbers(record, (float[]){pair.x, pair.y}, 2));
}

static void put_map_asset(Record record, const char *key) {
    char id[24];
    snprintf(id, sizeof id, "@%llx", (unsigned long long)tdi_cooking_id(record.in->cooking));
    put_text(record, key, id);
}

// A copy of the holder of the members alone, which may be shared.
static void put_properties(Record entity, const tdi_Node *properties, const char *left_out) {
    if (!properties || !tdi_tiled_spend_on(entity.in, properties))
        return;
    Record copy = put_record(entity, "properties");
    for (int i = 0; copy.node && i < properties->count; i++)
        if (!left_out || strcmp(properties->items[i]->key, left_out) != 0)
            tdi_tiled_made(entity.in, tdi_node_push(entity.in->arena, copy.node, properties->items[i]));
}

static td_Affine scaling(float x, float y) {
    return (td_Affine){{x, 0}, {0, y}};
}

static td_Affine moving(td_Vec2 by) {
    return (td_Affine){{1, 0}, {0, 1}, by};
}

static td_Vec2 in_metres(const tdi_Map *map, td_Vec2 pixels) {
    return td_vec2(pixels.x / map->pixels_per_metre, pixels.y / map->pixels_per_metre);
}

static void put_transform(Record entity, const tdi_TiledLayer *layer, td_Vec2 pixel, float degrees) {
    Record transform = put_record(entity, "Transform");
    td_Vec2 place = in_metres(&entity.in->map, td_vec2_add(pixel, layer->cooked.offset));
    put_pair(transform, "position", td_vec2(place.x, -place.y));
    double turns = degrees / 360.0;
    if (turns != 0)
        put(transform, "angle", number(entity, (float)((floor(turns + 0.5) - turns) * 2 * TD_PI)));
}

// `frame` takes the shape's own pixels to the entity's metres.
static void put_outline(Record entity, tdi_TiledObject object, td_Affine frame) {
    tdi_tiled_skew(entity.in, &object, frame);
    tdi_Node *points = tdi_node(entity.in->arena, entity.origin, TD_DATA_LIST);
    for (int i = 0; i < object.point_count && tdi_tiled_spend(entity.in, entity.origin, 1); i++) {
        td_Vec2 point = td_vec2_add(object.points[i], frame.origin);
        tdi_tiled_made(entity.in, tdi_node_push(entity.in->arena, points,
                                                numbers(entity, (float[]){point.x, point.y}, 2)));
    }
    put(put_record(entity, "Outline"), "points", points);
}

static bool has_points(const tdi_MapShape *shape) {
    return shape->kind == TDI_MAP_POLYGON || shape->kind == TDI_MAP_POLYLINE;
}

// What has no extent gets the default collider.
static void put_collider(Record entity, tdi_TiledObject object, td_Affine frame) {
    tdi_MapShape *shape = &object.shape;
    if (shape->kind >= TDI_MAP_TEXT)
        shape->kind = TDI_MAP_RECTANGLE;
    Record collider = put_record(entity, "Collider");
    td_Vec2 size = {fabsf(frame.x.x * shape->size.x), fabsf(frame.y.y * shape->size.y)};
    bool is_upright = frame.x.y == 0 && frame.y.x == 0 && !has_points(shape);
    bool is_round = shape->kind == TDI_MAP_ELLIPSE ? size.x == size.y
                                                   : shape->kind == TDI_MAP_CAPSULE && size.x <= size.y;
    if (!has_points(shape) && (shape->kind == TDI_MAP_POINT || shape->size.x == 0 || shape->size.y == 0)) {
        put_text(collider, "shape", "circle");
    } else if (is_upright && shape->kind == TDI_MAP_RECTANGLE) {
        put_text(collider, "shape", "box");
        put_pair(collider, "size", size);
    } else if (is_upright && is_round) {
        put_text(collider, "shape", size.x == size.y ? "circle" : "capsule");
        put(collider, "radius", number(entity, size.x / 2));
        put_pair(collider, "size", size);
    } else {
        put_text(collider, "shape", shape->kind == TDI_MAP_POLYLINE ? "segments" : "polygon");
        put_outline(entity, object, frame);
        return;
    }
    put_pair(collider, "offset", td_affine_point(frame, td_vec2_scale(shape->size, 0.5f)));
}

static bool is_about_colliding(const tdi_Node *property) {
    const char *key = property->key;
    return strcmp(key, "Collider") == 0 || strncmp(key, "Collider.", 9) == 0 || strcmp(key, "Sensor") == 0 ||
           strcmp(key, "OneWay") == 0;
}

static bool is_refusal(const tdi_Node *property) {
    return property && property->kind == TD_DATA_BOOL && !property->flag;
}

static bool is_one_way(const tdi_TiledObject *object) {
    return tdi_tiled_is_set(object->properties, "one_way");
}

static bool asks_for_collider(const tdi_TiledObject *object) {
    const tdi_Node *properties = object->properties;
    bool asks = strcmp(object->kind, "Collider") == 0 || strcmp(object->kind, "Sensor") == 0 ||
                tdi_tiled_is_set(properties, "solid") || is_one_way(object);
    for (int i = 0; properties && i < properties->count; i++)
        asks |= is_about_colliding(properties->items[i]) && !is_refusal(properties->items[i]);
    return asks && !is_refusal(tdi_node_get(properties, "Collider"));
}

static tdi_Node *select_properties(tdi_TiledImport *in, const tdi_Node *properties,
                                   bool (*wants)(const tdi_Node *)) {
    tdi_Node *selection = NULL;
    for (int i = 0; properties && i < properties->count; i++) {
        if (!wants(properties->items[i]))
            continue;
        if (!selection)
            selection = tdi_node(in->arena, properties->origin, TD_DATA_RECORD);
        tdi_tiled_made(in, tdi_node_push(in->arena, selection, properties->items[i]));
    }
    return selection;
}

// The tile's first collision shape is the entity's, and each of the others a child's.
static void put_tile_colliders(Record entity, const tdi_TiledObject *object, const tdi_MapTile *tile,
                               td_Vec2 size) {
    const tdi_TiledTileNotes *notes = tdi_tiled_tile_notes(entity.in, tile->number);
    td_Vec2 own = {tile->width, tile->height};
    td_Affine frame =
        td_affine_mul(scaling(size.x / own.x, -size.y / own.y), moving(td_vec2_scale(own, -0.5f)));
    Record children = {0};
    int count = 0;
    for (int i = 0; i < notes->shape_count && tdi_tiled_spend(entity.in, entity.origin, 8); i++) {
        const tdi_TiledObject *part = &notes->shapes[i];
        if (part->shape.kind == TDI_MAP_POINT)
            continue;
        Record holder = entity;
        if (count++) {
            char name[32];
            snprintf(name, sizeof name, "collider-%d", count);
            children = count == 2 ? put_record(entity, "children") : children;
            holder = put_record(children, name);
            put_record(holder, "Transform");
            put_properties(holder, select_properties(entity.in, object->properties, is_about_colliding),
                           NULL);
        }
        td_Affine pose = td_affine_mul(moving(part->shape.position), tdi_map_turn(part->shape.degrees));
        put_collider(holder, *part, td_affine_mul(frame, pose));
        if (is_one_way(object) || is_one_way(part))
            put_record(holder, "OneWay");
    }
    if (count)
        return;
    put_collider(entity, (tdi_TiledObject){.shape = {TDI_MAP_RECTANGLE, .size = own}}, frame);
    if (is_one_way(object))
        put_record(entity, "OneWay");
}

static void put_sprite(Record entity, const tdi_TiledLayer *layer, const tdi_MapShape *shape, td_Vec2 size) {
    Record sprite = put_record(entity, "Sprite");
    put_map_asset(sprite, "image");
    put_integer(sprite, "frame", shape->cell & TDI_CELL_NUMBER);
    put_integer(sprite, "layer", layer->cooked.depth);
    put_pair(sprite, "size", td_vec2(fabsf(size.x), fabsf(size.y)));
    put_flag(sprite, "y_sort", layer->cooked.is_sorted_by_y);
    if (layer->cooked.is_sorted_by_y)
        put(sprite, "y_sort_offset", number(entity, -fabsf(size.y) / 2));
    put_flag(sprite, "flip_x", size.x < 0);
    put_flag(sprite, "flip_y", size.y < 0);
    td_Colour tint = layer->cooked.tint;
    tint.a *= layer->cooked.opacity * shape->opacity;
    if (tint.r < 1 || tint.g < 1 || tint.b < 1 || tint.a < 1)
        put(sprite, "tint", numbers(entity, (float[]){tint.r, tint.g, tint.b, tint.a}, 4));
}

// How far a cell's flags turn its picture, clockwise.
static float degrees_of_cell(const tdi_Map *map, uint32_t cell) {
    if (map->orientation != TDI_HEXAGONAL)
        return cell & TDI_CELL_DIAGONAL ? 90 : 0;
    return (cell & TDI_CELL_DIAGONAL ? 60.0f : 0) + (cell & TDI_CELL_TURN_120 ? 120.0f : 0);
}

static void place_tile(Record entity, const tdi_Map *map, const tdi_TiledLayer *layer,
                       const tdi_TiledObject *object) {
    const tdi_MapShape *shape = &object->shape;
    const tdi_MapTile *tile = tdi_map_tile(map, shape->cell);
    float turn = degrees_of_cell(map, shape->cell);
    td_Vec2 centre = td_affine_point(tdi_map_object_quad(map, shape, tile), td_vec2(0.5f, 0.5f));
    put_transform(entity, layer, centre, shape->degrees + turn);
    td_Affine upright =
        td_affine_mul(tdi_map_turn(-turn), tdi_map_tile_quad(map, tile, shape->cell, shape->size));
    td_Vec2 size = in_metres(map, td_vec2(upright.x.x, upright.y.y)); // below 0 where it is flipped
    if (shape->is_visible && layer->cooked.is_visible &&
        !is_refusal(tdi_node_get(object->properties, "Sprite")))
        put_sprite(entity, layer, shape, size);
    if (asks_for_collider(object))
        put_tile_colliders(entity, object, tile, size);
}

static void place_shape(Record entity, const tdi_Map *map, const tdi_TiledLayer *layer,
                        const tdi_TiledObject *object) {
    const tdi_MapShape *shape = &object->shape;
    td_Affine space = tdi_map_object_space(map), axes = {space.x, space.y};
    if (shape->kind >= TDI_MAP_TEXT)
        axes = td_affine_identity();
    td_Vec2 centre = td_vec2_scale(shape->size, has_points(shape) || shape->kind == TDI_MAP_POINT ? 0 : 0.5f);
    td_Vec2 arm = td_affine_vector(tdi_map_turn(shape->degrees), td_affine_vector(axes, centre));
    put_transform(entity, layer, td_vec2_add(td_affine_point(space, shape->position), arm), shape->degrees);
    td_Vec2 metre = in_metres(map, td_vec2(1, -1));
    td_Affine frame =
        td_affine_mul(scaling(metre.x, metre.y), td_affine_mul(axes, moving(td_vec2_scale(centre, -1))));
    if (asks_for_collider(object))
        put_collider(entity, *object, frame);
    else if (has_points(shape))
        put_outline(entity, *object, frame);
    if (is_one_way(object))
        put_record(entity, "OneWay");
}

static void fill_entity(Record entity, const tdi_Map *map, const tdi_TiledLayer *layer,
                        const tdi_TiledObject *object, int order) {
    const tdi_Node *prefab = tdi_node_get(object->properties, "prefab");
    if (prefab && prefab->kind == TD_DATA_TEXT && *prefab->text)
        put(entity, "prefab", tdi_node_copy(entity.in->arena, prefab));
    (tdi_map_tile(map, object->shape.cell) ? place_tile : place_shape)(entity, map, layer, object);
    Record about = put_record(entity, "MapObject");
    put_text(about, "name", object->name);
    put_text(about, "kind", object->kind);
    put_integer(about, "id", object->shape.id);
    put_pair(about, "size", in_metres(map, object->shape.size));
    put_integer(about, "order", order);
    put_text(about, "map", TDI_TILED_ROOT_NAME);
    if (layer->cooked.parallax.x != 1 || layer->cooked.parallax.y != 1)
        put_pair(about, "parallax", layer->cooked.parallax);
    if (*object->kind)
        put_text(entity, "class", object->kind);
    // Refusing the tile's sprite must not take away a prefab's.
    put_properties(entity, object->properties,
                   is_refusal(tdi_node_get(object->properties, "Sprite")) ? "Sprite" : NULL);
}

static bool passes_to_objects(const tdi_Node *property) {
    const char *key = property->key;
    return (*key >= 'A' && *key <= 'Z') || strcmp(key, "prefab") == 0 || strcmp(key, "solid") == 0 ||
           strcmp(key, "one_way") == 0;
}

static tdi_Node *with_text(Record holder, const tdi_TiledObject *object) {
    if (object->shape.kind != TDI_MAP_TEXT)
        return object->properties;
    Record own = {holder.in, object->origin, tdi_node(holder.in->arena, object->origin, TD_DATA_RECORD)};
    put_text(own, "text", object->text);
    return tdi_tiled_merge(holder.in, own.node, object->properties);
}

static void put_objects(Record entities, const tdi_Map *map, const tdi_TiledLayer *layer) {
    tdi_TiledImport *in = entities.in;
    tdi_Node *shared = select_properties(in, layer->properties, passes_to_objects);
    for (int i = 0; i < layer->object_count; i++) {
        tdi_TiledObject object = layer->objects[i];
        if (!tdi_tiled_spend(in, object.origin, 1 + (int64_t)strlen(object.name) / TDI_TILED_TEXT_A_THING))
            return;
        object.properties = tdi_tiled_merge(in, shared, with_text(entities, &object));
        entities.origin = object.origin;
        fill_entity(put_record(entities, object.entity_name), map, layer, &object, i);
    }
}

tdi_Node *tdi_tiled_scene(tdi_TiledImport *in, const tdi_Map *map, tdi_Origin origin,
                          const tdi_Node *properties) {
    Record scene = {in, origin, tdi_node(in->arena, origin, TD_DATA_RECORD)};
    put_integer(scene, "version", 1);
    Record entities = put_record(scene, "entities"), root = put_record(entities, TDI_TILED_ROOT_NAME);
    put_record(root, "Transform");
    put_map_asset(put_record(root, "TileMap"), "map");
    put_text(put_record(root, "Collider"), "shape", "map");
    put_properties(root, properties, NULL);
    for (int i = 0; i < in->layers.count; i++)
        put_objects(entities, map, td_array_at(&in->layers, i));
    return tdi_tiled_made(in, scene.node) ? scene.node : NULL;
}
