#include "host/replay/waypoints.h"

#include "base/platform/clock.h"
#include "sim/history/image.h"
#include "sim/world/restore.h"
#include "sim/world/sim.h"

#include <math.h>
#include <stdlib.h>

#define MAX_STATES 128
#define BUDGET_BYTES ((size_t)256 << 20)
#define LEAST_GAP_NS 2000000
#define GAP_IN_COPIES 8 // so that copying takes at most an eighth of the time that ticks do

typedef struct Kept {
    uint64_t position;
    Image *image;
} Kept;

struct tdi_Waypoints {
    td_Allocator allocator; // which counts
    size_t bytes;
    PieceWriter writer;
    Kept kept[MAX_STATES + 1]; // by position
    int count;
    uint64_t spent_ns, gap_ns;
};

static void *allocate(td_Allocator *self, size_t size, size_t alignment) {
    void *block = td_allocate(td_system_allocator(), size, alignment);
    ((tdi_Waypoints *)self)->bytes += block ? size : 0;
    return block;
}

static void release(td_Allocator *self, void *block, size_t size, size_t alignment) {
    ((tdi_Waypoints *)self)->bytes -= size;
    td_release(td_system_allocator(), block, size, alignment);
}

tdi_Waypoints *tdi_waypoints_create(void) {
    tdi_Waypoints *waypoints = calloc(1, sizeof *waypoints);
    if (!waypoints)
        return NULL;
    waypoints->allocator = (td_Allocator){allocate, release};
    waypoints->writer.allocator = &waypoints->allocator;
    waypoints->gap_ns = LEAST_GAP_NS;
    return waypoints;
}

static void forget(tdi_Waypoints *waypoints, int index) {
    tdi_image_release(&waypoints->allocator, waypoints->kept[index].image);
    memmove(waypoints->kept + index, waypoints->kept + index + 1,
            (size_t)(--waypoints->count - index) * sizeof(Kept));
}

void tdi_waypoints_clear(tdi_Waypoints *waypoints) {
    while (waypoints && waypoints->count > 0)
        forget(waypoints, waypoints->count - 1);
}

void tdi_waypoints_destroy(tdi_Waypoints *waypoints) {
    if (!waypoints)
        return;
    tdi_waypoints_clear(waypoints);
    tdi_piece_writer_free(&waypoints->writer);
    free(waypoints);
}

void tdi_waypoints_spend(tdi_Waypoints *waypoints, uint64_t ns) {
    if (waypoints)
        waypoints->spent_ns += ns;
}

static int index_at_or_before(const tdi_Waypoints *waypoints, uint64_t position) {
    int index = waypoints->count - 1;
    while (index >= 0 && waypoints->kept[index].position > position)
        index--;
    return index;
}

// The one that is nearest to the one before it, for its distance from the position.
static int least_missed(const tdi_Waypoints *waypoints, uint64_t position) {
    int best = 0;
    double best_loss = INFINITY;
    for (int i = 1; i < waypoints->count; i++) {
        uint64_t until = waypoints->kept[i + 1 < waypoints->count ? i + 1 : i].position;
        double distance = fabs((double)waypoints->kept[i].position - (double)position);
        double loss = distance > 0 ? (double)(until - waypoints->kept[i - 1].position) / distance : INFINITY;
        if (loss < best_loss) {
            best = i;
            best_loss = loss;
        }
    }
    return best;
}

void tdi_waypoints_note(tdi_Waypoints *waypoints, td_World *world, uint64_t position) {
    if (!waypoints || waypoints->spent_ns < waypoints->gap_ns || world->sim->broken)
        return;
    waypoints->spent_ns = 0;
    int before = index_at_or_before(waypoints, position), index = before + 1;
    if (before >= 0 && waypoints->kept[before].position == position)
        return;
    uint64_t began = tdi_clock_ns();
    Image *image =
        tdi_image_take(&waypoints->writer, world->store, before >= 0 ? waypoints->kept[before].image : NULL);
    uint64_t gap_ns = (tdi_clock_ns() - began) * GAP_IN_COPIES;
    waypoints->gap_ns = gap_ns > LEAST_GAP_NS ? gap_ns : LEAST_GAP_NS;
    if (!image)
        return;
    memmove(waypoints->kept + index + 1, waypoints->kept + index,
            (size_t)(waypoints->count++ - index) * sizeof(Kept));
    waypoints->kept[index] = (Kept){position, image};
    while (waypoints->count > MAX_STATES || (waypoints->count > 0 && waypoints->bytes > BUDGET_BYTES))
        forget(waypoints, least_missed(waypoints, position));
}

bool tdi_waypoints_find(const tdi_Waypoints *waypoints, uint64_t position, uint64_t *found) {
    int index = waypoints ? index_at_or_before(waypoints, position) : -1;
    if (index >= 0)
        *found = waypoints->kept[index].position;
    return index >= 0;
}

bool tdi_waypoints_restore(tdi_Waypoints *waypoints, td_World *world, uint64_t position) {
    bool whole =
        tdi_image_restore(world->store, waypoints->kept[index_at_or_before(waypoints, position)].image);
    tdi_world_note_restore(world->sim, whole);
    waypoints->spent_ns = 0;
    return whole;
}
