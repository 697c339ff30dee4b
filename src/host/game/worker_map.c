#include "host/game/worker_map.h"

#include "base/platform/thread.h"
#include "host/files/json.h"

#define FORMAT 1

// Whether the file names the subsystem before this place.
static bool is_repeated(const tdi_Json *workers, int last_worker, const tdi_Json *subsystem) {
    for (int worker = 0; worker <= last_worker; worker++) {
        tdi_Json json = tdi_json_child(workers, worker), list = tdi_json_member(&json, "subsystems");
        for (int i = 0; i < tdi_json_item_count(&list); i++) {
            tdi_Json other = tdi_json_item(&list, i);
            if (other.start < subsystem->start && json_equal(other.value, subsystem->value))
                return true;
        }
    }
    return false;
}

static bool read_worker(const tdi_Json *workers, int worker, td_World *world, int *core) {
    tdi_Json json = tdi_json_child(workers, worker), list = tdi_json_member(&json, "subsystems");
    if (!tdi_json_object(&json, (const char *[]){"core", "subsystems", NULL}))
        return false;
    *core = -1;
    if (!tdi_json_int(&json, "core", 0, tdi_cores_allowed() - 1, core))
        return td_error_set("%s, the cores that this process may use", td_error());
    for (int i = 0; i < tdi_json_item_count(&list); i++) {
        tdi_Json subsystem = tdi_json_item(&list, i);
        const char *name = NULL;
        if (!tdi_json_text(&subsystem, &name))
            return false;
        if (is_repeated(workers, worker, &subsystem))
            return tdi_json_expected(&subsystem, "each subsystem once");
        if (!td_world_assign(world, name, worker))
            return tdi_json_blame(&subsystem);
    }
    return true;
}

static bool read_root(const tdi_JsonFile *file, td_World *world, tdi_WorkerMap *map) {
    tdi_Json root = tdi_json_root(file), workers = tdi_json_member(&root, "workers");
    if (!tdi_json_format(&root, FORMAT) ||
        !tdi_json_object(&root, (const char *[]){"format", "workers", NULL}))
        return false;
    map->worker_count = (int)json_array_size(workers.value);
    if (map->worker_count < 1 || map->worker_count > TD_MAX_THREADS)
        return tdi_json_expected(&workers, "a list of 1 to %d workers", TD_MAX_THREADS);
    for (int worker = 0; worker < map->worker_count; worker++)
        if (!read_worker(&workers, worker, world, &map->cores[worker]))
            return false;
    return true;
}

bool tdi_worker_map_read(const char *path, td_World *world, tdi_WorkerMap *map) {
    tdi_JsonFile file;
    bool ok = tdi_json_open(&file, path) && read_root(&file, world, map);
    tdi_json_close(&file);
    return ok;
}
