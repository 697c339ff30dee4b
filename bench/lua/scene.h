// The world that the Lua benchmark steps, with its rule in Lua or in C.
#pragma once

#include "base/platform/file.h"
#include "host/script/script.h"

#define ENTITIES 100000
#define RULES_FOLDER TANDEM_SOURCE_DIR "/bench/lua/rules"

typedef struct Setup {
    const char *rule; // of rules/game.lua; "move" and "branchy" exist in C too
    bool in_c;
    int threads, systems;
} Setup;

typedef struct Scene {
    char folder[TDI_MAX_PATH];
    td_Jobs *jobs;
    td_World *world;
    tdi_LuaGame *lua;
} Scene;

void scene_open(Scene *scene, const Setup *setup);
void scene_step(Scene *scene, int ticks);
void scene_close(Scene *scene);

// The sum of every entity's x, to show that two scenes did the same work.
double scene_total(const Scene *scene);
