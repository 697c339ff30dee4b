#include "host/profile/memory.h"

#include "base/assets/manager.h"
#include "base/platform/virtual_memory.h"
#include "base/profile/profile.h"
#include "host/loop/engine.h"
#include "host/profile/profiler.h"
#include "host/rewind/rewind.h"
#include "sim/world/world.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void count(tdi_MemoryRows *memory, td_MemoryUse use) {
    tdi_MemoryRow *row = memory->rows, *end = row + memory->count;
    while (row < end && strncmp(row->tag, use.tag, sizeof row->tag - 1) != 0)
        row++;
    if (row == end && (!use.used || memory->count == TD_COUNT(memory->rows)))
        return;
    memory->count += row == end;
    snprintf(row->tag, sizeof row->tag, "%s", use.tag);
    row->used += use.used;
    row->peak = row->peak > row->used ? row->peak : row->used;
    row->peak = row->peak > use.peak ? row->peak : use.peak;
}

static int largest_first(const void *first, const void *second) {
    const tdi_MemoryRow *a = first, *b = second;
    return a->used != b->used ? (a->used < b->used) - (a->used > b->used) : strcmp(a->tag, b->tag);
}

void tdi_memory_rows_update(tdi_MemoryRows *memory, const tdi_Run *run, td_World *world) {
    for (int i = 0; i < memory->count; i++)
        memory->rows[i].used = 0;
    tdi_LuaMemory lua = run->game->lua ? tdi_lua_memory(run->game->lua) : (tdi_LuaMemory){0};
    count(memory, (td_MemoryUse){"Lua rules", lua.rules});
    count(memory, (td_MemoryUse){"Lua view", lua.view});
    count(memory, (td_MemoryUse){"profiler", tdi_profile_bytes(run->engine->profile)});
    count(memory, (td_MemoryUse){"drawing", run->profiler->canvas_bytes});
    td_Loading assets = tdi_assets_loading(world->foundation->assets);
    count(memory, (td_MemoryUse){"assets", assets.used - assets.on_gpu});
    count(memory, (td_MemoryUse){"assets on the GPU", assets.on_gpu});
    const tdi_Rewind *rewind = run->engine->rewind;
    if (rewind && rewind->history)
        count(memory, (td_MemoryUse){"rewind", td_history_span(rewind->history).used});
    td_MemoryUse uses[TD_COUNT(memory->rows)];
    int tags = td_memory_use(td_world_memory(world), uses, TD_COUNT(uses));
    for (int i = 0; i < tags && i < TD_COUNT(uses); i++)
        count(memory, uses[i]);
    qsort(memory->rows, (size_t)memory->count, sizeof *memory->rows, largest_first);
    memory->resident = tdi_resident_bytes();
    memory->entities = td_entity_count(world);
}
