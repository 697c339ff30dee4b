// Takes each group through its sub-steps, on one thread or on all.
#include "base/profile/zone.h"
#include "base/simd/cache.h"
#include "base/simd/four.h"
#include "sim/physics/geometry/manifold.h"
#include "sim/physics/solver/islands.h"
#include "sim/physics/solver/seating.h"
#include "sim/world/sim.h"

#define MAX_TURN (TD_PIF / 4) // in a sub-step

enum {
    SLOTS_A_TASK = 512,
    SEATS_A_TASK = 128,
    SLOTS_AHEAD = 12,
    CONTACTS_IN_CACHE = 2048,
    BOUNCE_ROUNDS = 3,
};

// One thread's memory for the group at hand.
struct tdi_Workshop {
    tdi_Group group;
    const tdi_Packing *packing;
    td_Jobs *jobs; // null unless the group is shared
    uint32_t lanes, slot_count, task_seats;
    tdi_Seating contacts, joints;
    TDI_ROOM(int32_t) fixed_ends; // what each fixed slot stands for, as in a link
    uint32_t fixed_count;
    bool any_kinematic;
    TDI_ROOM(tdi_Triple) velocities, shifts, masses, pulls, dampings, unwarmed;
};

static inline uint32_t slot_of(tdi_Workshop *shop, const uint32_t *slots, int32_t end) {
    if (TD_LIKELY(end >= 0))
        return slots[end];
    shop->fixed_ends.at[shop->fixed_count] = end;
    shop->any_kinematic |= end != TDI_STILL_BODY;
    return shop->packing->bodies.count + shop->fixed_count++;
}

static void list_guests(tdi_Workshop *shop) {
    const tdi_Step *step = shop->group.step;
    const tdi_Packing *packing = shop->packing;
    const uint32_t *slots = step->islands->slots.at,
                   *members = step->islands->members.at + packing->bodies.first;
    tdi_Seat *guest = shop->contacts.guests.at;
    uint32_t *key = shop->contacts.keys.at;
    for (uint32_t slot = 0; slot < packing->bodies.count; slot++) {
        const tdi_Run owned = step->owned.at[members[slot]];
        for (uint32_t i = owned.first; i < owned.first + owned.count; i++) {
            *guest++ = (tdi_Seat){(int32_t)i, slot, slot_of(shop, slots, step->links.at[i].b)};
            if (packing->contact_count <= CONTACTS_IN_CACHE)
                tdi_cache_expect(&step->contacts.at[i].between);
            *key++ = step->point_counts.at[i] - 1U;
        }
    }
    for (uint32_t i = 0; i < packing->joints.count; i++) {
        const uint32_t joint = step->islands->joint_order.at[packing->joints.first + i];
        const uint32_t a = slot_of(shop, slots, step->joints.links[joint].a);
        shop->joints.guests.at[i] =
            (tdi_Seat){(int32_t)joint, a, slot_of(shop, slots, step->joints.links[joint].b)};
        shop->joints.keys.at[i] = step->joints.families[joint];
    }
}

static bool make_room(tdi_Seating *seating, td_Allocator *allocator, uint32_t count) {
    seating->count = count;
    return TDI_ROOM_FOR(seating->guests, allocator, count) && TDI_ROOM_FOR(seating->keys, allocator, count);
}

static bool seat(tdi_Workshop *shop) {
    td_Allocator *allocator = shop->group.step->crew.allocator;
    const tdi_Packing *packing = shop->packing;
    const uint32_t dynamic = packing->bodies.count;
    if (!make_room(&shop->contacts, allocator, packing->contact_count) ||
        !make_room(&shop->joints, allocator, packing->joints.count) ||
        !TDI_ROOM_FOR(shop->fixed_ends, allocator, packing->contact_count + packing->joints.count))
        return false;
    shop->fixed_count = 0;
    shop->any_kinematic = false;
    list_guests(shop);
    shop->slot_count = dynamic + shop->fixed_count;
    const tdi_SeatingPlan contacts = {dynamic, 2, shop->lanes, TDI_CONTACT_LANE_BYTES};
    const tdi_SeatingPlan joints = {dynamic, TDI_JOINT_FAMILIES, shop->lanes, TDI_JOINT_LANE_BYTES};
    return tdi_seating_arrange(&shop->contacts, allocator, contacts, &shop->slot_count) &&
           tdi_seating_arrange(&shop->joints, allocator, joints, &shop->slot_count) &&
           TDI_ROOM_FOR(shop->velocities, allocator, shop->slot_count) &&
           TDI_ROOM_FOR(shop->shifts, allocator, shop->slot_count) &&
           TDI_ROOM_FOR(shop->masses, allocator, shop->slot_count) &&
           TDI_ROOM_FOR(shop->pulls, allocator, shop->slot_count) &&
           TDI_ROOM_FOR(shop->dampings, allocator, dynamic) &&
           TDI_ROOM_FOR(shop->unwarmed, allocator, dynamic);
}

static void load_slots(int begin, int end, void *user) {
    const tdi_Workshop *shop = user;
    const tdi_Step *step = shop->group.step;
    const int dynamic = (int)shop->packing->bodies.count;
    const uint32_t *members = step->islands->members.at + shop->packing->bodies.first;
    const float h = shop->group.h;
    memset(shop->shifts.at + begin, 0, (size_t)(end - begin) * sizeof(tdi_Triple));
    for (int slot = begin; slot < end && slot < dynamic; slot++) {
        const tdi_StepBody *body = &step->bodies.at[members[slot]];
        if (slot + SLOTS_AHEAD < dynamic) {
            tdi_cache_expect(&step->bodies.at[members[slot + SLOTS_AHEAD]].velocity);
            tdi_cache_expect(&step->bodies.at[members[slot + SLOTS_AHEAD]].angular_damping);
        }
        shop->velocities.at[slot] = (tdi_Triple){body->velocity.x, body->velocity.y, body->spin};
        shop->masses.at[slot] = (tdi_Triple){body->inverse_mass, 0, body->inverse_inertia};
        *(tdi_Four *)&shop->pulls.at[slot] =
            h * (tdi_Four){body->acceleration.x, body->acceleration.y, body->angular_acceleration};
        *(tdi_Four *)&shop->dampings.at[slot] =
            1 / (1 + h * (tdi_Four){body->linear_damping, body->linear_damping, body->angular_damping});
    }
    for (int slot = begin > dynamic ? begin : dynamic; slot < end; slot++) {
        const int32_t fixed = (uint32_t)(slot - dynamic) < shop->fixed_count
                                  ? shop->fixed_ends.at[slot - dynamic]
                                  : TDI_STILL_BODY;
        shop->velocities.at[slot] = shop->masses.at[slot] = shop->pulls.at[slot] = (tdi_Triple){0};
        if (fixed != TDI_STILL_BODY) {
            const tdi_StepBody *body = &step->bodies.at[tdi_link_flip(fixed)];
            shop->velocities.at[slot] = (tdi_Triple){body->velocity.x, body->velocity.y, body->spin};
        }
    }
}

static inline tdi_Four limited(tdi_Four value, tdi_Four most) {
    return tdi_four_max(-most, tdi_four_min(most, value));
}

static inline __attribute__((always_inline)) void add_forces(const tdi_Workshop *shop, int begin, int end,
                                                             bool warm) {
    const tdi_Four most = {TD_MAX_SPEED, TD_MAX_SPEED, MAX_TURN * shop->group.inverse_h, 0};
    tdi_Four *velocities = (tdi_Four *)shop->velocities.at, *unwarmed = (tdi_Four *)shop->unwarmed.at;
    const tdi_Four *pulls = (const tdi_Four *)shop->pulls.at, *dampings = (const tdi_Four *)shop->dampings.at;
    for (int slot = begin; slot < end; slot++) {
        const tdi_Four before = velocities[slot],
                       after = limited((before + pulls[slot]) * dampings[slot], most);
        velocities[slot] = after;
        if (warm)
            velocities[slot] += before - unwarmed[slot];
        unwarmed[slot] = after;
    }
}

static void accelerate(int begin, int end, void *user) {
    add_forces(user, begin, end, false);
}

// Contacts keep their directions through a step. What all of a body's did to it in the last sub-step is then
// just what warming them would do in this one, and needs no pass over them.
static void accelerate_and_warm(int begin, int end, void *user) {
    add_forces(user, begin, end, true);
}

static void move_slots(int begin, int end, void *user) {
    const tdi_Workshop *shop = user;
    const tdi_Four h = {shop->group.h, shop->group.h, shop->group.h, 0};
    const tdi_Four *velocities = (const tdi_Four *)shop->velocities.at;
    tdi_Four *shifts = (tdi_Four *)shop->shifts.at;
    for (int slot = begin; slot < end; slot++)
        shifts[slot] += h * velocities[slot];
}

static void store_slots(int begin, int end, void *user) {
    const tdi_Workshop *shop = user;
    const tdi_Step *step = shop->group.step;
    const uint32_t *members = step->islands->members.at + shop->packing->bodies.first;
    for (int slot = begin; slot < end; slot++) {
        // The sums drop the signs of zeros, which may depend on the width of the vectors.
        const tdi_Four both[2] = {*(const tdi_Four *)&shop->velocities.at[slot] + 0,
                                  *(const tdi_Four *)&shop->shifts.at[slot] + 0};
        memcpy(&step->motions.at[members[slot]], both, sizeof(tdi_Motion));
    }
}

static void over_slots(tdi_Workshop *shop, uint32_t count, td_RangeFunction *run) {
    if (shop->jobs)
        td_parallel_for(shop->jobs, (int)count, (int)shop->task_seats * (SLOTS_A_TASK / SEATS_A_TASK), run,
                        shop);
    else
        run(0, (int)count, shop);
}

typedef struct Stretch {
    const tdi_Group *group;
    tdi_PassKernel *kernel;
    tdi_Pass pass;
    int first;
} Stretch;

static void run_stretch(int begin, int end, void *user) {
    const Stretch *stretch = user;
    stretch->kernel(stretch->group, stretch->pass, stretch->first + begin, stretch->first + end);
}

static int first_batch(const tdi_Seating *seating, uint32_t colour) {
    return colour ? (int)seating->colour_ends.at[colour - 1] : 0;
}

static int task_batches(const tdi_Workshop *shop) {
    return (int)((shop->task_seats + shop->lanes - 1) / shop->lanes);
}

// From one boundary between colours to another, either way. Runs of small colours stay on this thread.
static void over_colours(const tdi_Workshop *shop, const tdi_Seating *seating, Stretch stretch, uint32_t from,
                         uint32_t to) {
    int done = first_batch(seating, from);
    for (uint32_t edge = from; shop->jobs && edge != to;) {
        const int near = first_batch(seating, edge);
        edge = from < to ? edge + 1 : edge - 1;
        const int far = first_batch(seating, edge), count = near < far ? far - near : near - far;
        if (count < 2 * task_batches(shop))
            continue;
        if (done != near)
            stretch.kernel(stretch.group, stretch.pass, done, near);
        stretch.first = near < far ? near : far;
        td_parallel_for(shop->jobs, count, task_batches(shop), run_stretch, &stretch);
        done = far;
    }
    if (done != first_batch(seating, to))
        stretch.kernel(stretch.group, stretch.pass, done, first_batch(seating, to));
}

static Stretch stretch_of(const tdi_Workshop *shop, const tdi_Seating *seating, tdi_Pass pass) {
    const td_Simd simd = shop->group.step->crew.simd;
    return (Stretch){&shop->group,
                     seating == &shop->joints ? TDI_KERNEL_FOR(tdi_joint_pass, simd)
                                              : TDI_KERNEL_FOR(tdi_contact_pass, simd),
                     pass};
}

static void run_in_any_order(const tdi_Workshop *shop, const tdi_Seating *seating, tdi_Pass pass) {
    Stretch stretch = stretch_of(shop, seating, pass);
    if (shop->jobs)
        td_parallel_for(shop->jobs, (int)seating->batch_count, task_batches(shop), run_stretch, &stretch);
    else if (seating->batch_count)
        run_stretch(0, (int)seating->batch_count, &stretch);
}

static void run_contacts(const tdi_Workshop *shop, tdi_Pass pass, bool backwards) {
    const tdi_Seating *contacts = &shop->contacts;
    const Stretch stretch = stretch_of(shop, contacts, pass);
    if (backwards)
        over_colours(shop, contacts, stretch, contacts->free_count, 0);
    over_colours(shop, contacts, stretch, backwards ? contacts->free_count : 0, contacts->colour_count);
}

static void run_pass(const tdi_Workshop *shop, tdi_Pass pass, bool backwards) {
    over_colours(shop, &shop->joints, stretch_of(shop, &shop->joints, pass), 0, shop->joints.colour_count);
    run_contacts(shop, pass, backwards);
}

// The colours go forth and back in turn. In one order only, a tall pile leans the way that they run.
static void take_substeps(tdi_Workshop *shop, uint32_t substeps) {
    const uint32_t dynamic = shop->packing->bodies.count;
    over_slots(shop, shop->slot_count, load_slots);
    run_in_any_order(shop, &shop->joints, TDI_PASS_PREPARE);
    run_in_any_order(shop, &shop->contacts, TDI_PASS_PREPARE);
    for (uint32_t i = 0; i < substeps; i++) {
        const bool by_body = i && !(shop->packing->manner & TDI_JOINTED);
        over_slots(shop, dynamic, by_body ? accelerate_and_warm : accelerate);
        if (!by_body)
            run_pass(shop, TDI_PASS_WARM, false);
        run_pass(shop, TDI_PASS_SOLVE, i % 2 == 1);
        over_slots(shop, dynamic + (shop->any_kinematic ? shop->fixed_count : 0), move_slots);
        run_pass(shop, TDI_PASS_RELAX, i % 2 == 0);
    }
    for (int i = 0; i < BOUNCE_ROUNDS && shop->group.step->bounces; i++)
        run_contacts(shop, TDI_PASS_BOUNCE, false);
    run_in_any_order(shop, &shop->joints, TDI_PASS_STORE);
    run_in_any_order(shop, &shop->contacts, TDI_PASS_STORE);
    over_slots(shop, dynamic, store_slots);
}

static bool solve_group(tdi_Step *step, const tdi_Packing *packing) {
    tdi_Workshop **own = &step->islands->workshops[td_jobs_worker(step->crew.jobs)];
    if (!*own && !(*own = tdi_step_allocate(step, sizeof **own)))
        return false;
    tdi_Workshop *shop = *own;
    shop->group.step = step;
    shop->packing = packing;
    shop->jobs = packing->shared ? step->crew.jobs : NULL;
    shop->lanes = (uint32_t)TDI_KERNEL_FOR(tdi_lane_count, step->crew.simd)();
    shop->task_seats = step->world->sim->options.split_seed ? 1 : SEATS_A_TASK;
    if (!seat(shop))
        return false;
    const uint32_t substeps = packing->manner & ~TDI_JOINTED;
    shop->group = (tdi_Group){
        .step = step,
        .h = step->dt / (float)substeps,
        .inverse_h = (float)substeps / step->dt,
        .rate = (float)substeps * (float)step->tick_rate,
        .velocities = shop->velocities.at,
        .shifts = shop->shifts.at,
        .masses = shop->masses.at,
        .pulls = shop->pulls.at,
        .contacts = {shop->contacts.seats.at, shop->contacts.data.at},
        .joints = {shop->joints.seats.at, shop->joints.data.at},
    };
    take_substeps(shop, substeps);
    return true;
}

static void solve_unshared(int begin, int end, void *user) {
    tdi_Step *step = user;
    for (int i = begin; i < end; i++)
        if (!step->islands->packings.at[i].shared && !solve_group(step, &step->islands->packings.at[i]))
            atomic_store_explicit(&step->islands->out_of_memory, true, memory_order_relaxed);
}

bool tdi_islands_solve(tdi_Step *step) {
    TDI_ZONE("solve");
    tdi_Islands *islands = step->islands;
    int unshared = islands->packing_count;
    for (int i = 0; i < islands->packing_count; i++) {
        unshared -= islands->packings.at[i].shared;
        if (islands->packings.at[i].shared && !solve_group(step, &islands->packings.at[i]))
            return false;
    }
    td_parallel_for(step->crew.jobs, islands->packing_count, unshared > 1 ? 1 : islands->packing_count + 1,
                    solve_unshared, step);
    return !atomic_exchange_explicit(&islands->out_of_memory, false, memory_order_relaxed) ||
           td_error_set("out of memory for the contacts and joints of a step");
}
