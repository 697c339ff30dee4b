// What a script keeps in the world, and the scans over it that would be too slow in Lua.
#include "host/script/vm/game.h"
#include "host/script/vm/natives.h"

#include <math.h>

// lua/machine/progress.lua repeats these structs.

typedef struct ScriptLoop {
    td_StringId name; // of its variable
    double at, limit, step;
} ScriptLoop;

// The private field of a script's component. All zero is a script that has not begun. Times are in
// CLOCK_UNITs. `wake` and `listens` also speak for the scripts that it has called.
typedef struct ScriptProgress {
    double wake;         // nothing happens before this, except by a message
    uint64_t version;    // of the game's resume points when it last ran
    td_StringId listens; // the name of the message that it waits for
    td_Entity child;     // holds the script that it has called
    double due;          // when its own wait ends
    td_StringId point, label;
    uint32_t context;
    uint16_t occurrence, real_clock;
    td_List loops; // from the outermost
} ScriptProgress;

// On the entity that td.call() makes to hold a script.
typedef struct ScriptCall {
    td_StringId script, caller_script;
    td_Entity caller;
} ScriptCall;

// The same for td.run().
typedef struct ScriptRun {
    td_StringId script;
} ScriptRun;

typedef struct tdi_ScriptTypes {
    td_Type progress, call, run;
} tdi_ScriptTypes;

typedef struct tdi_ScriptInfo {
    td_StringId name;
    td_Type type;
    uint32_t offset; // of the progress
} tdi_ScriptInfo;

// It lasts until the tick ends.
typedef struct tdi_ScriptList {
    double *entities;
    int count, capacity;
} tdi_ScriptList;

static bool declare_types(td_World *world) {
    td_Type loop = td_record(
        world, &(td_TypeDef){TD_STRUCT(ScriptLoop, TD_FIELD(ScriptLoop, name, TD_STRING_ID),
                                       TD_FIELD(ScriptLoop, at, TD_F64), TD_FIELD(ScriptLoop, limit, TD_F64),
                                       TD_FIELD(ScriptLoop, step, TD_F64))});
    td_Type loops = loop ? td_list_of(world, loop) : 0;
    const td_TypeDef progress = {TD_STRUCT(
        ScriptProgress, TD_FIELD(ScriptProgress, wake, TD_F64), TD_FIELD(ScriptProgress, version, TD_U64),
        TD_FIELD(ScriptProgress, listens, TD_STRING_ID), TD_FIELD(ScriptProgress, child, TD_ENTITY),
        TD_FIELD(ScriptProgress, due, TD_F64), TD_FIELD(ScriptProgress, point, TD_STRING_ID),
        TD_FIELD(ScriptProgress, label, TD_STRING_ID), TD_FIELD(ScriptProgress, context, TD_U32),
        TD_FIELD(ScriptProgress, occurrence, TD_U16), TD_FIELD(ScriptProgress, real_clock, TD_U16),
        TD_FIELD(ScriptProgress, loops, loops))};
    const td_TypeDef call = {TD_STRUCT(ScriptCall, TD_FIELD(ScriptCall, script, TD_STRING_ID),
                                       TD_FIELD(ScriptCall, caller_script, TD_STRING_ID),
                                       TD_FIELD(ScriptCall, caller, TD_ENTITY))};
    const td_TypeDef run = {TD_STRUCT(ScriptRun, TD_FIELD(ScriptRun, script, TD_STRING_ID))};
    return loops && td_record(world, &progress) && td_component(world, &call) && td_component(world, &run);
}

// Declares them in the first VM, and finds them in the others.
static bool tdi_script_types(tdi_Vm *vm, tdi_ScriptTypes *types) {
    if (vm->role == TDI_VM_FIRST && !declare_types(vm->game->world))
        return false;
    *types = (tdi_ScriptTypes){td_type_find(&vm->world, "ScriptProgress"),
                               td_type_find(&vm->world, "ScriptCall"), td_type_find(&vm->world, "ScriptRun")};
    return types->progress && types->call && types->run;
}

static double tdi_script_id(const char *text, size_t length) {
    return (double)td_id_n(text, length);
}

// Of 32 bits, so that a sum of many is exact.
static double tdi_script_hash(const char *text, size_t length) {
    return (uint32_t)td_id_hash(text, length);
}

static const char *tdi_script_id_text(double id) {
    const char *text = td_id_text((td_StringId)id);
    return text ? text : "";
}

static double tdi_script_now(tdi_Vm *vm, bool real_clock) {
    const Clock *clock = tdi_clock(&vm->world);
    return (double)(real_clock ? clock->tick * CLOCK_UNIT : clock->game_time);
}

// Rounds as timers do.
static double tdi_script_span(tdi_Vm *vm, double seconds) {
    double span = round(seconds * vm->world.foundation->tick_rate * CLOCK_UNIT);
    return span >= 1 ? span : 1;
}

// Gives an entity the random stream that it would have in a for-each system.
static void tdi_script_visit(tdi_Vm *vm, double entity) {
    vm->random = td_random_for(&vm->world, tdi_entity_from_lua(entity));
    vm->random_call = vm->state.call;
    vm->random_row = vm->state.row;
}

// For writing. Null where the entity is dead or does not run the script.
static void *tdi_script_progress(tdi_Vm *vm, const tdi_ScriptInfo *script, double entity) {
    td_Entity host = tdi_entity_from_lua(entity);
    char *value = td_has(&vm->world, host, script->type) ? td_get_mut(&vm->world, host, script->type) : NULL;
    return value ? value + script->offset : NULL;
}

static bool tdi_script_resize_loops(tdi_Vm *vm, void *progress, int count) {
    return td_list_resize(&vm->world, &((ScriptProgress *)progress)->loops, count);
}

// An entity to hold a script, which the caller adds. Zero on failure.
static double tdi_script_spawn(tdi_Vm *vm, const tdi_ScriptTypes *types, double script, double caller_script,
                               double caller) {
    vm->state.epoch++;
    td_Entity entity = td_spawn(&vm->world, 0);
    ScriptCall call = {(td_StringId)script, (td_StringId)caller_script, tdi_entity_from_lua(caller)};
    bool added = entity && (call.caller ? td_add(&vm->world, entity, types->call, &call)
                                        : td_add(&vm->world, entity, types->run, &(ScriptRun){call.script}));
    return added ? (double)entity : 0;
}

static bool append(tdi_Vm *vm, tdi_ScriptList *list, td_Entity entity) {
    if (list->count == list->capacity) {
        int capacity = list->capacity ? 2 * list->capacity : 64;
        double *grown = td_allocate(td_scratch(&vm->world), capacity * sizeof *grown, _Alignof(double));
        if (!grown)
            return false;
        if (list->count)
            memcpy(grown, list->entities, list->count * sizeof *grown);
        list->entities = grown;
        list->capacity = capacity;
    }
    list->entities[list->count++] = (double)entity;
    return true;
}

static inline bool is_due(const ScriptProgress *progress, double now, uint64_t version) {
    return progress->wake <= now || progress->version != version;
}

// Lists the scripts of one type that nobody has called, and which wait for the message `listens`. Where that
// is 0, lists those that have something to do by `now`: all, or only those in a td.call.
static bool tdi_script_gather(tdi_Vm *vm, const tdi_ScriptTypes *types, const tdi_ScriptInfo *script,
                              double now, double version, double listens, bool only_callers,
                              tdi_ScriptList *list) {
    *list = (tdi_ScriptList){0};
    uint64_t current = (uint64_t)version;
    td_StringId message = (td_StringId)listens;
    size_t stride = td_type_size(&vm->world, script->type);
    td_Query query = {{td_read(script->type), td_without(types->call)}};
    for (td_Batch batch; td_query_next(&vm->world, &query, &batch);) {
        const char *at = (const char *)td_column(&batch, script->type) + script->offset;
        for (int row = 0; row < batch.count; row++, at += stride) {
            const ScriptProgress *progress = (const ScriptProgress *)at;
            bool wanted = message ? progress->listens == message
                                  : is_due(progress, now, current) && (!only_callers || progress->child);
            if (TD_UNLIKELY(wanted) && !append(vm, list, batch.entities[row]))
                return false;
        }
    }
    return true;
}

// In a parallel system whose first term is the script: the first row from `row` that has something to do, or
// else the batch's count. Rows in a td.call are left to another system, unless an edit has left it no
// `calls`.
static int tdi_script_next_row(tdi_Vm *vm, const tdi_ScriptInfo *script, bool real_clock, bool calls,
                               double version, int row) {
    const td_Batch *batch = vm->state.batch;
    size_t stride = tdi_type(&vm->world, script->type)->size;
    double now = tdi_script_now(vm, real_clock);
    const char *first = (const char *)batch->source.columns[0] + script->offset;
    for (uint64_t current = (uint64_t)version; row < batch->count; row++) {
        const ScriptProgress *progress = (const ScriptProgress *)(first + row * stride);
        if (is_due(progress, now, current) && !(calls && progress->child))
            break;
    }
    return row;
}

// Whether an entity's own script waits for that message.
static bool tdi_script_listens(tdi_Vm *vm, const tdi_ScriptTypes *types, const tdi_ScriptInfo *script,
                               double entity, double listens) {
    const char *value = td_get(&vm->world, tdi_entity_from_lua(entity), script->type);
    return value && ((const ScriptProgress *)(value + script->offset))->listens == (td_StringId)listens &&
           !td_has(&vm->world, tdi_entity_from_lua(entity), types->call);
}

typedef struct Scripts {
    const tdi_ScriptInfo *all, *last_found;
    int count;
} Scripts;

static const ScriptProgress *progress_of(const td_World *world, Scripts *scripts, td_Entity entity,
                                         td_StringId name) {
    for (int i = 0; i < scripts->count && scripts->last_found->name != name; i++)
        scripts->last_found = &scripts->all[i];
    const tdi_ScriptInfo *script = scripts->last_found;
    const char *value = script->name == name ? td_get(world, entity, script->type) : NULL;
    return value ? (const ScriptProgress *)(value + script->offset) : NULL;
}

// Lists the entities that were made to hold a script which has ended, or whose caller no longer waits for it.
// `count` is 1 or more.
static bool tdi_script_gather_orphans(tdi_Vm *vm, const tdi_ScriptTypes *types, const tdi_ScriptInfo *all,
                                      int count, tdi_ScriptList *list) {
    *list = (tdi_ScriptList){0};
    Scripts scripts = {all, all, count};
    td_Query calls = {{td_read(types->call)}}, runs = {{td_read(types->run)}};
    for (td_Batch batch; td_query_next(&vm->world, &calls, &batch);) {
        const ScriptCall *call = td_column(&batch, types->call);
        for (int row = 0; row < batch.count; row++, call++) {
            const ScriptProgress *caller =
                progress_of(&vm->world, &scripts, call->caller, call->caller_script);
            if ((!caller || caller->child != batch.entities[row]) && !append(vm, list, batch.entities[row]))
                return false;
        }
    }
    for (td_Batch batch; td_query_next(&vm->world, &runs, &batch);) {
        const ScriptRun *run = td_column(&batch, types->run);
        for (int row = 0; row < batch.count; row++, run++)
            if (!progress_of(&vm->world, &scripts, batch.entities[row], run->script) &&
                !append(vm, list, batch.entities[row]))
                return false;
    }
    return true;
}

// Logs a line once, though many entities on many threads may have lost the same place.
static void tdi_script_warn(tdi_Vm *vm, const char *line) {
    tdi_LuaGame *game = vm->game;
    td_StringId id = td_id_hash(line, strlen(line));
    tdi_mutex_lock(&game->lock);
    bool known = false;
    for (int i = 0; i < TD_COUNT(game->script_warnings); i++)
        known |= game->script_warnings[i] == id;
    if (!known)
        game->script_warnings[game->script_warning_count++ % TD_COUNT(game->script_warnings)] = id;
    tdi_mutex_unlock(&game->lock);
    if (!known)
        td_log(TD_LOG_WARNING, "%s/%s", game->options.folder, line);
}

TDI_NATIVES(scripts) = {
    TDI_NATIVE(bool, tdi_script_types, tdi_Vm *, tdi_ScriptTypes *),
    TDI_NATIVE(double, tdi_script_id, const char *, size_t),
    TDI_NATIVE(double, tdi_script_hash, const char *, size_t),
    TDI_NATIVE(const char *, tdi_script_id_text, double),
    TDI_NATIVE(double, tdi_script_now, tdi_Vm *, bool),
    TDI_NATIVE(double, tdi_script_span, tdi_Vm *, double),
    TDI_NATIVE(void, tdi_script_visit, tdi_Vm *, double),
    TDI_NATIVE(void *, tdi_script_progress, tdi_Vm *, const tdi_ScriptInfo *, double),
    TDI_NATIVE(bool, tdi_script_resize_loops, tdi_Vm *, void *, int),
    TDI_NATIVE(double, tdi_script_spawn, tdi_Vm *, const tdi_ScriptTypes *, double, double, double),
    TDI_NATIVE(bool, tdi_script_gather, tdi_Vm *, const tdi_ScriptTypes *, const tdi_ScriptInfo *, double,
               double, double, bool, tdi_ScriptList *),
    TDI_NATIVE(int, tdi_script_next_row, tdi_Vm *, const tdi_ScriptInfo *, bool, bool, double, int),
    TDI_NATIVE(bool, tdi_script_listens, tdi_Vm *, const tdi_ScriptTypes *, const tdi_ScriptInfo *, double,
               double),
    TDI_NATIVE(bool, tdi_script_gather_orphans, tdi_Vm *, const tdi_ScriptTypes *, const tdi_ScriptInfo *,
               int, tdi_ScriptList *),
    TDI_NATIVE(void, tdi_script_warn, tdi_Vm *, const char *),
    {0},
};
