// The C behind lua/test.
#include "host/script/test/test.h"

#include "base/assets/manager.h"
#include "base/platform/clock.h"
#include "host/input/controls.h"
#include "host/script/vm/game.h"
#include "host/script/vm/natives.h"
#include "sim/world/sim.h"
#include "tandem/debug.h"
#include "tandem/messages.h"
#include "tandem/snapshot.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct Moment {
    td_Snapshot *snapshot;
    td_PlayerInput slots[TD_MAX_PLAYERS];
} Moment;

typedef struct Test {
    td_World *world;
    const char *file, *name;
    const char *const *actions;
    td_Array *cases;
    tdi_TestOutput *output;
    size_t output_read;
    td_PlayerInput slots[TD_MAX_PLAYERS];
    EventLogs events; // that the test has not yet asked for
    td_Array moments;
    char hash[17];
    td_Saves *saves;
} Test;

static void keep_line(const char *line, size_t length, uint64_t tick, void *user) {
    (void)tick;
    tdi_TestOutput *output = user;
    if (output->passes_through) {
        fwrite(line, 1, length, stdout);
        putchar('\n');
    } else {
        tdi_text_append_n(&output->lines, line, length);
        tdi_text_append_char(&output->lines, '\n');
    }
}

bool tdi_test_capture(td_World *world, tdi_TestOutput *output) {
    return td_world_set_output(world, keep_line, output);
}

// The file runs without the world's state, as sim.lua does, since it is run again for each case.
static bool run_file(tdi_LuaGame *game, Test *test) {
    tdi_Vm *vm = tdi_vm_create(game, TDI_VM_TEST);
    if (!vm)
        return false;
    vm->test = test;
    bool ok = tdi_vm_call(vm, NULL, "test.runner", "load", NULL);
    if (ok && test->name) {
        test->output->passes_through = true;
        ok = tdi_vm_call(vm, test->world, "test.runner", "run", NULL);
        test->output->passes_through = false;
    }
    tdi_vm_destroy(vm);
    return ok;
}

bool tdi_lua_list_cases(tdi_LuaGame *game, const char *file, td_Array *cases) {
    return run_file(game, &(Test){game->world, file, .cases = cases});
}

bool tdi_lua_run_case(tdi_LuaGame *game, const char *file, const char *name, const char *const *actions,
                      td_Saves *saves, tdi_TestOutput *output) {
    Test test = {game->world,
                 file,
                 name,
                 actions,
                 .output = output,
                 .saves = saves,
                 .moments = td_array(td_system_allocator(), sizeof(Moment))};
    bool ok = run_file(game, &test);
    for (int i = 0; i < test.moments.count; i++)
        td_snapshot_destroy(((Moment *)test.moments.items)[i].snapshot);
    td_array_free(&test.moments);
    Foundation *foundation = test.world->foundation;
    tdi_events_free(foundation->general, &foundation->schema, &test.events);
    return ok;
}

static Test *test_of(const tdi_Vm *vm) {
    return vm->test;
}

static const char *tdi_test_file(tdi_Vm *vm) {
    return test_of(vm)->file;
}

static const char *tdi_test_name(tdi_Vm *vm) {
    return test_of(vm)->name;
}

// A seed below 0 is none.
static bool tdi_test_add_case(tdi_Vm *vm, const char *name, bool starts, double seed) {
    tdi_LuaCase added = {.starts = starts, .has_seed = seed >= 0, .seed = seed >= 0 ? (uint64_t)seed : 0};
    if (snprintf(added.name, sizeof added.name, "%s", name) >= (int)sizeof added.name)
        return td_error_set("td.test: the name has %zu bytes; expected fewer than %zu", strlen(name),
                            sizeof added.name);
    return !test_of(vm)->cases || td_array_push(test_of(vm)->cases, &added);
}

static const char *tdi_test_action(tdi_Vm *vm, int action) {
    return test_of(vm)->actions[action];
}

static int tdi_test_action_axes(tdi_Vm *vm, int action) {
    return vm->game->options.action_axes[action];
}

static void tdi_test_push(tdi_Vm *vm, int player, int action, float x, float y) {
    tdi_action_push(&test_of(vm)->slots[player].actions[action], (td_Vec2){x, y});
}

static void tdi_test_point(tdi_Vm *vm, int player, float x, float y) {
    tdi_slot_point(&test_of(vm)->slots[player], (td_Vec2){x, y});
}

static void tdi_test_head(tdi_Vm *vm, int player, float heading) {
    tdi_slot_head(&test_of(vm)->slots[player], heading);
}

static bool tdi_test_command(tdi_Vm *vm, int player, td_Type command, const void *value) {
    return td_world_command(test_of(vm)->world, player, command, value);
}

static bool tdi_test_set_present(tdi_Vm *vm, int player, bool present) {
    return tdi_test_command(vm, player, present ? TD_PLAYER_JOINED : TD_PLAYER_LEFT, NULL);
}

static bool keep_events(Test *test) {
    Foundation *foundation = test->world->foundation;
    const EventLogs *logs = test->world->events;
    for (int type = 0; type < logs->count; type++) {
        const EventLog *log = &logs->logs[type];
        for (int i = 0; i < log->values.count; i++)
            if (!tdi_events_append(foundation->general, &foundation->schema, &test->events, log->type, 0,
                                   tdi_at(log->values.items, i, log->type->size)))
                return false;
    }
    return true;
}

static bool tdi_test_step(tdi_Vm *vm) {
    Test *test = test_of(vm);
    uint64_t began = tdi_clock_ns();
    bool ok = true;
    for (int player = 0; ok && player < TD_MAX_PLAYERS; player++)
        ok = tdi_slot_deliver(&test->slots[player], test->world, player);
    test->output->passes_through = false;
    ok = ok && td_world_step(test->world) && keep_events(test) && td_saves_serve(test->saves, test->world);
    test->output->passes_through = true;
    tdi_assets_tidy(test->world->foundation->assets);
    tdi_vm_set_world(vm, test->world);
    // The game's time is not the test's: a long match is no endless loop.
    vm->stopwatch.last_ns += tdi_clock_ns() - began;
    return ok;
}

static EventLog *log_of(const tdi_Vm *vm, td_Type event) {
    Test *test = test_of(vm);
    int index = tdi_type(test->world, event)->index;
    return index < test->events.count && test->events.logs[index].type ? &test->events.logs[index] : NULL;
}

// Null past the last.
static void *tdi_test_event(tdi_Vm *vm, td_Type event, int index) {
    const EventLog *log = log_of(vm, event);
    if (!log || index >= log->values.count)
        return NULL;
    return log->type->size ? tdi_at(log->values.items, index, log->type->size) : (void *)log;
}

static void tdi_test_drop_events(tdi_Vm *vm, td_Type event) {
    EventLog *log = log_of(vm, event);
    if (log)
        tdi_events_clear(&(EventLogs){log, 1, 1});
}

static const char *tdi_test_take_output(tdi_Vm *vm, size_t *size) {
    Test *test = test_of(vm);
    const tdi_TextBuilder *lines = &test->output->lines;
    *size = lines->length - test->output_read;
    test->output_read = lines->length;
    return tdi_text_string(lines) + lines->length - *size;
}

// Its number, or -1.
static int tdi_test_snapshot(tdi_Vm *vm) {
    Test *test = test_of(vm);
    Moment moment = {td_snapshot_create(test->world)};
    memcpy(moment.slots, test->slots, sizeof moment.slots);
    tdi_vm_set_world(vm, test->world);
    if (moment.snapshot && td_array_push(&test->moments, &moment))
        return test->moments.count - 1;
    td_snapshot_destroy(moment.snapshot);
    return -1;
}

static bool tdi_test_restore(tdi_Vm *vm, int number) {
    Test *test = test_of(vm);
    const Moment *moment = td_array_at(&test->moments, number);
    bool ok = moment && td_world_restore(test->world, moment->snapshot);
    if (ok)
        memcpy(test->slots, moment->slots, sizeof test->slots);
    tdi_vm_set_world(vm, test->world);
    return ok;
}

static const char *tdi_test_hash(tdi_Vm *vm) {
    Test *test = test_of(vm);
    snprintf(test->hash, sizeof test->hash, "%016" PRIx64, td_world_hash(test->world));
    return test->hash;
}

static bool tdi_test_has_quit(tdi_Vm *vm) {
    return td_saves_quitting(test_of(vm)->saves);
}

TDI_NATIVES(test) = {
    TDI_NATIVE(bool, tdi_test_has_quit, tdi_Vm *),
    TDI_NATIVE(const char *, tdi_test_file, tdi_Vm *),
    TDI_NATIVE(const char *, tdi_test_name, tdi_Vm *),
    TDI_NATIVE(bool, tdi_test_add_case, tdi_Vm *, const char *, bool, double),
    TDI_NATIVE(const char *, tdi_test_action, tdi_Vm *, int),
    TDI_NATIVE(int, tdi_test_action_axes, tdi_Vm *, int),
    TDI_NATIVE(void, tdi_test_push, tdi_Vm *, int, int, float, float),
    TDI_NATIVE(void, tdi_test_point, tdi_Vm *, int, float, float),
    TDI_NATIVE(void, tdi_test_head, tdi_Vm *, int, float),
    TDI_NATIVE(bool, tdi_test_command, tdi_Vm *, int, td_Type, const void *),
    TDI_NATIVE(bool, tdi_test_set_present, tdi_Vm *, int, bool),
    TDI_NATIVE(bool, tdi_test_step, tdi_Vm *),
    TDI_NATIVE(void *, tdi_test_event, tdi_Vm *, td_Type, int),
    TDI_NATIVE(void, tdi_test_drop_events, tdi_Vm *, td_Type),
    TDI_NATIVE(const char *, tdi_test_take_output, tdi_Vm *, size_t *),
    TDI_NATIVE(int, tdi_test_snapshot, tdi_Vm *),
    TDI_NATIVE(bool, tdi_test_restore, tdi_Vm *, int),
    TDI_NATIVE(const char *, tdi_test_hash, tdi_Vm *),
    {0},
};
