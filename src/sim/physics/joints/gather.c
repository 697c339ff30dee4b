// Lists the joints that are awake. The list stands for as long as the ties and the awake bodies do.
#include "sim/physics/joints/work.h"

static int32_t link_end(const tdi_JointWork *work, uint32_t root) {
    return root < work->numbers.capacity ? work->numbers.at[root] - 1 : TDI_STILL_BODY;
}

static bool link_tie(const tdi_JointWork *work, const tdi_Tie *tie, tdi_Link *link) {
    *link = (tdi_Link){link_end(work, tie->roots[0]), link_end(work, tie->roots[1])};
    return tie->flags & TDI_TIE_WORKS && (link->a >= 0 || link->b >= 0);
}

static void count_blocks(int begin, int end, void *user) {
    const tdi_JointWork *work = ((const tdi_Step *)user)->joint_work;
    for (tdi_JointBlock *block = work->blocks.at + begin; block < work->blocks.at + end; block++) {
        const tdi_Tie *ties = work->sheets.at[block->table].ties.at;
        int count = 0;
        tdi_Link link;
        for (int row = block->begin; row < block->end; row++)
            count += link_tie(work, &ties[row], &link);
        block->awake_count = count;
    }
}

static void fill_blocks(int begin, int end, void *user) {
    const tdi_Step *step = user;
    const tdi_JointWork *work = step->joint_work;
    for (const tdi_JointBlock *block = work->blocks.at + begin; block < work->blocks.at + end; block++) {
        const tdi_Tie *ties = work->sheets.at[block->table].ties.at;
        const td_Entity *entities = step->store->tables[block->table]->entities;
        for (int row = block->begin, at = block->first_awake; at < block->first_awake + block->awake_count;
             row++) {
            tdi_Link link;
            if (!link_tie(work, &ties[row], &link))
                continue;
            work->awake.at[at] = (tdi_AwakeJoint){(uint32_t)row, (uint16_t)block->table, ties[row].flags};
            work->links.at[at] = link;
            work->families.at[at] = ties[row].family;
            work->entities.at[at++] = entities[row];
        }
    }
}

static bool number_bodies(tdi_Step *step) {
    tdi_JointWork *work = step->joint_work;
    for (int i = 0; i < work->body_count; i++)
        work->numbers.at[tdi_handle_index(work->bodies.at[i])] = 0;
    work->body_count = 0;
    if (!TDI_ROOM_FOR(work->numbers, step->crew.allocator, step->store->slot_count) ||
        !TDI_ROOM_FOR(work->bodies, step->crew.allocator, step->body_count) ||
        !TDI_ROOM_FOR(work->jointed, step->crew.allocator, step->body_count))
        return false;
    for (int i = 0; i < step->body_count; i++) {
        const bool dynamic = step->bodies.at[i].flags & TDI_BODY_DYNAMIC;
        work->bodies.at[i] = step->entities.at[i];
        work->numbers.at[tdi_handle_index(step->entities.at[i])] = (dynamic ? i : tdi_link_flip(i)) + 1;
        work->jointed.at[i] = false;
    }
    work->body_count = step->body_count;
    return true;
}

// Never 0, since the two differ.
static uint64_t pair_key(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

// Where the key is, or would go.
static uint64_t *find_pair(const tdi_JointWork *work, uint64_t key) {
    size_t at = key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - work->apart_bits);
    while (work->apart.at[at] && work->apart.at[at] != key)
        at = (at + 1) & (((size_t)1 << work->apart_bits) - 1);
    return &work->apart.at[at];
}

static void mark_jointed(tdi_JointWork *work, int32_t end) {
    if (end != TDI_STILL_BODY)
        work->jointed.at[end < 0 ? tdi_link_flip(end) : end] = true;
}

static bool list_pairs_apart(tdi_Step *step) {
    tdi_JointWork *work = step->joint_work;
    work->apart_bits = 2;
    while (1 << work->apart_bits < 2 * work->awake_count)
        work->apart_bits++;
    if (!TDI_ROOM_FOR(work->apart, step->crew.allocator, (1 << work->apart_bits) - 1))
        return false;
    memset(work->apart.at, 0, sizeof *work->apart.at << work->apart_bits);
    for (int i = 0; i < work->awake_count; i++) {
        const tdi_AwakeJoint joint = work->awake.at[i];
        const uint32_t *roots = work->sheets.at[joint.table].ties.at[joint.row].roots;
        mark_jointed(work, work->links.at[i].a);
        mark_jointed(work, work->links.at[i].b);
        if (!(joint.flags & TDI_TIE_APART) || roots[0] == TDI_NO_ROOT)
            continue;
        const uint64_t key = pair_key(roots[0], roots[1]);
        *find_pair(work, key) = key;
    }
    return true;
}

static bool relink(tdi_Step *step) {
    tdi_JointWork *work = step->joint_work;
    td_Allocator *allocator = step->crew.allocator;
    if (!number_bodies(step))
        return false;
    td_parallel_for(step->crew.jobs, work->block_count, 8, count_blocks, step);
    int count = 0;
    for (int i = 0; i < work->block_count; i++) {
        work->blocks.at[i].first_awake = count;
        count += work->blocks.at[i].awake_count;
    }
    if (!TDI_ROOM_FOR(work->awake, allocator, count) || !TDI_ROOM_FOR(work->links, allocator, count) ||
        !TDI_ROOM_FOR(work->families, allocator, count) || !TDI_ROOM_FOR(work->entities, allocator, count) ||
        !TDI_ROOM_FOR(work->strains, allocator, count))
        return false;
    work->awake_count = count;
    td_parallel_for(step->crew.jobs, work->block_count, 8, fill_blocks, step);
    return list_pairs_apart(step);
}

bool tdi_joints_gather(tdi_Step *step) {
    tdi_JointWork *work = step->joint_work;
    step->joints = (tdi_AwakeJoints){0};
    if (!work->block_count || !step->body_count)
        return true;
    if (!work->linked || work->body_count != step->body_count ||
        memcmp(work->bodies.at, step->entities.at, (size_t)step->body_count * sizeof(td_Entity)) != 0) {
        work->linked = relink(step);
        if (!work->linked)
            return false;
    }
    if (atomic_exchange(&work->strained, false)) // by a step that failed
        memset(work->strains.at, 0, work->strains.capacity * sizeof *work->strains.at);
    for (int i = 0; work->awake_count && i < step->body_count; i++)
        if (work->jointed.at[i])
            step->bodies.at[i].flags |= TDI_BODY_JOINTED;
    for (const tdi_JointBlock *block = work->blocks.at; block < work->blocks.at + work->block_count; block++)
        if (block->awake_count)
            tdi_column_touch(step->store, tdi_table_column(step->store->tables[block->table],
                                                           step->types->joint_state->id));
    step->joints = (tdi_AwakeJoints){work->awake_count, work->links.at, work->families.at, work->entities.at};
    return true;
}

bool tdi_joints_keep_apart(const tdi_Step *step, td_Entity a, td_Entity b) {
    return step->joints.count &&
           *find_pair(step->joint_work, pair_key(tdi_handle_index(a), tdi_handle_index(b)));
}
