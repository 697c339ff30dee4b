// The gas scene in Box2D 3, on one thread, with 4 sub-steps and continuous collision.
#include "harness.h"
#include "scene.h"

#include <box2d/box2d.h>
#include <stdlib.h>

enum {
    SUBSTEPS = 4
};

static void add_box(b2WorldId world, const b2ShapeDef *shape, GasWall box) {
    b2BodyDef body = b2DefaultBodyDef();
    body.position = (b2Vec2){box.x, box.y};
    b2Polygon polygon = b2MakeBox(box.width / 2, box.height / 2);
    b2CreatePolygonShape(b2CreateBody(world, &body), shape, &polygon);
}

GasResult gas_run_box2d(const GasScene *scene) {
    b2BodyId *circles = calloc(scene->circle_count, sizeof *circles);
    if (!circles)
        abort();
    b2WorldDef options = b2DefaultWorldDef();
    options.gravity = b2Vec2_zero;
    options.enableSleep = false;
    b2WorldId world = b2CreateWorld(&options);
    b2ShapeDef shape = b2DefaultShapeDef();
    shape.material.friction = 0;
    shape.material.restitution = 1;
    for (int i = 0; i < 4; i++)
        add_box(world, &shape, scene->walls[i]);
    for (int i = 0; i < scene->box_count; i++)
        add_box(world, &shape, (GasWall){scene->boxes[i].x, scene->boxes[i].y, 1, 1});
    for (int i = 0; i < scene->circle_count; i++) {
        b2BodyDef body = b2DefaultBodyDef();
        body.type = b2_dynamicBody;
        body.position = (b2Vec2){scene->circles[i].x, scene->circles[i].y};
        body.linearVelocity = (b2Vec2){scene->circles[i].vx, scene->circles[i].vy};
        circles[i] = b2CreateBody(world, &body);
        b2CreateCircleShape(circles[i], &shape, &(b2Circle){.radius = GAS_RADIUS});
    }

    b2World_Step(world, 1.0f / GAS_RATE, SUBSTEPS);
    uint64_t start = bench_ns();
    for (int step = 0; step < GAS_STEPS; step++)
        b2World_Step(world, 1.0f / GAS_RATE, SUBSTEPS);
    GasResult result = {.ms = (double)(bench_ns() - start) / 1e6 / GAS_STEPS};

    for (int i = 0; i < scene->circle_count; i++) {
        b2Vec2 at = b2Body_GetPosition(circles[i]), velocity = b2Body_GetLinearVelocity(circles[i]);
        gas_tally(scene, &result, (GasBody){at.x, at.y, velocity.x, velocity.y});
    }
    b2DestroyWorld(world);
    free(circles);
    return result;
}
