// The gas scene in Chipmunk 7, with one iteration, and with its tree: no spatial hash that we tried was
// faster.
#include "harness.h"
#include "scene.h"

#include <chipmunk/chipmunk.h>
#include <stdlib.h>

static cpShape *add_shape(cpSpace *space, cpShape *shape) {
    cpShapeSetElasticity(shape, 1);
    cpShapeSetFriction(shape, 0);
    return cpSpaceAddShape(space, shape);
}

static cpShape *add_box(cpSpace *space, GasWall box) {
    cpBB bounds = cpBBNewForExtents(cpv(box.x, box.y), box.width / 2, box.height / 2);
    return add_shape(space, cpBoxShapeNew2(cpSpaceGetStaticBody(space), bounds, 0));
}

GasResult gas_run_chipmunk(const GasScene *scene) {
    cpShape **shapes = calloc(scene->circle_count + scene->box_count + 4, sizeof *shapes), **next = shapes;
    if (!shapes)
        abort();
    cpSpace *space = cpSpaceNew();
    cpSpaceSetIterations(space, 1);
    for (int i = 0; i < scene->circle_count; i++) {
        cpFloat mass = CP_PI * GAS_RADIUS * GAS_RADIUS;
        cpBody *body =
            cpSpaceAddBody(space, cpBodyNew(mass, cpMomentForCircle(mass, 0, GAS_RADIUS, cpvzero)));
        cpBodySetPosition(body, cpv(scene->circles[i].x, scene->circles[i].y));
        cpBodySetVelocity(body, cpv(scene->circles[i].vx, scene->circles[i].vy));
        *next++ = add_shape(space, cpCircleShapeNew(body, GAS_RADIUS, cpvzero));
    }
    for (int i = 0; i < scene->box_count; i++)
        *next++ = add_box(space, (GasWall){scene->boxes[i].x, scene->boxes[i].y, 1, 1});
    for (int i = 0; i < 4; i++)
        *next++ = add_box(space, scene->walls[i]);

    cpSpaceStep(space, 1.0 / GAS_RATE);
    uint64_t start = bench_ns();
    for (int step = 0; step < GAS_STEPS; step++)
        cpSpaceStep(space, 1.0 / GAS_RATE);
    GasResult result = {.ms = (double)(bench_ns() - start) / 1e6 / GAS_STEPS};

    cpSpaceFree(space);
    for (int i = 0; i < next - shapes; i++) {
        if (i < scene->circle_count) {
            cpBody *body = cpShapeGetBody(shapes[i]);
            cpVect at = cpBodyGetPosition(body), velocity = cpBodyGetVelocity(body);
            gas_tally(scene, &result, (GasBody){at.x, at.y, velocity.x, velocity.y});
            cpBodyFree(body);
        }
        cpShapeFree(shapes[i]);
    }
    free(shapes);
    return result;
}
