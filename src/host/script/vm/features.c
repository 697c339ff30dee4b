// The natives behind spatial queries, tweens and debug shapes.
#include "host/script/vm/game.h"
#include "host/script/vm/natives.h"
#include "sim/tween/tweens.h"
#include "tandem/near.h"

_Static_assert(sizeof(td_Entity) == sizeof(double), "handles become numbers in place");

static td_Vec2 vec2(double x, double y) {
    return td_vec2((float)x, (float)y);
}

// Returns how many it has listed, or where they do not fit, the room that it needs.
static int tdi_lua_near(tdi_Vm *vm, double x, double y, double radius, td_Type component, double except,
                        double *entities, int capacity) {
    int count = td_near(&vm->world, vec2(x, y), (float)radius, component, (td_Entity *)entities, capacity);
    if (count > capacity)
        return count;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        td_Entity entity;
        memcpy(&entity, &entities[i], sizeof entity);
        double number = (double)(int64_t)entity;
        memcpy(&entities[kept], &number, sizeof number);
        kept += number != except;
    }
    return kept;
}

static double tdi_lua_nearest(tdi_Vm *vm, double x, double y, double radius, td_Type component,
                              double except) {
    return (double)(int64_t)td_nearest(&vm->world, vec2(x, y), (float)radius, component,
                                       tdi_entity_from_lua(except));
}

static bool tdi_lua_still_near(tdi_Vm *vm, double entity, td_Type component) {
    td_Entity handle = tdi_entity_from_lua(entity);
    return td_has(&vm->world, handle, TD_TRANSFORM) && td_has(&vm->world, handle, component);
}

static bool tdi_lua_tween(tdi_Vm *vm, double entity, td_Type type, const char *field, const double *to,
                          double seconds, int ease, double delay, td_Type done, const void *message,
                          bool last) {
    td_TweenDef def = {tdi_entity_from_lua(entity),
                       type,
                       field,
                       {to[0], to[1], to[2], to[3]},
                       seconds,
                       (td_Ease)ease,
                       delay,
                       done,
                       message};
    return tdi_tween_start(&vm->world, &def, last);
}

static bool tdi_lua_tween_cancel(tdi_Vm *vm, double entity, td_Type type, const char *field) {
    return td_tween_cancel(&vm->world, tdi_entity_from_lua(entity), type, field);
}

static bool tdi_lua_tweening(tdi_Vm *vm, double entity, td_Type type, const char *field) {
    return td_tweening(&vm->world, tdi_entity_from_lua(entity), type, field);
}

static double tdi_lua_ease(int ease, double t) {
    return td_ease((td_Ease)ease, t);
}

// `u` and `v` are the end, the size, or in `u` the radius.
static void tdi_lua_debug(tdi_Vm *vm, int kind, double x, double y, double u, double v, double angle,
                          double r, double g, double b, double a, const char *text) {
    const td_World *world = &vm->world;
    td_Colour colour = td_colour((float)r, (float)g, (float)b, (float)a);
    switch (kind) {
    case TD_DEBUG_LINE:
        td_debug_line(world, vec2(x, y), vec2(u, v), colour);
        break;
    case TD_DEBUG_ARROW:
        td_debug_arrow(world, vec2(x, y), vec2(u, v), colour);
        break;
    case TD_DEBUG_CIRCLE:
        td_debug_circle(world, vec2(x, y), (float)u, colour);
        break;
    case TD_DEBUG_BOX:
        td_debug_box(world, vec2(x, y), vec2(u, v), (float)angle, colour);
        break;
    default:
        td_debug_text(world, text, vec2(x, y), colour);
    }
}

// While scripts load, the VM has no world of its own.
static bool tdi_lua_log_bus(tdi_Vm *vm, const char *filter) {
    return td_world_log_bus(vm->world.store || vm->world.task ? &vm->world : vm->game->world, filter);
}

TDI_NATIVES(features) = {
    TDI_NATIVE(bool, tdi_lua_log_bus, tdi_Vm *, const char *),
    TDI_NATIVE(int, tdi_lua_near, tdi_Vm *, double, double, double, td_Type, double, double *, int),
    TDI_NATIVE(double, tdi_lua_nearest, tdi_Vm *, double, double, double, td_Type, double),
    TDI_NATIVE(bool, tdi_lua_still_near, tdi_Vm *, double, td_Type),
    TDI_NATIVE(bool, tdi_lua_tween, tdi_Vm *, double, td_Type, const char *, const double *, double, int,
               double, td_Type, const void *, bool),
    TDI_NATIVE(bool, tdi_lua_tween_cancel, tdi_Vm *, double, td_Type, const char *),
    TDI_NATIVE(bool, tdi_lua_tweening, tdi_Vm *, double, td_Type, const char *),
    TDI_NATIVE(double, tdi_lua_ease, int, double),
    TDI_NATIVE(void, tdi_lua_debug, tdi_Vm *, int, double, double, double, double, double, double, double,
               double, double, const char *),
    {0},
};
