#include "sim/physics/solver/islands.h"

#include "base/profile/zone.h"
#include "sim/world/sim.h"

enum {
    // Of constraints. A group of the first size stays in a core's own cache through all its sub-steps.
    FULL_GROUP = 1024,
    LEAST_GROUP = 128,
    LEAST_SHARED = 8192, // in a smaller island, passing bodies between cores costs what sharing saves
    GROUPS_A_THREAD = 4,
    OPEN_GROUPS = 8,
};

static inline int32_t find_root(int32_t *roots, int32_t body) {
    while (roots[body] != body) {
        roots[body] = roots[roots[body]];
        body = roots[body];
    }
    return body;
}

// The lower number becomes the root, and is returned.
static inline int32_t unite(int32_t *roots, int32_t root, int32_t body) {
    const int32_t other = find_root(roots, body);
    const int32_t low = root < other ? root : other;
    roots[root] = roots[other] = low;
    return low;
}

static uint32_t unite_all(const tdi_Step *step) {
    int32_t *roots = step->islands->roots.at;
    uint32_t total = (uint32_t)step->joints.count;
    for (int body = 0; body < step->body_count; body++)
        roots[body] = body;
    for (const tdi_Chunk *chunk = step->chunks.at; chunk < step->chunks.at + step->chunk_count; chunk++) {
        const tdi_Link *links = step->links.at + chunk->contacts.first;
        int32_t owner = -1, root = -1;
        for (uint32_t i = 0; i < chunk->contacts.count; i++) {
            if (links[i].a != owner) {
                owner = links[i].a;
                root = find_root(roots, owner);
            }
            if (links[i].b >= 0 && roots[links[i].b] != root)
                root = unite(roots, root, links[i].b);
        }
        total += chunk->contacts.count;
    }
    for (int i = 0; i < step->joints.count; i++) {
        const tdi_Link link = step->joints.links[i];
        if (link.a >= 0 && link.b >= 0)
            unite(roots, find_root(roots, link.a), link.b);
    }
    return total;
}

static void tally_rates(const tdi_Step *step, const tdi_Chunk *chunk) {
    const td_Body *options = chunk->columns->bodies;
    for (uint32_t body = chunk->bodies.first; options && body < chunk->bodies.first + chunk->bodies.count;
         body++) {
        const int32_t rate = options[step->rows.at[body]].rate;
        if (!rate)
            continue;
        tdi_IslandTally *tally = &step->islands->tallies.at[step->islands->roots.at[body]];
        const uint32_t substeps = (uint32_t)((rate + step->tick_rate - 1) / step->tick_rate);
        tally->manner = substeps > tally->manner ? substeps : tally->manner;
    }
}

static void tally_all(const tdi_Step *step) {
    int32_t *roots = step->islands->roots.at;
    tdi_IslandTally *tallies = step->islands->tallies.at;
    const tdi_Run *owned = step->owned.at;
    const uint32_t substeps = (uint32_t)step->settings.substeps;
    for (int body = 0, count = step->body_count; body < count; body++) {
        const int32_t root = roots[roots[body]];
        tallies[body] = (tdi_IslandTally){owned[body].count, 0, substeps, -1};
        roots[body] = root;
        if (root != body)
            tallies[root].contacts += owned[body].count;
    }
    for (int i = 0; i < step->chunk_count; i++)
        tally_rates(step, &step->chunks.at[i]);
    for (int i = 0; i < step->joints.count; i++) {
        tdi_IslandTally *tally = &tallies[roots[tdi_link_dynamic_end(step->joints.links[i])]];
        tally->joints++;
        tally->manner |= TDI_JOINTED;
    }
}

typedef struct Packer {
    tdi_Islands *islands;
    uint32_t full, shared;
    int open[OPEN_GROUPS]; // by a hash of the manner; a packing's number, from 1
} Packer;

static inline bool takes(const Packer *packer, const tdi_Packing *packing, const tdi_IslandTally *tally) {
    return packing->manner == tally->manner && packing->contact_count + packing->joints.count < packer->full;
}

static inline int32_t pack(Packer *packer, const tdi_IslandTally *tally) {
    tdi_Islands *islands = packer->islands;
    const uint32_t weight = tally->contacts + tally->joints;
    int alone = 0;
    int *open = weight >= packer->full ? &alone : &packer->open[tally->manner % 7];
    if (!*open || !takes(packer, &islands->packings.at[*open - 1], tally)) {
        islands->packings.at[islands->packing_count] =
            (tdi_Packing){.manner = tally->manner, .shared = weight >= packer->shared};
        *open = ++islands->packing_count;
    }
    tdi_Packing *packing = &islands->packings.at[*open - 1];
    packing->contact_count += tally->contacts;
    packing->joints.count += tally->joints;
    return *open - 1;
}

static Packer packer_for(const tdi_Step *step, uint32_t total) {
    const uint32_t threads = (uint32_t)td_jobs_thread_count(step->crew.jobs),
                   seed = step->world->sim->options.split_seed;
    if (threads == 1)
        return (Packer){step->islands, FULL_GROUP, UINT32_MAX};
    if (seed)
        return (Packer){step->islands, 1 + seed % 16, 8 + seed % 32};
    const uint32_t share = total / (threads * GROUPS_A_THREAD);
    return (Packer){step->islands,
                    share > FULL_GROUP    ? FULL_GROUP
                    : share < LEAST_GROUP ? LEAST_GROUP
                                          : share,
                    2 * share > LEAST_SHARED ? 2 * share : LEAST_SHARED};
}

static void pack_all(const tdi_Step *step, uint32_t total) {
    tdi_Islands *islands = step->islands;
    const int32_t *roots = islands->roots.at;
    tdi_IslandTally *tallies = islands->tallies.at;
    Packer packer = packer_for(step, total);
    for (int body = 0; body < step->body_count; body++) {
        tdi_IslandTally *tally = &tallies[roots[body]];
        if (roots[body] == body && (tally->contacts | tally->joints))
            tally->packing = pack(&packer, tally);
        islands->slots.at[body] =
            tally->packing < 0 ? TDI_NO_SLOT : islands->packings.at[tally->packing].bodies.count++;
    }
    uint32_t bodies = 0, joints = 0;
    for (tdi_Packing *packing = islands->packings.at; packing < islands->packings.at + islands->packing_count;
         packing++) {
        packing->bodies.first = bodies;
        bodies += packing->bodies.count;
        joints += packing->joints.count;
        packing->joints.first = joints;
    }
    for (int body = 0; body < step->body_count; body++)
        if (islands->slots.at[body] != TDI_NO_SLOT)
            islands->members.at[islands->packings.at[tallies[roots[body]].packing].bodies.first +
                                islands->slots.at[body]] = (uint32_t)body;
    for (int i = step->joints.count; i-- > 0;) {
        const int32_t packing = tallies[roots[tdi_link_dynamic_end(step->joints.links[i])]].packing;
        islands->joint_order.at[--islands->packings.at[packing].joints.first] = (uint32_t)i;
    }
}

bool tdi_islands_find(tdi_Step *step) {
    TDI_ZONE("islands");
    tdi_Islands *islands = step->islands;
    td_Allocator *allocator = step->crew.allocator;
    const int count = step->body_count;
    if (!TDI_ROOM_FOR(islands->roots, allocator, count) || !TDI_ROOM_FOR(islands->slots, allocator, count) ||
        !TDI_ROOM_FOR(islands->tallies, allocator, count) ||
        !TDI_ROOM_FOR(islands->packings, allocator, count) ||
        !TDI_ROOM_FOR(islands->members, allocator, count) ||
        !TDI_ROOM_FOR(islands->joint_order, allocator, step->joints.count))
        return false;
    islands->packing_count = 0;
    const uint32_t total = unite_all(step);
    tally_all(step);
    pack_all(step, total);
    return true;
}
