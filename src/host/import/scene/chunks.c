// Streamed scenes: the chunks that they list, and those that their own entities are cut into.
#include "host/cook/rules.h"
#include "host/import/scene/compiler.h"

#include <math.h>
#include <stdio.h>

#define DEFAULT_DELAY 30
#define MAX_PLACE 1e9
#define MAX_CUT_CHUNKS (1 << 16)

typedef struct Cutter {
    Compiler *compiler;
    double size;
    td_Array chunks; // tdi_SceneChunk
    // By the number of a top entity: another that must be loaded with it, and a lower one. 0 is resident.
    int *leaders;
} Cutter;

// A chunk that is being cut.
typedef struct Cell {
    td_Array entities;
    tdi_SceneBounds bounds;
} Cell;

static bool read_place(const tdi_Node *node, float *place) {
    if (!tdi_node_is_number(node) || !(fabs(tdi_node_to_number(node)) <= MAX_PLACE))
        return false;
    *place = (float)tdi_node_to_number(node);
    return true;
}

static bool read_text_point(const char *text, td_Vec2 *point) {
    text += strspn(text, "< ");
    if (!tdi_parse_f32(&text, &point->x))
        return false;
    text += strspn(text, ", ");
    return tdi_parse_f32(&text, &point->y) && fabsf(point->x) <= MAX_PLACE && fabsf(point->y) <= MAX_PLACE;
}

// What is left out stays as it is.
static bool read_point(const tdi_Node *node, td_Vec2 *point) {
    if (!node || node->kind == TD_DATA_TEXT)
        return !node || read_text_point(node->text, point);
    if (node->kind == TD_DATA_LIST)
        return node->count == 2 && read_place(node->items[0], &point->x) &&
               read_place(node->items[1], &point->y);
    const tdi_Node *x = tdi_node_get(node, "x"), *y = tdi_node_get(node, "y");
    return node->kind == TD_DATA_RECORD && (!x || read_place(x, &point->x)) &&
           (!y || read_place(y, &point->y));
}

static tdi_SceneBounds unite(tdi_SceneBounds a, tdi_SceneBounds b) {
    return (tdi_SceneBounds){{td_minf(a.least.x, b.least.x), td_minf(a.least.y, b.least.y)},
                             {td_maxf(a.most.x, b.most.x), td_maxf(a.most.y, b.most.y)}};
}

static bool list_chunk(Cutter *cutter, const tdi_Node *node) {
    static const char *const keys[] = {"scene", "position", "size", NULL};
    Compiler *compiler = cutter->compiler;
    if (!tdi_node_check_keys(node, "a chunk", keys))
        return false;
    const tdi_Node *scene = tdi_node_get(node, "scene"), *size = tdi_node_get(node, "size");
    const tdi_Node *position = tdi_node_get(node, "position");
    tdi_SceneChunk chunk = {tdi_scene_key(0, node->key)};
    td_Vec2 extent = {0};
    if (!scene || !size || td_hash_map_get(&compiler->numbers, &chunk.key)) {
        td_error_set(scene && size ? "this chunk has the name of an entity"
                                   : "a chunk needs \"scene\" and \"size\"");
        return tdi_origin_blame(node->origin);
    }
    if (scene->kind != TD_DATA_TEXT)
        return tdi_node_expected(scene, "\"scene\"", "the path of a scene or a map");
    if (!read_point(position, &chunk.position))
        return tdi_node_expected(position, "\"position\"", "[x, y], each within 1e9");
    if (!read_point(size, &extent) || extent.x < 0 || extent.y < 0)
        return tdi_node_expected(size, "\"size\"", "[width, height], each from 0 to 1e9");
    if (!tdi_path_ends_with(scene->text, ".scene.json"))
        extent.y = -extent.y;
    td_Vec2 corner = td_vec2_add(chunk.position, extent);
    chunk.bounds =
        unite((tdi_SceneBounds){chunk.position, chunk.position}, (tdi_SceneBounds){corner, corner});
    chunk.file =
        tdi_cooking_refer(compiler->cooking, (tdi_Mention){scene->origin, scene->text}, TDI_BOND_SHIPS);
    return td_array_push(&cutter->chunks, &chunk);
}

static const tdi_Node *engine_component(const tdi_Node *values, const char *full_name) {
    const tdi_Node *found = tdi_node_get(values, full_name);
    found = found ? found : tdi_node_get(values, strchr(full_name, '.') + 1);
    return found && found->kind == TD_DATA_RECORD ? found : NULL;
}

// False for an entity that is in no particular place.
static bool position_of(const Flat *flat, td_Vec2 *position) {
    const tdi_Node *transform = engine_component(flat->merged->values, "td.Transform");
    *position = (td_Vec2){0};
    return transform && read_point(tdi_node_get(transform, "position"), position);
}

static int leader_of(const Cutter *cutter, int entity) {
    int *leaders = cutter->leaders, top = tdi_flat(cutter->compiler, entity)->top;
    for (; leaders[top] != top; top = leaders[top])
        leaders[top] = leaders[leaders[top]];
    return top;
}

static void join(const Cutter *cutter, int a, int b) {
    a = leader_of(cutter, a);
    b = leader_of(cutter, b);
    cutter->leaders[a > b ? a : b] = a > b ? b : a;
}

static bool is_resident(const Flat *flat) {
    return flat->merged->is_resident || engine_component(flat->merged->values, "td.StreamFocus") ||
           (!flat->parent && !position_of(flat, &(td_Vec2){0}));
}

// What is named must be there whenever its holder is. A resident target always is.
static bool follow_name(Compiler *compiler, int entity, const tdi_Node *node, const char *text, void *user) {
    int target = tdi_resolve_name(compiler, entity, node->origin.file, text);
    if (target > 0 && leader_of(user, target))
        join(user, entity, target);
    return true;
}

static void find_leaders(Cutter *cutter) {
    Compiler *compiler = cutter->compiler;
    for (int i = 0; i < compiler->flats.count; i++) {
        cutter->leaders[i] = i;
        if (!cutter->size || is_resident(tdi_flat(compiler, i)))
            join(cutter, i, 0);
    }
    for (int i = 0; cutter->size && i < compiler->flats.count; i++)
        tdi_visit_texts(compiler, i, follow_name, cutter);
}

static bool deal(Cutter *cutter, td_HashMap *cells, int entity) {
    Compiler *compiler = cutter->compiler;
    td_Vec2 position;
    position_of(tdi_flat(compiler, leader_of(cutter, entity)), &position);
    int64_t place[] = {(int64_t)floor(position.x / cutter->size), (int64_t)floor(position.y / cutter->size)};
    Cell *cell = td_hash_map_put(cells, place, NULL);
    if (cell && !cell->entities.count) {
        double x = (double)place[0] * cutter->size, y = (double)place[1] * cutter->size;
        *cell = (Cell){td_array(compiler->arena, sizeof(int)),
                       {{(float)x, (float)y}, {(float)(x + cutter->size), (float)(y + cutter->size)}}};
        if (!td_array_push(&cell->entities, NULL))
            return false;
    }
    if (cell && !tdi_flat(compiler, entity)->parent && position_of(tdi_flat(compiler, entity), &position))
        cell->bounds = unite(cell->bounds, (tdi_SceneBounds){position, position});
    return cell && td_array_push(&cell->entities, &entity);
}

static bool write_cell(Cutter *cutter, const int64_t *place, const Cell *cell) {
    char name[2 * TDI_NUMBER_SIZE]; // no entity's name has a slash, so the key is free
    snprintf(name, sizeof name, "/%lld,%lld", (long long)place[0], (long long)place[1]);
    Product product = {name + 1, cell->entities.items, cell->entities.count, .is_chunk = true};
    tdi_SceneChunk chunk = {tdi_scene_key(0, name), tdi_write_product(cutter->compiler, &product),
                            .bounds = cell->bounds};
    return chunk.file && td_array_push(&cutter->chunks, &chunk);
}

static bool cut(Cutter *cutter, const tdi_Node *streaming, td_Array *resident) {
    Compiler *compiler = cutter->compiler;
    td_HashMap cells = td_hash_map(compiler->arena, 2 * sizeof(int64_t), sizeof(Cell));
    cutter->leaders =
        td_allocate(compiler->arena, (size_t)compiler->flats.count * sizeof(int), _Alignof(int));
    if (!cutter->leaders)
        return false;
    find_leaders(cutter);
    for (int i = 0; i < compiler->flats.count; i++)
        if (!(leader_of(cutter, i) ? deal(cutter, &cells, i) : td_array_push(resident, &i) != NULL))
            return false;
    if (cells.keys.count > MAX_CUT_CHUNKS)
        return tdi_node_expected(tdi_node_get(streaming, "chunk_size"), "\"chunk_size\"",
                                 "more, as this gives %d chunks and the limit is %d", cells.keys.count,
                                 MAX_CUT_CHUNKS);
    for (int i = 0; i < cells.keys.count; i++)
        if (!write_cell(cutter, td_array_at(&cells.keys, i), td_array_at(&cells.values, i)))
            return false;
    return true;
}

static int compare_middles(const void *a, const void *b, void *is_upright) {
    const tdi_SceneBounds *first = &((const tdi_SceneChunk *)a)->bounds;
    const tdi_SceneBounds *second = &((const tdi_SceneChunk *)b)->bounds;
    td_Vec2 gap =
        td_vec2_sub(td_vec2_add(first->least, first->most), td_vec2_add(second->least, second->most));
    float along = *(bool *)is_upright ? gap.y : gap.x;
    return (along > 0) - (along < 0);
}

static void build_tree(tdi_SceneChunk *chunks, int count) {
    if (!count)
        return;
    tdi_SceneBounds range = chunks->bounds;
    for (int i = 1; i < count; i++)
        range = unite(range, chunks[i].bounds);
    bool is_upright = range.most.y - range.least.y > range.most.x - range.least.x;
    td_sort(chunks, count, sizeof *chunks, compare_middles, &is_upright);
    chunks[count / 2].range = range;
    build_tree(chunks, count / 2);
    build_tree(chunks + count / 2 + 1, count - count / 2 - 1);
}

static double read_setting(Compiler *compiler, const tdi_Node *node, double least, double most,
                           double otherwise) {
    if (tdi_node_is_number(node) && tdi_node_to_number(node) >= least && tdi_node_to_number(node) <= most)
        return tdi_node_to_number(node);
    char shown[TDI_DESCRIPTION_SIZE];
    if (node && !tdi_node_expected(node, tdi_describe_text(node->key, shown), "%s to %s", TDI_F64_TEXT(least),
                                   TDI_F64_TEXT(most)))
        tdi_compiler_report(compiler);
    return otherwise;
}

td_Asset tdi_write_streamed(Compiler *compiler, const char *part, const tdi_Node *streaming) {
    static const char *const keys[] = {"chunk_size", "delay", "chunks", NULL};
    if (!tdi_node_check_keys(streaming, "\"streaming\"", keys))
        tdi_compiler_report(compiler);
    Cutter cutter = {compiler, read_setting(compiler, tdi_node_get(streaming, "chunk_size"), 0.01, 1e6, 0),
                     td_array(compiler->arena, sizeof(tdi_SceneChunk))};
    double delay =
        read_setting(compiler, tdi_node_get(streaming, "delay"), 0, TDI_MAX_STREAM_DELAY, DEFAULT_DELAY);
    const tdi_Node *listed = tdi_node_get(streaming, "chunks");
    if (listed && listed->kind != TD_DATA_RECORD)
        return tdi_node_expected(listed, "\"chunks\"", "an object with the chunks by name") ||
               tdi_compiler_report(compiler);
    for (int i = 0; listed && i < listed->count; i++)
        if (tdi_compiler_check_name(compiler, listed->items[i]) && !list_chunk(&cutter, listed->items[i]))
            tdi_compiler_report(compiler);
    td_Array resident = td_array(compiler->arena, sizeof(int));
    if (!cut(&cutter, streaming, &resident))
        return tdi_compiler_report(compiler);
    build_tree(cutter.chunks.items, cutter.chunks.count);
    return tdi_write_product(compiler,
                             &(Product){part, resident.items, resident.count, &cutter.chunks, (int)delay});
}
