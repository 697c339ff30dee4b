// Objects, with what they take from their templates and tiles.
#include "host/import/tiled/import.h"
#include "host/import/tiled/syntax.h"

#include <math.h>

#define CURVE_POINTS 16 // of an ellipse that becomes a polygon

static const tdi_TiledObject plain = {
    .shape = {TDI_MAP_RECTANGLE, .is_visible = true, .opacity = 1}, .name = "", .kind = "", .text = ""};

static void read_points(tdi_TiledImport *in, const tdi_Node *nodes, tdi_TiledObject *object) {
    td_Vec2 *points = tdi_tiled_allocate(in, nodes->count, sizeof *points);
    for (int i = 0; points && i < nodes->count; i++)
        points[i] = tdi_tiled_pair(in, nodes->items[i], "x", "y", td_vec2(0, 0));
    object->points = points;
    object->point_count = points ? nodes->count : 0;
}

static void read_shape(tdi_TiledImport *in, const tdi_Node *node, tdi_TiledObject *object) {
    static const char *const keys[] = {[TDI_MAP_ELLIPSE] = "ellipse",
                                       [TDI_MAP_CAPSULE] = "capsule",
                                       [TDI_MAP_POINT] = "point",
                                       [TDI_MAP_POLYGON] = "polygon",
                                       [TDI_MAP_POLYLINE] = "polyline"};
    for (uint32_t kind = TDI_MAP_ELLIPSE; kind <= TDI_MAP_POLYLINE; kind++) {
        if (kind < TDI_MAP_POLYGON ? !tdi_tiled_flag(in, node, keys[kind], false)
                                   : !tdi_node_get(node, keys[kind]))
            continue;
        object->shape.kind = kind;
        object->shape.borrowed &= ~(uint32_t)TDI_BORROWED_KIND;
        object->point_count = 0;
        if (kind >= TDI_MAP_POLYGON)
            read_points(in, tdi_tiled_list(in, node, keys[kind]), object);
    }
    const tdi_Node *text = tdi_tiled_record(in, node, "text");
    if (text) {
        object->shape.kind = TDI_MAP_TEXT;
        object->text = tdi_tiled_text(in, text, "text", "");
    }
}

static td_Vec2 read_exactly(tdi_TiledImport *in, const tdi_Node *node, const char *x, const char *y,
                            double exact[2]) {
    exact[0] = tdi_tiled_number(in, node, x, 0);
    exact[1] = tdi_tiled_number(in, node, y, 0);
    return td_vec2((float)exact[0], (float)exact[1]);
}

// Reads over what the object has from its template. Its cell is left to the caller.
static void read_members(tdi_TiledImport *in, const tdi_Node *node, tdi_TiledObject *object) {
    tdi_MapShape *shape = &object->shape;
    object->origin = node->origin;
    object->name = tdi_tiled_text(in, node, "name", object->name);
    object->kind = tdi_tiled_kind(in, node, object->kind);
    shape->id = (uint32_t)tdi_tiled_integer(in, node, "id", 0, UINT32_MAX, 0);
    shape->position = read_exactly(in, node, "x", "y", shape->exact_position);
    double exact[2];
    td_Vec2 size = read_exactly(in, node, "width", "height", exact);
    if ((size.x > 0 && size.y > 0) || !tdi_node_get(node, "template")) {
        shape->size = size;
        memcpy(shape->exact_size, exact, sizeof exact);
        shape->borrowed &= ~(uint32_t)TDI_BORROWED_SIZE;
    }
    if (tdi_node_get(node, "rotation"))
        shape->borrowed &= ~(uint32_t)TDI_BORROWED_ANGLE;
    if (tdi_node_get(node, "visible"))
        shape->borrowed &= ~(uint32_t)TDI_BORROWED_VISIBILITY;
    shape->degrees = (float)tdi_tiled_number(in, node, "rotation", shape->degrees);
    shape->is_visible = tdi_tiled_flag(in, node, "visible", shape->is_visible);
    shape->opacity = tdi_tiled_fraction(in, node, "opacity", shape->opacity);
    read_shape(in, node, object);
    object->properties = tdi_tiled_properties(in, node, object->properties);
}

static uint32_t read_cell(tdi_TiledImport *in, const tdi_Node *node) {
    uint32_t cell = (uint32_t)tdi_tiled_integer(in, node, "gid", 0, UINT32_MAX, 0);
    return cell & TDI_CELL_NUMBER ? cell : 0;
}

static tdi_TiledObject read_template(tdi_TiledImport *in, const tdi_Node *root) {
    tdi_TiledObject object = plain;
    const tdi_Node *node = tdi_tiled_record(in, root, "object");
    if (!node) {
        tdi_tiled_fail(in, root->origin, "this is not a template: it has no object");
        return object;
    }
    read_members(in, node, &object);
    uint32_t cell = read_cell(in, node);
    if (cell)
        object.shape.cell = tdi_tiled_adopt_cell(in, tdi_tiled_record(in, root, "tileset"), cell);
    return object;
}

static tdi_TiledObject template_of(tdi_TiledImport *in, const tdi_Node *node) {
    const char *path = tdi_tiled_text(in, node, "template", NULL);
    if (!path)
        return plain;
    uint64_t hash = tdi_asset_part(0, path); // only the map names templates
    const tdi_TiledObject *known = td_hash_map_get(&in->templates, &hash);
    if (known)
        return *known;
    const tdi_Input *input = tdi_tiled_read(in, node, "template");
    tdi_TiledReferral referral = {node->origin, in->referral};
    in->referral = &referral;
    const tdi_Node *root = input ? tdi_tiled_parse(in, input) : NULL;
    tdi_TiledObject object = root ? read_template(in, root) : plain;
    in->referral = referral.outer;
    if (root && !tdi_tiled_is_json(input))
        object.shape.borrowed =
            TDI_BORROWED_KIND | TDI_BORROWED_SIZE | TDI_BORROWED_ANGLE | TDI_BORROWED_VISIBILITY;
    tdi_tiled_made(in, td_hash_map_put(&in->templates, &hash, &object));
    return object;
}

static void inherit_from_tile(tdi_TiledImport *in, tdi_TiledObject *object) {
    tdi_MapShape *shape = &object->shape;
    shape->kind = TDI_MAP_TILE;
    const tdi_MapTile *tile = tdi_tiled_tile(in, shape->cell);
    if (!tile) {
        if (!in->error_count && !in->has_lost_object)
            tdi_cooking_warn(in->cooking, object->origin, "the object shows a tile that no tileset has");
        in->has_lost_object = true;
        shape->cell = TDI_TILED_NO_TILE;
        return;
    }
    shape->size = td_vec2(shape->size.x != 0 ? shape->size.x : (float)tile->width,
                          shape->size.y != 0 ? shape->size.y : (float)tile->height);
    const tdi_TiledTileNotes *notes = tdi_tiled_tile_notes(in, shape->cell);
    object->kind = *object->kind ? object->kind : notes->kind;
    object->properties = tdi_tiled_merge(in, notes->properties, object->properties);
}

static tdi_TiledObject read_object(tdi_TiledImport *in, const tdi_Node *node, bool is_collision) {
    tdi_TiledObject object = is_collision ? plain : template_of(in, node);
    read_members(in, node, &object);
    uint32_t cell = is_collision ? 0 : read_cell(in, node);
    if (cell) {
        object.shape.cell = (cell & TDI_CELL_NUMBER) < in->own_end ? cell : TDI_TILED_NO_TILE;
        object.shape.borrowed &= ~(uint32_t)TDI_BORROWED_KIND;
    }
    if (object.shape.cell)
        inherit_from_tile(in, &object);
    tdi_tiled_spend(in, node->origin, 1 + object.point_count);
    return object;
}

tdi_TiledObject *tdi_tiled_read_objects(tdi_TiledImport *in, const tdi_Node *group, bool is_collision,
                                        int *count) {
    const tdi_Node *nodes = tdi_tiled_list(in, group, "objects");
    tdi_TiledObject *objects = tdi_tiled_allocate(in, nodes->count, sizeof *objects);
    for (*count = 0; objects && *count < nodes->count && !tdi_tiled_has_given_up(in); ++*count)
        objects[*count] = read_object(in, nodes->items[*count], is_collision);
    return objects;
}

tdi_Slice tdi_tiled_write_objects(tdi_TiledImport *in, const tdi_TiledObject *objects, int count,
                                  bool is_collision) {
    tdi_MapShape *shapes = count ? tdi_tiled_allocate(in, count, sizeof *shapes) : NULL;
    if (!shapes)
        return (tdi_Slice){0};
    for (int i = 0; i < count && !tdi_tiled_has_given_up(in); i++) {
        shapes[i] = objects[i].shape;
        shapes[i].points =
            tdi_blob_add(&in->blob, objects[i].points, (size_t)objects[i].point_count, sizeof(td_Vec2));
        shapes[i].kind_name = tdi_tiled_write_text(in, objects[i].kind);
        shapes[i].text = tdi_tiled_write_text(in, objects[i].text);
        if (is_collision)
            shapes[i].properties = tdi_tiled_write_properties(in, objects[i].properties);
    }
    return tdi_blob_add(&in->blob, shapes, (size_t)count, sizeof *shapes);
}

td_Affine tdi_tiled_isometric_axes(int tile_width, int tile_height) {
    float across = (float)tile_width / (float)tile_height / 2;
    return (td_Affine){{across, 0.5f}, {-across, 0.5f}};
}

// A capsule is a circle whose quarters are moved to the corners.
static td_Vec2 point_of_curve(const tdi_MapShape *shape, int index) {
    td_Vec2 half = td_vec2_scale(shape->size, 0.5f), radii = half;
    if (shape->kind == TDI_MAP_CAPSULE)
        radii.x = radii.y = fminf(half.x, half.y);
    td_Vec2 way;
    td_sincosf(((float)index + 0.5f) * 2 * TD_PIF / CURVE_POINTS, &way.y, &way.x);
    return td_vec2(half.x + way.x * radii.x + copysignf(half.x - radii.x, way.x),
                   half.y + way.y * radii.y + copysignf(half.y - radii.y, way.y));
}

void tdi_tiled_skew(tdi_TiledImport *in, tdi_TiledObject *object, td_Affine axes) {
    tdi_MapShape *shape = &object->shape;
    if (shape->kind == TDI_MAP_POINT || shape->kind >= TDI_MAP_TEXT)
        return;
    bool has_points = shape->kind >= TDI_MAP_POLYGON, is_box = shape->kind == TDI_MAP_RECTANGLE;
    int count = has_points ? object->point_count : is_box ? 4 : CURVE_POINTS;
    td_Vec2 *points = tdi_tiled_allocate(in, count, sizeof *points);
    if (!points)
        return;
    const td_Vec2 corners[] = {{0, 0}, {shape->size.x, 0}, shape->size, {0, shape->size.y}};
    for (int i = 0; i < count; i++)
        points[i] = td_affine_vector(axes, has_points ? object->points[i]
                                           : is_box   ? corners[i]
                                                      : point_of_curve(shape, i));
    object->points = points;
    object->point_count = count;
    shape->kind = has_points ? shape->kind : TDI_MAP_POLYGON;
}
