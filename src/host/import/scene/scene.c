#include "host/import/scene/scene.h"

#include "host/cook/rules.h"
#include "host/import/scene/compiler.h"

#define FILE_VERSION 1

bool tdi_compiler_report(Compiler *compiler) {
    if (!compiler->is_hopeless)
        tdi_cooking_report(compiler->cooking);
    compiler->failed = true;
    return false;
}

bool tdi_compiler_give_up(Compiler *compiler) {
    tdi_compiler_report(compiler);
    compiler->is_hopeless = true;
    return false;
}

bool tdi_compiler_check_version(Compiler *compiler, const tdi_Node *file) {
    const tdi_Node *version = tdi_node_get(file, "version");
    if (file->kind != TD_DATA_RECORD)
        tdi_node_expected(file, "the file", "an object");
    else if (version && (!tdi_node_is_number(version) || tdi_node_to_number(version) != FILE_VERSION))
        tdi_node_expected(version, "the version", "%d, the newest that this engine reads", FILE_VERSION);
    else
        return true;
    return tdi_compiler_report(compiler);
}

bool tdi_compiler_check_name(Compiler *compiler, const tdi_Node *member) {
    const char *name = member->key;
    if (*name && strlen(name) <= TDI_MAX_SCENE_NAME && !strchr(name, '/') && strcmp(name, ".") != 0 &&
        strcmp(name, "..") != 0)
        return true;
    char shown[TDI_DESCRIPTION_SIZE];
    td_error_set("a name is %s; expected 1 to %d bytes without \"/\", other than \".\" and \"..\"",
                 tdi_describe_text(name, shown), TDI_MAX_SCENE_NAME);
    tdi_origin_blame(member->origin);
    return tdi_compiler_report(compiler);
}

// A scene is a root without components, whose children are its entities.
static const Merged *merge_scene(Compiler *compiler, const tdi_Node *file) {
    static const char *const keys[] = {"version", "entities", "streaming", "properties", "$schema", NULL};
    if (!tdi_node_check_keys(file, "the scene", keys))
        tdi_compiler_report(compiler);
    tdi_Node children = {TD_DATA_RECORD, file->origin}, *properties = tdi_node_get(file, "properties");
    const tdi_Node *entities = tdi_node_get(file, "entities");
    if (entities && entities->kind != TD_DATA_RECORD) {
        tdi_node_expected(entities, "\"entities\"", "an object with the entities by name");
        tdi_compiler_report(compiler);
    } else if (entities) {
        children = *entities;
    }
    children.key = "children";
    tdi_Node root = {TD_DATA_RECORD, file->origin, "", .items = (tdi_Node *[]){&children, properties},
                     .count = properties ? 2 : 1};
    return tdi_merge_entity(compiler, NULL, &root, 0);
}

static const Merged *merge_prefab(Compiler *compiler, const tdi_Node *file) {
    const Merged *root = tdi_merge_entity(compiler, NULL, file, 0);
    const tdi_Node *scene = root ? tdi_node_get(root->values, "scene") : NULL;
    if (scene && scene->kind != TD_DATA_NULL) {
        td_error_set("the root of a prefab cannot have \"scene\"; give it to a child");
        tdi_origin_blame(scene->origin);
        tdi_compiler_report(compiler);
    }
    return root;
}

static td_Asset write_whole(Compiler *compiler, const char *part) {
    int count = compiler->flats.count;
    int *all = td_allocate(compiler->arena, (size_t)count * sizeof *all, _Alignof(int));
    for (int i = 0; all && i < count; i++)
        all[i] = i;
    return all ? tdi_write_product(compiler, &(Product){part, all, count}) : 0;
}

static td_Asset compile_node(tdi_Cooking *cooking, const char *part, const tdi_Node *file, bool is_prefab) {
    td_Allocator *arena = tdi_cooking_arena(cooking);
    Compiler compiler = {
        cooking,
        arena,
        .is_prefab = is_prefab,
        .is_generated = part != NULL,
        .prefabs = td_hash_map(arena, sizeof(uint64_t), sizeof(Merged *)),
        .open = {file->origin.file},
        .open_count = 1,
        .flats = td_array(arena, sizeof(Flat)),
        .numbers = td_hash_map(arena, sizeof(uint64_t), sizeof(int)),
    };
    const Merged *root = !tdi_compiler_check_version(&compiler, file) ? NULL
                         : is_prefab                                  ? merge_prefab(&compiler, file)
                                                                      : merge_scene(&compiler, file);
    td_Asset id = 0;
    if (root && !compiler.is_hopeless && tdi_flatten(&compiler, root)) {
        const tdi_Node *streaming = is_prefab ? NULL : tdi_node_get(file, "streaming");
        id = streaming ? tdi_write_streamed(&compiler, part, streaming) : write_whole(&compiler, part);
        if (!id && !compiler.failed)
            tdi_compiler_report(&compiler);
    }
    td_error_clear();
    return compiler.failed ? 0 : id;
}

td_Asset tdi_scene_emit(tdi_Cooking *cooking, const char *part, const tdi_Node *scene) {
    return scene ? compile_node(cooking, part, scene, false) : 0;
}

static bool compile(tdi_Cooking *cooking, const tdi_Input *input) {
    const tdi_Node *file = tdi_node_parse(tdi_cooking_arena(cooking), input->path, input->bytes, input->size);
    return file && compile_node(cooking, NULL, file, tdi_path_ends_with(input->path, ".prefab.json"));
}

const tdi_Rule tdi_scene_rule = {
    .name = "scene",
    .version = 1,
    .endings = (const char *const[]){".scene.json", ".prefab.json", NULL},
    .settings = (const char *const[]){NULL},
    .compile = compile,
};
