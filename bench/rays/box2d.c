// Box2D 3.2, with its static tree rebuilt once all shapes are in.
#include "field.h"
#include "harness.h"

#include <box2d/box2d.h>
#include <math.h>

static b2Vec2 vector(td_Vec2 from) {
    return (b2Vec2){from.x, from.y};
}

static float keep_closest(b2ShapeId shape, b2Pos point, b2Vec2 normal, float fraction, void *closest) {
    (void)shape, (void)point, (void)normal;
    *(float *)closest = fraction;
    return fraction;
}

static bool count_shape(b2ShapeId shape, void *count) {
    (void)shape;
    ++*(float *)count;
    return true;
}

static double ask(b2WorldId world, const Field *field, int i) {
    const b2Vec2 from = vector(field->from[i]), path = vector(field->path[i]);
    const b2QueryFilter filter = b2DefaultQueryFilter();
    if (field->kind == RAYS) {
        const b2RayResult result = b2World_CastRayClosest(world, from, path, filter);
        return result.hit ? result.fraction * b2Length(path) : 0;
    }
    const b2ShapeProxy circle = {.count = 1,
                                 .radius = field->kind == OVERLAPS ? OVERLAP_RADIUS : CAST_RADIUS};
    float result = 0;
    if (field->kind == OVERLAPS) {
        b2World_OverlapShape(world, from, &circle, filter, count_shape, &result);
        return result;
    }
    b2World_CastShape(world, from, &circle, path, filter, keep_closest, &result);
    return result * b2Length(path);
}

double box2d_trial(void *user) {
    const Field *field = user;
    const b2WorldDef world_def = b2DefaultWorldDef();
    const b2WorldId world = b2CreateWorld(&world_def);
    const b2ShapeDef shape = b2DefaultShapeDef();
    const b2Polygon box = b2MakeSquare(THING_SIZE / 2);
    for (int i = 0; i < THINGS; i++) {
        b2BodyDef def = b2DefaultBodyDef();
        def.position = vector(field->positions[i]);
        def.rotation = (b2Rot){cosf(field->angles[i]), sinf(field->angles[i])};
        const b2BodyId body = b2CreateBody(world, &def);
        if (i % 2)
            b2CreatePolygonShape(body, &shape, &box);
        else
            b2CreateCircleShape(body, &shape, &(b2Circle){{0, 0}, THING_SIZE / 2});
    }
    b2World_RebuildStaticTree(world);
    b2World_Step(world, 1.0f / 60, 4);
    double answer = 0;
    const uint64_t start = bench_ns();
    for (int i = 0; i < QUERIES; i++)
        answer += ask(world, field, i);
    const double ns = (double)(bench_ns() - start);
    b2DestroyWorld(world);
    bench_require(!field->answer || fabs(answer / field->answer - 1) < 0.01, "Box2D found %g, and Tandem %g",
                  answer, field->answer);
    return ns / QUERIES;
}
