// Layers, with their groups folded in.
#include "host/import/tiled/import.h"

#define MOST_NAME 1024 // bytes, with the names of its groups
#define MOST_DEPTH 1000000

tdi_TiledLayer tdi_tiled_plain_layer(void) {
    const float grey = 160 / 255.0f;
    return (tdi_TiledLayer){.cooked = {.is_visible = true,
                                       .opacity = 1,
                                       .parallax = {1, 1},
                                       .tint = {1, 1, 1, 1},
                                       .colour = {grey, grey, 164 / 255.0f, 1}},
                            .name = "",
                            .kind = ""};
}

static const char *full_name(tdi_TiledImport *in, const tdi_Node *node, const char *group) {
    const char *name = tdi_tiled_text(in, node, "name", "");
    if (strlen(group) + strlen(name) >= MOST_NAME) {
        tdi_tiled_fail(in, node->origin, "the layer's name, with its groups', is over %d bytes", MOST_NAME);
        return "";
    }
    tdi_TextBuilder full = {in->arena};
    tdi_text_printf(&full, "%s%s%s", group, *group ? "/" : "", name);
    tdi_tiled_made(in, !full.failed);
    return tdi_text_string(&full);
}

static td_Vec2 bounded(td_Vec2 value) {
    const float most = TDI_TILED_MAX_PIXELS;
    return td_vec2(td_clampf(value.x, -most, most), td_clampf(value.y, -most, most));
}

static tdi_TiledLayer read_common(tdi_TiledImport *in, const tdi_Node *node, const tdi_TiledLayer *group) {
    tdi_TiledLayer layer = *group;
    tdi_MapLayer *cooked = &layer.cooked;
    layer.origin = node->origin;
    layer.name = full_name(in, node, group->name);
    layer.kind = tdi_tiled_text(in, node, "class", "");
    layer.properties = tdi_tiled_properties(in, node, group->properties);
    cooked->is_visible &= tdi_tiled_flag(in, node, "visible", true);
    cooked->opacity *= tdi_tiled_fraction(in, node, "opacity", 1);
    cooked->offset =
        bounded(td_vec2_add(cooked->offset, tdi_tiled_pair(in, node, "offsetx", "offsety", td_vec2(0, 0))));
    cooked->parallax = bounded(
        td_vec2_mul(cooked->parallax, tdi_tiled_pair(in, node, "parallaxx", "parallaxy", td_vec2(1, 1))));
    td_Colour own = tdi_tiled_colour(in, node, "tintcolor", td_colour(1, 1, 1, 1)), tint = cooked->tint;
    cooked->tint = td_colour(tint.r * own.r, tint.g * own.g, tint.b * own.b, tint.a * own.a);
    const tdi_Node *depth = tdi_node_get(layer.properties, "depth");
    bool has_depth = depth && depth->kind == TD_DATA_INTEGER && depth->integer >= -MOST_DEPTH &&
                     depth->integer <= MOST_DEPTH;
    cooked->depth = has_depth ? (int32_t)depth->integer : in->layers.count;
    if (strcmp(tdi_tiled_text(in, node, "mode", "normal"), "normal") != 0)
        tdi_cooking_warn(in->cooking, node->origin,
                         "blend modes are not supported; the layer is drawn as normal");
    return layer;
}

static void read_image_layer(tdi_TiledImport *in, const tdi_Node *node, tdi_MapLayer *cooked) {
    tdi_TiledPicture picture = tdi_tiled_picture(in, node, false);
    cooked->image = picture.id;
    cooked->image_size = td_vec2((float)picture.width, (float)picture.height);
    cooked->repeats_x = tdi_tiled_flag(in, node, "repeatx", false);
    cooked->repeats_y = tdi_tiled_flag(in, node, "repeaty", false);
    if (!tdi_node_get(node, "offsetx")) // as before Tiled 0.15
        cooked->offset = td_vec2_add(cooked->offset, tdi_tiled_pair(in, node, "x", "y", td_vec2(0, 0)));
}

static int compare_heights(const void *a, const void *b, void *user) {
    (void)user;
    float first = ((const tdi_TiledObject *)a)->shape.position.y,
          second = ((const tdi_TiledObject *)b)->shape.position.y;
    return (first > second) - (first < second);
}

static void read_object_layer(tdi_TiledImport *in, const tdi_Node *node, tdi_TiledLayer *layer) {
    static const char *const orders[] = {"topdown", "index", NULL};
    layer->cooked.is_sorted_by_y = tdi_tiled_choice(in, node, "draworder", orders) == 0;
    layer->cooked.colour = tdi_tiled_colour(in, node, "color", layer->cooked.colour);
    layer->objects = tdi_tiled_read_objects(in, node, false, &layer->object_count);
    if (layer->cooked.is_sorted_by_y && layer->objects)
        td_sort(layer->objects, layer->object_count, sizeof *layer->objects, compare_heights, NULL);
}

static void read_group(tdi_TiledImport *in, const tdi_Node *holder, const tdi_TiledLayer *group) {
    static const char *const kinds[] = {"tilelayer", "imagelayer", "objectgroup", "group", NULL};
    const tdi_Node *nodes = tdi_tiled_list(in, holder, "layers");
    for (int i = 0; i < nodes->count && !tdi_tiled_has_given_up(in); i++) {
        const tdi_Node *node = nodes->items[i];
        tdi_TiledLayer layer = read_common(in, node, group);
        layer.cooked.kind = (uint32_t)tdi_tiled_choice(in, node, "type", kinds);
        if (layer.cooked.kind > TDI_LAYER_OBJECTS) {
            read_group(in, node, &layer);
            continue;
        }
        if (in->layers.count == TDI_MAX_MAP_LAYERS) {
            tdi_tiled_fail(in, node->origin, "the map has more than %d layers", TDI_MAX_MAP_LAYERS);
            tdi_tiled_give_up(in);
        } else if (layer.cooked.kind == TDI_LAYER_TILES) {
            layer.cooked.chunks = tdi_tiled_read_cells(in, node);
        } else if (layer.cooked.kind == TDI_LAYER_IMAGE) {
            read_image_layer(in, node, &layer.cooked);
        } else {
            read_object_layer(in, node, &layer);
        }
        tdi_tiled_made(in, td_array_push(&in->layers, &layer));
    }
}

void tdi_tiled_read_layers(tdi_TiledImport *in, const tdi_Node *map) {
    tdi_TiledLayer top = tdi_tiled_plain_layer();
    read_group(in, map, &top);
}

tdi_Slice tdi_tiled_write_layers(tdi_TiledImport *in) {
    tdi_MapLayer *cooked = tdi_tiled_allocate(in, in->layers.count, sizeof *cooked);
    if (!cooked)
        return (tdi_Slice){0};
    for (int i = 0; i < in->layers.count; i++) {
        const tdi_TiledLayer *layer = td_array_at(&in->layers, i);
        cooked[i] = layer->cooked;
        cooked[i].name = tdi_tiled_write_text(in, layer->name);
        cooked[i].kind_name = tdi_tiled_write_text(in, layer->kind);
        cooked[i].objects = tdi_tiled_write_objects(in, layer->objects, layer->object_count, false);
        cooked[i].properties = tdi_tiled_write_properties(in, layer->properties);
    }
    return tdi_blob_add(&in->blob, cooked, (size_t)in->layers.count, sizeof *cooked);
}
