// How misuse is found and reported.
#include "sim/schedule/system.h"
#include "sim/world/sim.h"

#include <stdarg.h>
#include <stdio.h>

const uint8_t tdi_no_access[TD_MAX_TYPES];

bool tdi_escalate(const td_World *world) {
    if (world->refused)
        *world->refused = true;
    else if (world->call)
        tdi_tick_fail(world->sim, world->call->system);
    else if (world->task)
        tdi_task_fail(world->task);
    else if (world->mode == MODE_BUSY)
        tdi_tick_fail(world->sim, NULL);
    return false;
}

static void set_error(const char *format, va_list arguments) {
    char text[TD_MAX_ERROR];
    vsnprintf(text, sizeof text, format, arguments);
    td_error_set("%s", text);
}

bool tdi_refuse(const td_World *world, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_error(format, arguments);
    va_end(arguments);
    return world && tdi_escalate(world);
}

void td_fail(td_World *world, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_error(format ? format : "failed", arguments);
    va_end(arguments);
    if (world)
        tdi_escalate(world);
}

static bool refuse_mode(const td_World *world, const char *function) {
    static const char *const places[] = {
        [MODE_OWNER] = "outside a tick",
        [MODE_ALONE] = "in a system",
        [MODE_ONCE] = "in a system",
        [MODE_EACH] = "in a system",
        [MODE_CONDITION] = "in a system's condition",
        [MODE_PAST] = "on the past, which is a read-only copy",
        [MODE_LOST] = "on a past whose publication failed",
        [MODE_TASK] = "in a task, which may not touch the world",
        [MODE_BUSY] = "on the outer world during a tick; use the td_World that the system was given",
    };
    if (!world)
        return td_error_set("%s: world is null", function);
    return tdi_refuse(world, "%s cannot be called %s", function, places[world->mode]);
}

bool tdi_check_owner(const td_World *world, const char *function) {
    return (world && world->mode == MODE_OWNER) || refuse_mode(world, function);
}

bool tdi_check_active(const td_World *world, const char *function) {
    return (world && world->mode <= MODE_EACH) || refuse_mode(world, function);
}

bool tdi_check_readable(const td_World *world, const char *function) {
    return (world && world->mode <= MODE_PAST) || refuse_mode(world, function);
}

const TypeInfo *tdi_check_role(const td_World *world, const char *function, td_Type id, Role role) {
    const TypeInfo *type = tdi_type(world, id);
    if (TD_LIKELY(type && !type->hidden && type->role == role))
        return type;
    if (type && !type->hidden)
        td_error_set("%s: %s is %s; expected %s", function, type->name, tdi_role_name(type->role),
                     tdi_role_name(role));
    else
        td_error_set("%s: this world has no type %u; expected %s", function, id, tdi_role_name(role));
    tdi_schema_add_choices(&world->foundation->schema, "", 1U << role);
    tdi_escalate(world);
    return NULL;
}

bool tdi_check_value(const td_World *world, const TypeInfo *type, const void *value) {
    return TD_LIKELY(!type->has_limits) || !value || tdi_value_check(type, value) || tdi_escalate(world);
}

bool tdi_report_dead(const td_World *world, const char *function, td_Entity entity) {
    const char *cause = "is dead";
    if (!entity && world->store->alive >= world->store->max_alive)
        cause = "is null, as td_spawn() gives now that the limit of entities (max_entities) is reached";
    else if (!entity)
        cause = "is null";
    else if (tdi_handle_is_provisional(entity))
        cause = "is a provisional handle, which lasts only until its spawn lands";
    else if (tdi_handle_index(entity) >= world->store->slot_count || !tdi_handle_generation(entity))
        cause = "was never spawned in this world";
    td_error_set("%s: entity %s %s", function, HANDLE_TEXT(entity), cause);
    System *system = world->call ? world->call->system : NULL;
    if (TD_DEVELOPMENT && system && !atomic_exchange(&system->warned_of_dead, true))
        td_log(TD_LOG_WARNING,
               "tick %llu, system '%s': %s, so nothing was changed. This is said once a system",
               (unsigned long long)tdi_clock(world)->tick, system->def.name, td_error());
    return false;
}

static void explain_access(const td_World *world, const TypeInfo *type, bool writing) {
    const char *name = type->name;
    if (writing && type->managed)
        td_error_set("%s is kept by the engine; %s", name,
                     type->id == TD_FOOTING ? "it comes and goes with td.Mover"
                     : type->id >= TD_SCENE && type->id <= TD_STREAM_CHUNK
                         ? "it comes and goes with its scene"
                         : "use td_set_parent()");
    else if (world->mode == MODE_PAST)
        td_error_set(writing ? "the past is read-only, so %s cannot be written"
                             : "the past does not hold %s; watch it, and it comes with the next publication",
                     name);
    else if (!writing)
        td_error_set("it reads %s, which it has not declared; add it to `reads`", name);
    else if (world->mode == MODE_CONDITION)
        td_error_set("its condition writes %s; a condition may only read", name);
    else if (world->mode == MODE_EACH && type->role == ROLE_SINGLETON)
        td_error_set("it writes %s, but a for-each system adds to a singleton only through `folds`", name);
    else if (world->mode == MODE_EACH)
        td_error_set(
            "it writes %s outside its own rows; a for-each system writes only the columns of its td_write() "
            "terms. Send a message, or make it `alone`",
            name);
    else
        td_error_set("it writes %s, which it has not declared; add it to `writes`", name);
}

void *tdi_refuse_access(const td_World *world, const TypeInfo *type, bool writing, int count) {
    if (world->mode > MODE_PAST) {
        refuse_mode(world, "a function that reads the world");
        return NULL;
    }
    explain_access(world, type, writing);
    tdi_escalate(world);
    return world->call ? tdi_stand_in(world, type, count) : NULL;
}

void *tdi_stand_in(const td_World *world, const TypeInfo *type, int count) {
    Sequence values = {0};
    td_Allocator *scratch = td_scratch(world);
    if (!type->size)
        return (void *)type->initial;
    return scratch && tdi_sequence_resize(scratch, type, &values, count) ? values.items : NULL;
}

void tdi_note_edit(const td_World *world) {
    if (world->edited)
        *world->edited = true;
    if (world->mode == MODE_OWNER)
        world->sim->journal.edited = true;
}
