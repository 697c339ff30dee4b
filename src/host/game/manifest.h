// What a game's folder holds, and its game.json. docs/games.md describes it.
#pragma once

#include "base/platform/file.h"
#include "host/files/json.h"
#include "host/input/controls.h"

#define TDI_MAX_SOURCES 1024
#define TDI_MAX_LISTED 1024 // patterns, and packs
#define TDI_ASSET_MEBIBYTES 512
#define TDI_MAX_GAME_ID 64 // with its terminator
#define TDI_GAME_ID_RULE "1 to 63 of a-z, 0-9, - and _, with no - first, and no device's name such as \"con\""
#define TDI_MANIFEST_FILE "game.json"
#define TDI_RULES_FILE "sim.lua"
#define TDI_VIEW_FILE "view.lua"

typedef enum tdi_ActionShape {
    TDI_ACTION_BUTTON,
    TDI_ACTION_AXIS,
    TDI_ACTION_VECTOR,
} tdi_ActionShape;

typedef struct tdi_Action {
    const char *name;
    tdi_ActionShape shape;
} tdi_Action;

typedef struct tdi_Source {
    const char *name; // relative to the folder
    bool is_view;
} tdi_Source;

typedef struct tdi_Listed {
    const char *text;
    int line;
} tdi_Listed;

typedef struct tdi_Manifest {
    char folder[TDI_MAX_PATH], path[TDI_MAX_PATH], absolute_folder[TDI_MAX_PATH];
    tdi_JsonFile file, default_actions; // they own the text below
    bool has_file, has_lua_rules, has_lua_view;

    const char *name;
    char id[TDI_MAX_GAME_ID];
    bool has_id; // else it comes from the name
    int width, height;
    bool vsync;
    td_WorldOptions world;
    td_EngineOptions engine;
    size_t lua_memory;    // bytes, for each VM
    size_t rewind_memory; // bytes; 0 for no history

    size_t asset_memory; // bytes
    tdi_Listed scene;    // the first; it may have no text
    int include_count, pack_count;
    tdi_Listed include[TDI_MAX_LISTED], packs[TDI_MAX_LISTED];

    int action_count, binding_count, source_count;
    tdi_Action actions[TD_MAX_ACTIONS];
    tdi_Binding bindings[TD_MAX_BINDINGS]; // `action` is an index into `actions`
    tdi_Source sources[TDI_MAX_SOURCES];   // those of the simulation come first
} tdi_Manifest;

// `game` is a folder, its game.json or its sim.lua.
tdi_Manifest *tdi_manifest_read(const char *game);
void tdi_manifest_free(tdi_Manifest *manifest);

bool tdi_manifest_source_path(const tdi_Manifest *manifest, int index, char path[TDI_MAX_PATH]);

// What names the game's data folder, and marks its saves and recordings.
const char *tdi_game_id(const tdi_Manifest *manifest);
bool tdi_game_id_is_valid(const char *id);

// Reads the root's "id", or derives one from the name.
bool tdi_manifest_read_id(tdi_Manifest *manifest, const tdi_Json *root);

// Reads the root's "include", "scene", "packs" and "assets".
bool tdi_manifest_read_assets(tdi_Manifest *manifest, const tdi_Json *root);

// Fills in the paths, and which files there are.
bool tdi_manifest_locate(tdi_Manifest *manifest, const char *game);

// Adds to this thread's message a file that looks like a misnamed sim.lua, if any, and returns false.
bool tdi_manifest_add_slip(const tdi_Manifest *manifest);

// Reads the root's "actions", or the default ones.
bool tdi_manifest_read_actions(tdi_Manifest *manifest, const tdi_Json *root);

// Call it on a new world, so that an action's number is its index in the manifest.
bool tdi_manifest_declare_actions(const tdi_Manifest *manifest, td_World *world);

bool tdi_manifest_bind_keys(const tdi_Manifest *manifest, td_Engine *engine);
