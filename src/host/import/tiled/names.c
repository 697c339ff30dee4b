// The names of objects' entities: an object's own where that is unique and fit for a scene, else "#ID".
#include "base/assets/kinds/scene.h"
#include "host/import/tiled/import.h"

typedef struct Namer {
    tdi_TiledImport *in;
    td_HashMap uses;  // how many objects have a name, by its hash
    td_HashMap names; // by id
    int clash_count;  // of ids: old maps have none
} Namer;

static int *uses_of(Namer *namer, const char *name) {
    int *uses = td_hash_map_put(&namer->uses, &(uint64_t){tdi_asset_part(0, name)}, NULL);
    return tdi_tiled_made(namer->in, uses) ? uses : NULL;
}

static void count_name(Namer *namer, tdi_TiledObject *object) {
    int *uses = uses_of(namer, object->name);
    if (uses &&
        tdi_tiled_spend(namer->in, object->origin, (int64_t)strlen(object->name) / TDI_TILED_TEXT_A_THING))
        ++*uses;
}

static bool is_fit(const char *name) {
    return name[strspn(name, ".")] && *name != '#' && !strchr(name, '/') &&
           strlen(name) <= TDI_MAX_SCENE_NAME && strcmp(name, TDI_TILED_ROOT_NAME) != 0;
}

static void give_name(Namer *namer, tdi_TiledObject *object) {
    const int *uses = uses_of(namer, object->name);
    bool clashes = td_hash_map_get(&namer->names, &object->shape.id);
    tdi_TextBuilder name = {namer->in->arena};
    if (uses && *uses == 1 && is_fit(object->name))
        tdi_text_append(&name, object->name);
    else if (clashes)
        tdi_text_printf(&name, "#%u-%d", object->shape.id, ++namer->clash_count);
    else
        tdi_text_printf(&name, "#%u", object->shape.id);
    object->entity_name = tdi_text_string(&name);
    tdi_tiled_made(namer->in, !name.failed && (clashes || td_hash_map_put(&namer->names, &object->shape.id,
                                                                          &object->entity_name)));
}

static void visit_objects(Namer *namer, void (*visit)(Namer *, tdi_TiledObject *)) {
    for (int i = 0; i < namer->in->layers.count; i++) {
        const tdi_TiledLayer *layer = td_array_at(&namer->in->layers, i);
        for (int k = 0; k < layer->object_count && !tdi_tiled_has_given_up(namer->in); k++)
            visit(namer, &layer->objects[k]);
    }
}

void tdi_tiled_name_objects(tdi_TiledImport *in) {
    Namer namer = {in, td_hash_map(in->arena, sizeof(uint64_t), sizeof(int)),
                   td_hash_map(in->arena, sizeof(uint32_t), sizeof(char *))};
    visit_objects(&namer, count_name);
    visit_objects(&namer, give_name);
    for (int i = 0; i < in->references.count; i++) {
        tdi_Node *reference = ((tdi_Node **)in->references.items)[i];
        const char *const *name = td_hash_map_get(&namer.names, &(uint32_t){(uint32_t)reference->integer});
        if (!name)
            tdi_cooking_warn(in->cooking, reference->origin,
                             "the property names object %lld, which the map lacks",
                             (long long)reference->integer);
        reference->kind = name ? TD_DATA_TEXT : TD_DATA_NULL;
        reference->text = name ? *name : NULL;
    }
}
