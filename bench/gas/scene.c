#include "scene.h"

#include "base/core/bits.h"
#include "tandem/maths.h"

#include <stdlib.h>

enum {
    SIDE = 200,
    BOXES = 2000,
    CIRCLES = 20000,
    SPEED = 5,
    WALL = 2
};

static uint64_t splitmix64(uint64_t *state) {
    return tdi_mix64(*state += TDI_GOLDEN);
}

GasScene gas_scene_create(int times) {
    int side = (int)td_sqrtf((float)(times * SIDE * SIDE)), site_count = side * side;
    GasBody *sites = calloc(site_count, sizeof *sites);
    if (!sites)
        abort();
    for (int n = 0; n < site_count; n++) {
        int column = n % side, row = n / side;
        sites[n] = (GasBody){1 - side + 2 * column, 1 - side + 2 * row};
    }
    uint64_t state = 1;
    for (int n = site_count - 1; n > 0; n--) {
        int other = (int)(splitmix64(&state) % (uint64_t)(n + 1));
        GasBody kept = sites[n];
        sites[n] = sites[other];
        sites[other] = kept;
    }

    float middle = side + WALL / 2.0f, length = 2 * (side + WALL);
    GasScene scene = {
        .half = side,
        .walls = {{-middle, 0, WALL, length},
                  {middle, 0, WALL, length},
                  {0, -middle, length, WALL},
                  {0, middle, length, WALL}},
        .box_count = times * BOXES,
        .circle_count = times * CIRCLES,
        .boxes = sites,
        .circles = sites + times * BOXES,
    };
    for (int i = 0; i < scene.circle_count; i++) {
        double angle = (double)(splitmix64(&state) >> 11) * 0x1p-53 * 2 * TD_PI;
        scene.circles[i].vx = (float)(SPEED * td_cos(angle));
        scene.circles[i].vy = (float)(SPEED * td_sin(angle));
    }
    return scene;
}

void gas_scene_destroy(GasScene *scene) {
    free(scene->boxes);
}

void gas_tally(const GasScene *scene, GasResult *result, GasBody circle) {
    double x = circle.vx, y = circle.vy;
    result->energy += (x * x + y * y) / (SPEED * SPEED) / scene->circle_count;
    result->escaped += !(td_absf(circle.x) < scene->half && td_absf(circle.y) < scene->half);
}
