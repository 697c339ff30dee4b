// The natives behind physics queries.
#include "host/script/vm/natives.h"
#include "tandem/probe.h"

#include <string.h>

// As in lua/api/probes.lua.
enum {
    RAY,
    SHAPE,
    OVERLAP,
    CLOSEST
};

#define NUMBERS_A_RESULT 7

// What a script asks for. `to.x` is the reach of CLOSEST.
typedef struct Request {
    uint64_t mask;
    double except;
    td_Vec2 from, to, size, points[TD_MAX_PROBE_POINTS];
    float angle, radius;
    int32_t point_count, component;
    bool sensors;
} Request;

static int find(const td_World *world, int kind, const Request *request, td_Found *found, int capacity) {
    const td_Probe probe = {request->from, request->angle,  request->radius,
                            request->size, request->points, request->point_count};
    const td_ProbeFilter filter = {request->mask, (td_Type)request->component,
                                   tdi_entity_from_lua(request->except), request->sensors};
    switch (kind) {
    case RAY:
        return td_cast_ray(world, request->from, request->to, &filter, found, capacity);
    case SHAPE:
        return td_cast_shape(world, &probe, request->to, &filter, found, capacity);
    case OVERLAP:
        return td_overlap(world, &probe, &filter, found, capacity);
    default:
        return td_closest(world, &probe, request->to.x, &filter, found, capacity);
    }
}

// `numbers` has room for `capacity` results.
static int tdi_lua_probe(tdi_Vm *vm, int kind, const void *request, double *numbers, int capacity) {
    _Static_assert(sizeof(td_Found) <= NUMBERS_A_RESULT * sizeof(double), "results are widened in place");
    const int count = find(&vm->world, kind, request, (td_Found *)numbers, capacity);
    for (int i = count - 1; i >= 0; i--) {
        td_Found found;
        memcpy(&found, (const char *)numbers + (size_t)i * sizeof found, sizeof found);
        const double wide[NUMBERS_A_RESULT] = {(double)(int64_t)found.collider,
                                               (double)(int64_t)found.body,
                                               found.point.x,
                                               found.point.y,
                                               found.normal.x,
                                               found.normal.y,
                                               found.distance};
        memcpy(numbers + (size_t)i * NUMBERS_A_RESULT, wide, sizeof wide);
    }
    return count;
}

static bool tdi_lua_still_collides(tdi_Vm *vm, double entity) {
    const td_Entity handle = tdi_entity_from_lua(entity);
    return td_has(&vm->world, handle, TD_COLLIDER) && !td_has(&vm->world, handle, TD_PHYSICS_OFF);
}

TDI_NATIVES(probes) = {
    TDI_NATIVE(int, tdi_lua_probe, tdi_Vm *, int, const void *, double *, int),
    TDI_NATIVE(bool, tdi_lua_still_collides, tdi_Vm *, double),
    {0},
};
