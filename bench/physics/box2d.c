// Box2D 3.2 with its defaults, which include continuous collision and the reuse of manifolds, and without
// events. It runs on its own scheduler.
#include "driver.h"
#include "harness.h"

#include <box2d/box2d.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Game {
    const Scene *scene;
    const Layout *layout;
    b2WorldId world;
    uint8_t *kept;
    int kept_size, replaced;
    b2BodyId bodies[];
} Game;

static b2Vec2 vector(td_Vec2 from) {
    return (b2Vec2){from.x, from.y};
}

// Its chains run the other way, and have an edge at each end that does not collide.
static void add_chain(b2BodyId body, const LayoutShape *shape, const b2SurfaceMaterial *material) {
    const int count = shape->point_count;
    b2Vec2 points[LAYOUT_MOST_POINTS + 2] = {0};
    for (int i = 0; i < count; i++)
        points[count - i] = vector(shape->points[i]);
    points[0] = b2Add(points[1], (b2Vec2){1, 0});
    points[count + 1] = b2Add(points[count], (b2Vec2){-1, 0});
    b2ChainDef chain = b2DefaultChainDef();
    chain.points = points;
    chain.count = count + 2;
    chain.materials = material;
    chain.materialCount = 1;
    b2CreateChain(body, &chain);
}

static b2Polygon polygon_of(const LayoutShape *shape) {
    if (shape->form == LAYOUT_BOX)
        return b2MakeOffsetBox(shape->size.x / 2, shape->size.y / 2, vector(shape->offset), b2Rot_identity);
    b2Vec2 points[LAYOUT_MOST_POINTS] = {0};
    for (int i = 0; i < shape->point_count; i++)
        points[i] = vector(shape->points[i]);
    b2Hull hull = b2ComputeHull(points, shape->point_count);
    return b2MakePolygon(&hull, 0);
}

static void add_shape(b2BodyId body, const LayoutShape *shape) {
    b2ShapeDef def = b2DefaultShapeDef();
    def.density = shape->density;
    def.material.friction = shape->friction;
    def.material.restitution = shape->restitution;
    if (shape->meets_nothing)
        def.filter.maskBits = 0;
    const float radius = shape->size.x / 2, reach = shape->size.y / 2 - radius;
    if (shape->form == LAYOUT_CIRCLE) {
        b2CreateCircleShape(body, &def, &(b2Circle){vector(shape->offset), radius});
    } else if (shape->form == LAYOUT_CAPSULE) {
        b2CreateCapsuleShape(body, &def, &(b2Capsule){{0, -reach}, {0, reach}, radius});
    } else if (shape->form == LAYOUT_SEGMENT) {
        b2CreateSegmentShape(body, &def, &(b2Segment){vector(shape->points[0]), vector(shape->points[1])});
    } else if (shape->form == LAYOUT_CHAIN) {
        add_chain(body, shape, &def.material);
    } else {
        b2Polygon polygon = polygon_of(shape);
        b2CreatePolygonShape(body, &def, &polygon);
    }
}

static void add_body(Game *game, int number) {
    const LayoutBody *body = &game->layout->bodies[number];
    b2BodyDef def = b2DefaultBodyDef();
    def.type = body->is_static ? b2_staticBody : b2_dynamicBody;
    def.position = vector(body->position);
    def.linearVelocity = vector(body->velocity);
    def.isAwake = !body->asleep;
    game->bodies[number] = b2CreateBody(game->world, &def);
    for (int i = 0; i <= body->more_shapes; i++)
        add_shape(game->bodies[number], &game->layout->shapes[body->shape + i]);
}

static void add_hinge(Game *game, const LayoutHinge *hinge) {
    b2RevoluteJointDef def = b2DefaultRevoluteJointDef();
    b2BodyDef ground = b2DefaultBodyDef();
    def.base.bodyIdA = hinge->a == LAYOUT_WORLD ? b2CreateBody(game->world, &ground) : game->bodies[hinge->a];
    def.base.bodyIdB = game->bodies[hinge->b];
    def.base.localFrameA.p = b2Body_GetLocalPoint(def.base.bodyIdA, vector(hinge->point));
    def.base.localFrameB.p = b2Body_GetLocalPoint(def.base.bodyIdB, vector(hinge->point));
    def.enableMotor = hinge->motor_torque > 0;
    def.motorSpeed = hinge->motor_speed;
    def.maxMotorTorque = hinge->motor_torque;
    b2CreateRevoluteJoint(game->world, &def);
}

// It warns of each pair that it has no room for, which on one spot is most of them.
static void warn_once(const char *message) {
    static bool warned;
    if (!warned)
        printf("  Box2D warns, perhaps many times: %s\n", message);
    warned = true;
}

static void *open_game(const Run *run) {
    const Scene *scene = run->scene;
    const Layout *layout = run->layout;
    const int threads = run->threads;
    Game *game = malloc(sizeof *game + layout->body_count * sizeof(b2BodyId));
    if (!game)
        abort();
    b2SetLogFcn(warn_once);
    b2WorldDef def = b2DefaultWorldDef();
    def.gravity = vector(layout->gravity);
    def.enableSleep = layout->sleep;
    def.workerCount = threads;
    // Its workers start with the world, and inherit this thread's cores.
    if (threads > 1)
        bench_pin(threads == 2 ? 1 : -1);
    *game = (Game){.scene = scene, .layout = layout, .world = b2CreateWorld(&def)};
    if (threads > 1)
        bench_pin(0);
    for (int i = 0; i < layout->body_count; i++)
        add_body(game, i);
    for (int i = 0; i < layout->hinge_count; i++)
        add_hinge(game, &layout->hinges[i]);
    return game;
}

static void close_game(void *user) {
    Game *game = user;
    b2DestroyWorld(game->world);
    free(game->kept);
    free(game);
}

static void tick(void *user) {
    Game *game = user;
    for (int i = 0; i < game->scene->churn; i++) {
        int body = scene_churned(game->scene, game->layout, game->replaced++);
        b2DestroyBody(game->bodies[body]);
        add_body(game, body);
    }
    for (int i = 0; game->scene->drag && i < game->layout->body_count; i++)
        b2Body_SetLinearVelocity(game->bodies[i], b2MulSV(DRAG, b2Body_GetLinearVelocity(game->bodies[i])));
    b2World_Step(game->world, 1.0f / LAYOUT_RATE, LAYOUT_SUBSTEPS);
}

static BodyEnd read_body(void *user, int number) {
    b2BodyId body = ((const Game *)user)->bodies[number];
    b2Transform at = b2Body_GetTransform(body);
    b2Vec2 velocity = b2Body_GetLinearVelocity(body);
    return (BodyEnd){
        {at.p.x, at.p.y}, {velocity.x, velocity.y}, atan2f(at.q.s, at.q.c), !b2Body_IsAwake(body)};
}

static size_t snapshot_bytes(void *user) {
    return (size_t)b2World_Snapshot(((const Game *)user)->world, NULL, 0);
}

static void keep(void *user) {
    Game *game = user;
    game->kept_size = (int)snapshot_bytes(game);
    free(game->kept);
    game->kept = malloc(game->kept_size);
    if (!game->kept)
        abort();
    b2World_Snapshot(game->world, game->kept, game->kept_size);
}

static void restore(void *user) {
    const Game *game = user;
    bench_require(b2World_Restore(game->world, game->kept, game->kept_size), "Box2D refused its snapshot");
}

const Driver box2d_driver = {"Box2D",        open_game, close_game, tick, read_body,
                             snapshot_bytes, keep,      restore,    NULL, NULL};
