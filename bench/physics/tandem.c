// Tandem. What the game does, it does in systems.
#include "driver.h"
#include "harness.h"
#include "physics/layout_world.h"
#include "tandem/physics.h"
#include "tandem/snapshot.h"
#include "tandem/system.h"
#include "tandem/transform.h"
#include "zones.h"

#include <stdlib.h>
#include <string.h>

typedef struct Game {
    const Scene *scene;
    const Layout *layout;
    td_Jobs *jobs;
    td_World *world;
    td_Snapshot *kept;
    Zones *zones;
    int replaced;
    td_Entity entities[];
} Game;

static void require(bool done) {
    if (!done)
        bench_require(false, "%s", td_error());
}

static void churn(td_World *world, const td_Batch *batch) {
    Game *game = batch->user;
    for (int i = 0; i < game->scene->churn; i++) {
        int body = scene_churned(game->scene, game->layout, game->replaced++);
        require(td_despawn(world, game->entities[body]));
        game->entities[body] = layout_spawn(world, game->layout, body);
        require(game->entities[body]);
    }
}

static void drag(td_World *world, const td_Batch *batch) {
    (void)world;
    td_Velocity *velocities = td_column_mut(batch, TD_VELOCITY);
    for (int i = 0; i < batch->count; i++)
        velocities[i].linear = td_vec2_scale(velocities[i].linear, DRAG);
}

static void *open_game(const Run *run) {
    const Scene *scene = run->scene;
    const Layout *layout = run->layout;
    const int threads = run->threads;
    Game *game = malloc(sizeof *game + layout->body_count * sizeof(td_Entity));
    if (!game)
        abort();
    td_WorldOptions options = run->options ? *run->options : td_world_defaults();
    options.jobs = threads > 1 ? bench_jobs_create(threads) : NULL;
    td_World *world = td_world_create(&options);
    *game = (Game){scene, layout, options.jobs, world};
    require(world && td_physics_install(world) && layout_build(world, layout, game->entities));
    if (scene->churn)
        require(td_system(world, &(td_SystemDef){"churn", churn, game, .alone = true}));
    if (scene->drag)
        require(td_system(world, &(td_SystemDef){"drag", drag, .each = {td_write(TD_VELOCITY)}}));
    return game;
}

static void close_game(void *user) {
    Game *game = user;
    if (game->zones)
        zones_print(game->zones);
    td_snapshot_destroy(game->kept);
    td_world_destroy(game->world);
    td_jobs_destroy(game->jobs);
    zones_destroy(game->zones);
    free(game);
}

static void tick(void *user) {
    Game *game = user;
    require(td_world_step(game->world));
    if (game->zones)
        zones_collect(game->zones);
}

static BodyEnd read_body(void *user, int body) {
    const Game *game = user;
    const td_Entity entity = game->entities[body];
    const td_Transform *transform = td_get(game->world, entity, TD_TRANSFORM);
    const td_Velocity *velocity = td_get(game->world, entity, TD_VELOCITY);
    return (BodyEnd){transform->position, velocity ? velocity->linear : td_vec2(0, 0), transform->angle,
                     td_body_asleep(game->world, entity)};
}

static size_t bytes_in_snapshots(const td_World *world) {
    td_MemoryUse uses[64];
    int count = td_memory_use(td_world_memory(world), uses, TD_COUNT(uses));
    for (int i = 0; i < count && i < (int)TD_COUNT(uses); i++)
        if (strcmp(uses[i].tag, "snapshots") == 0)
            return uses[i].used;
    bench_require(false, "the world's memory has no tag for snapshots");
    return 0;
}

// All that a new snapshot allocates, spare capacity included.
static size_t snapshot_bytes(void *user) {
    const Game *game = user;
    size_t before = bytes_in_snapshots(game->world);
    td_Snapshot *snapshot = td_snapshot_create(game->world);
    require(snapshot);
    size_t bytes = bytes_in_snapshots(game->world) - before;
    td_snapshot_destroy(snapshot);
    return bytes;
}

static void keep(void *user) {
    Game *game = user;
    if (game->kept)
        require(td_snapshot_update(game->kept, game->world));
    else
        game->kept = td_snapshot_create(game->world);
    require(game->kept);
}

static void restore(void *user) {
    const Game *game = user;
    require(td_world_restore(game->world, game->kept));
}

static uint64_t hash(void *user) {
    return td_world_hash(((const Game *)user)->world);
}

static void profile(void *user) {
    Game *game = user;
    game->zones = zones_create(game->world, game->jobs);
}

const Driver tandem_driver = {"Tandem",       open_game, close_game, tick, read_body,
                              snapshot_bytes, keep,      restore,    hash, profile};
