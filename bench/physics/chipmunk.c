// Chipmunk 7, for the gas scene only. It runs one iteration and uses its tree: no spatial hash that we tried
// was faster.
#include "driver.h"

#include <chipmunk/chipmunk.h>
#include <stdlib.h>

typedef struct Game {
    cpSpace *space;
    int count;
    cpShape *shapes[];
} Game;

static cpShape *make_shape(cpSpace *space, const LayoutBody *from, const LayoutShape *shape) {
    const cpVect position = cpv(from->position.x, from->position.y);
    const cpFloat radius = shape->size.x / 2, mass = shape->density * CP_PI * radius * radius;
    if (from->is_static)
        return cpBoxShapeNew2(cpSpaceGetStaticBody(space),
                              cpBBNewForExtents(position, shape->size.x / 2, shape->size.y / 2), 0);
    cpBody *body = cpSpaceAddBody(space, cpBodyNew(mass, cpMomentForCircle(mass, 0, radius, cpvzero)));
    cpBodySetPosition(body, position);
    cpBodySetVelocity(body, cpv(from->velocity.x, from->velocity.y));
    return cpCircleShapeNew(body, radius, cpvzero);
}

static void *open_game(const Run *run) {
    const Layout *layout = run->layout;
    Game *game = malloc(sizeof *game + layout->body_count * sizeof(cpShape *));
    if (!game)
        abort();
    *game = (Game){cpSpaceNew(), layout->body_count};
    cpSpaceSetIterations(game->space, 1);
    for (int i = 0; i < layout->body_count; i++) {
        const LayoutShape *from = &layout->shapes[layout->bodies[i].shape];
        cpShape *shape = make_shape(game->space, &layout->bodies[i], from);
        cpShapeSetElasticity(shape, from->restitution);
        cpShapeSetFriction(shape, from->friction);
        game->shapes[i] = cpSpaceAddShape(game->space, shape);
    }
    return game;
}

static void close_game(void *user) {
    Game *game = user;
    const cpBody *ground = cpSpaceGetStaticBody(game->space);
    cpSpaceFree(game->space);
    for (int i = 0; i < game->count; i++) {
        cpBody *body = cpShapeGetBody(game->shapes[i]);
        if (body != ground)
            cpBodyFree(body);
        cpShapeFree(game->shapes[i]);
    }
    free(game);
}

static void tick(void *user) {
    cpSpaceStep(((const Game *)user)->space, 1.0 / LAYOUT_RATE);
}

const Driver chipmunk_driver = {.name = "Chipmunk", .open = open_game, .close = close_game, .tick = tick};
