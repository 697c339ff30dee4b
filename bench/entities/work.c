#include "work.h"

#include "tandem/random.h"

// Enough ticks to hold a world's share of undo copies and development checks, which come every 64 and 256.
#define MOVE_PASSES 256
#define GET_PASSES 2

static const Health FULL_HEALTH = {3, 5};
static Handle handles[ENTITIES];

void work_move(Position *restrict positions, const Speed *restrict speeds, int count) {
    for (int i = 0; i < count; i++) {
        positions[i].x += speeds[i].x;
        positions[i].y += speeds[i].y;
    }
}

static double ns_an_entity(uint64_t start, int passes) {
    return (double)(bench_ns() - start) / ENTITIES / passes;
}

// Gives each entity values of its own. Their sums stay exact in a float.
static void number_all(const Driver *driver, void *world) {
    for (int i = 0; i < ENTITIES; i++) {
        bench_require(driver->alive(world, handles[i]), "entity %d was not created", i);
        Parts parts = driver->parts(world, handles[i]);
        bench_require(parts.position && parts.speed, "entity %d lacks a component", i);
        if (parts.position && parts.speed) {
            *parts.position = (Position){(float)i, 0};
            *parts.speed = (Speed){1, (float)(i % 1000)};
        }
    }
}

static void check_all(const Driver *driver, void *world, int moves, bool has_health) {
    for (int i = 0; i < ENTITIES; i++) {
        Parts parts = driver->parts(world, handles[i]);
        bench_require(parts.position && parts.position->x == (float)(i + moves) &&
                          parts.position->y == (float)(i % 1000 * moves),
                      "entity %d has the wrong position", i);
        bench_require(has_health ? parts.health && parts.health->most == FULL_HEALTH.most : !parts.health,
                      "entity %d has the wrong health", i);
    }
}

static void *open_filled(const Driver *driver) {
    void *world = driver->open();
    driver->create(world, handles);
    number_all(driver, world);
    return world;
}

// The storage is warm: it has held as many entities before.
static double time_creation(const Driver *driver, void (*create)(void *world, Handle *handles)) {
    void *world = driver->open();
    create(world, handles);
    driver->destroy(world, handles);
    uint64_t start = bench_ns();
    create(world, handles);
    double cost = ns_an_entity(start, 1);
    number_all(driver, world);
    check_all(driver, world, 0, false);
    driver->close(world);
    return cost;
}

double work_time_create(void *driver) {
    return time_creation(driver, ((const Driver *)driver)->create);
}

double work_time_bulk(void *driver) {
    return time_creation(driver, ((const Driver *)driver)->create_in_bulk);
}

double work_time_move(void *user) {
    const Driver *driver = user;
    void *world = open_filled(driver);
    driver->move(world);
    uint64_t start = bench_ns();
    for (int pass = 0; pass < MOVE_PASSES; pass++)
        driver->move(world);
    double cost = ns_an_entity(start, MOVE_PASSES);
    check_all(driver, world, MOVE_PASSES + 1, false);
    driver->close(world);
    return cost;
}

double work_time_add_remove(void *user) {
    const Driver *driver = user;
    void *world = open_filled(driver);
    driver->add(world, handles, FULL_HEALTH);
    check_all(driver, world, 0, true);
    driver->remove(world, handles);
    uint64_t start = bench_ns();
    driver->add(world, handles, FULL_HEALTH);
    driver->remove(world, handles);
    double cost = ns_an_entity(start, 1);
    check_all(driver, world, 0, false);
    driver->close(world);
    return cost;
}

static void shuffle_handles(void) {
    td_Random random = td_random_stream(1);
    for (int i = ENTITIES - 1; i > 0; i--) {
        int other = td_random_int(&random, 0, i);
        Handle handle = handles[i];
        handles[i] = handles[other];
        handles[other] = handle;
    }
}

double work_time_get(void *user) {
    const Driver *driver = user;
    void *world = open_filled(driver);
    shuffle_handles();
    double sum = driver->get(world, handles);
    uint64_t start = bench_ns();
    for (int pass = 0; pass < GET_PASSES; pass++)
        sum += driver->get(world, handles);
    double cost = ns_an_entity(start, GET_PASSES);
    bench_require(sum == (GET_PASSES + 1.0) * ENTITIES * (ENTITIES - 1) / 2, "the positions sum to %.0f",
                  sum);
    driver->close(world);
    return cost;
}

double work_time_destroy(void *user) {
    const Driver *driver = user;
    void *world = open_filled(driver);
    uint64_t start = bench_ns();
    driver->destroy(world, handles);
    double cost = ns_an_entity(start, 1);
    for (int i = 0; i < ENTITIES; i++)
        bench_require(!driver->alive(world, handles[i]), "entity %d was not destroyed", i);
    driver->close(world);
    return cost;
}
