#include "awkward.h"

#include "bodies.h"
#include "tandem/world.h"

#include <stdlib.h>

enum {
    TICKS = 60,
    GIANT_RADIUS = 80,
    VILLAGE = 40,
    CHURN = 200,
    HEAP = 1000
};

typedef enum Twist {
    PLAIN,
    GIANT,
    SPARSE,
    CORRIDOR,
    CHURNING,
    HEAPED,
    PACKED,
    TWISTS
} Twist;

typedef struct Awkward {
    const GasScene *scene;
    Twist twist;
} Awkward;

static td_Vec2 place(Twist twist, td_Vec2 site, int index) {
    int column = (int)(site.x + 200) / VILLAGE, row = (int)(site.y + 200) / VILLAGE,
        lane = (int)(site.y + 200) / 16;
    switch (twist) {
    case GIANT:
        return td_vec2_length(site) < GIANT_RADIUS + 1 ? td_vec2(site.x + 300, site.y) : site;
    case SPARSE:
        return td_vec2(site.x + 960 * column + 37 * row - 5000, site.y + 960 * row + 53 * column - 5000);
    case CORRIDOR:
        return td_vec2(site.x + 400 * lane - 4800, site.y + 192 - 16 * lane);
    case HEAPED:
        return index < HEAP ? td_vec2(0, 0) : site;
    case PACKED:
        return td_vec2_scale(site, 0.35f);
    default:
        return site;
    }
}

static td_Entity spawn_circle(td_World *world, const Awkward *awkward, int index) {
    GasBody body = awkward->scene->circles[index];
    td_Vec2 at = place(awkward->twist, td_vec2(body.x, body.y), index);
    return gas_spawn(world, td_collider_circle(GAS_RADIUS), at.x, at.y, &(td_Velocity){{body.vx, body.vy}});
}

static double trial(void *user) {
    const Awkward *awkward = user;
    const int count = awkward->scene->circle_count;
    td_Entity *circles = calloc(count, sizeof *circles);
    if (!circles)
        abort();
    td_World *world = gas_world(NULL);
    for (int i = 0; i < count; i++)
        circles[i] = spawn_circle(world, awkward, i);
    if (awkward->twist == GIANT)
        gas_spawn(world, td_collider_circle(GIANT_RADIUS), 0, 0, &(td_Velocity){{1, 0}});
    for (int side = -1; side <= 1 && awkward->twist == CORRIDOR; side += 2)
        gas_spawn(world, td_collider_box(10000, 2), 0, 9 * side, NULL);

    bool fine = td_world_step(world);
    uint64_t start = bench_ns();
    for (int tick = 0, next = 0; tick < TICKS && fine; tick++) {
        for (int i = 0; i < CHURN && awkward->twist == CHURNING; i++, next = (next + 1) % count) {
            fine &= td_despawn(world, circles[next]);
            circles[next] = spawn_circle(world, awkward, next);
        }
        fine &= td_world_step(world);
    }
    double ms = (double)(bench_ns() - start) / 1e6 / TICKS;
    bench_require(fine, "%s", td_error());
    td_world_destroy(world);
    free(circles);
    return ms;
}

void measure_awkward_scenes(Bench *bench, const GasScene *scene) {
    static const char *const names[TWISTS] = {
        "evenly spread",       "round a 160 m ball", "100 clumps over 10 km", "a 10 km corridor",
        "200 replaced a tick", "1,000 on one spot",  "packed solid",
    };
    if (!bench_workload(bench, "Awkward scenes, one thread", "ms a tick"))
        return;
    Awkward scenes[TWISTS];
    for (Twist twist = 0; twist < TWISTS; twist++) {
        scenes[twist] = (Awkward){scene, twist};
        bench_ours(bench, names[twist], trial, &scenes[twist]);
    }
    bench_rounds(bench, 5);
    bench_measure(bench);
}
