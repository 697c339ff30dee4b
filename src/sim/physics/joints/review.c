// Notices what the game did to joints and their ends. What follows from it depends on each joint's print
// alone; the stamps and the ties only save looking.
#include "sim/physics/check.h"
#include "sim/physics/joints/work.h"
#include "sim/world/sim.h"

// The top half of a print is a hash of who the ends are, and the rest is one of all else.
#define ENDS_MASK (~UINT64_C(0) << 32)

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 29;
}

static uint64_t mix_floats(uint64_t hash, float x, float y) {
    uint64_t word;
    memcpy(&word, (float[]){x, y}, sizeof word);
    return mix(hash, word);
}

// An edit to one joint has all those of its table hashed, so the words are mixed side by side.
static inline uint64_t hash_joint(const td_Joint *joint) {
    uint64_t sum = 0;
#pragma GCC unroll 16
    for (size_t at = 0; at < sizeof *joint; at += sizeof sum) {
        uint64_t word;
        memcpy(&word, (const char *)joint + at, sizeof word);
        sum += mix((at + 1) * UINT64_C(0xd6e8feb86659fd93), word) * (2 * at + 1);
    }
    return sum;
}

static uint64_t mix_end(uint64_t hash, const tdi_JointEnd *end) {
    const tdi_Pose pose = end->role == TDI_ROLE_DYNAMIC ? end->local : end->pose;
    hash = mix(mix(hash, end->root), end->role);
    if (end->role == TDI_ROLE_OFF)
        return hash;
    hash = mix_floats(hash, pose.position.x, pose.position.y);
    hash = mix_floats(hash, end->velocity.linear.x, end->velocity.linear.y);
    return mix_floats(hash, pose.angle, end->velocity.angular);
}

static uint64_t ends_print(const td_Joint *joint) {
    return (mix(mix(mix(1, joint->a), joint->b), 0) | UINT64_C(1) << 63) & ENDS_MASK;
}

static uint16_t table_of(const Store *store, td_Entity entity) {
    return (uint16_t)tdi_slot_table(tdi_store_slot(store, entity));
}

static tdi_JointFamily family_of(const td_Joint *joint) {
    if (joint->kind == TD_JOINT_DISTANCE)
        return TDI_FAMILY_DISTANCE;
    if (tdi_joint_slides(joint))
        return TDI_FAMILY_SLIDER;
    const bool breaks = joint->break_force > 0 || joint->break_torque > 0;
    return joint->kind != TD_JOINT_REVOLUTE || tdi_joint_has_extras(joint) || breaks ? TDI_FAMILY_HINGE
                                                                                     : TDI_FAMILY_PIN;
}

static bool check_end(td_Entity entity, const tdi_JointEnd *end) {
    return end->role == TDI_ROLE_OFF || tdi_check_place(entity, end->pose.position, end->pose.angle);
}

// Gives 0, or the news that makes the ends useless. A fault leaves a message.
static uint8_t find_ends(const td_World *world, td_Entity entity, const td_Joint *joint, bool retied,
                         tdi_JointEnd ends[2]) {
    if (!tdi_check_joint(entity, joint))
        return TDI_NEWS_FAULTY;
    for (int side = 0; side < 2; side++) {
        const td_Entity end = side ? joint->b : joint->a;
        if (!tdi_joint_end(world, end, &ends[side])) {
            if (!retied)
                return TDI_NEWS_LOOSE;
            tdi_blame_joint_end(world, entity, side ? "Joint.b" : "Joint.a", end);
            return TDI_NEWS_FAULTY;
        }
        if (!check_end(end, &ends[side]))
            return TDI_NEWS_FAULTY;
    }
    return 0;
}

static uint8_t flags_of(const Store *store, const Table *table, const td_Joint *joint,
                        const tdi_JointEnd ends[2]) {
    uint8_t flags = TDI_TIE_KNOWN | (joint->collide ? 0 : TDI_TIE_APART);
    for (int side = 0; side < 2; side++) {
        const td_Entity end = side ? joint->b : joint->a;
        if (tdi_store_get(store, end, TD_PARENT))
            flags |= TDI_TIE_RESTLESS | TDI_TIE_CHILD_A << side;
        else if (ends[side].role == TDI_ROLE_KINEMATIC || ends[side].role == TDI_ROLE_MOVER)
            flags |= TDI_TIE_RESTLESS;
        else if (end && ends[side].role == TDI_ROLE_STATIC)
            flags |= TDI_TIE_ANCHORED;
    }
    const bool off = ends[0].role == TDI_ROLE_OFF || ends[1].role == TDI_ROLE_OFF ||
                     tdi_table_place(table, TD_PHYSICS_OFF);
    const bool dynamic = ends[0].role == TDI_ROLE_DYNAMIC || ends[1].role == TDI_ROLE_DYNAMIC;
    return flags | (!off && dynamic && ends[0].root != ends[1].root ? TDI_TIE_WORKS : 0);
}

static bool is_retied(const td_Joint *joint, const tdi_JointState *state) {
    return (state->print & ENDS_MASK) != ends_print(joint);
}

static void retie(const tdi_Step *step, Table *table, tdi_JointSheet *sheet, int row, uint64_t hash) {
    const td_Joint *joint = &sheet->joints[row];
    tdi_JointState *state = &sheet->states[row];
    tdi_Tie *tie = &sheet->ties.at[row];
    const bool retied = is_retied(joint, state);
    tdi_JointEnd ends[2];
    const uint8_t trouble = find_ends(step->world, table->entities[row], joint, retied, ends);
    if (trouble) {
        *tie = (tdi_Tie){.news = trouble | TDI_NEWS_RELINK};
        return;
    }
    tdi_Tie made = {.tables = {table_of(step->store, joint->a), table_of(step->store, joint->b)},
                    .roles = (uint8_t)(ends[0].role | ends[1].role << 4),
                    .flags = flags_of(step->store, table, joint, ends),
                    .family = (uint8_t)family_of(joint)};
    for (int side = 0; side < 2; side++)
        made.roots[side] = ends[side].root ? tdi_handle_index(ends[side].root) : TDI_NO_ROOT;
    const bool works = made.flags & TDI_TIE_WORKS;
    const uint64_t rest = mix(mix_end(mix_end(hash, &ends[0]), &ends[1]), works);
    const uint64_t print = ends_print(joint) | (rest & ~ENDS_MASK);
    if (print != state->print) {
        if (retied || !works)
            *state = (tdi_JointState){.angle = retied ? 0 : state->angle};
        state->print = print;
        tdi_column_touch(step->store, tdi_table_column(table, step->types->joint_state->id));
        made.news = TDI_NEWS_CHANGED | (retied ? TDI_NEWS_RETIED : 0);
    }
    made.hash = hash ^ print;
    if (made.flags != tie->flags || made.roles != tie->roles || made.family != tie->family ||
        memcmp(made.roots, tie->roots, sizeof made.roots) != 0 ||
        memcmp(made.tables, tie->tables, sizeof made.tables) != 0)
        made.news |= TDI_NEWS_RELINK;
    *tie = made;
}

static uint8_t flags_to_review(const tdi_JointWork *work, const tdi_JointSheet *sheet) {
    return TDI_TIE_RESTLESS | (work->anchor_moved || sheet->stale ? TDI_TIE_ANCHORED : 0);
}

static void review_blocks(int begin, int end, void *user) {
    const tdi_Step *step = user;
    const tdi_JointWork *work = step->joint_work;
    const Store *store = step->store;
    for (int i = begin; i < end; i++) {
        tdi_JointBlock *block = &work->blocks.at[work->due.at[i]];
        tdi_JointSheet *sheet = &work->sheets.at[block->table];
        const uint8_t wanted = flags_to_review(work, sheet);
        uint8_t flags = 0, news = 0;
        for (int row = block->begin; row < block->end; row++) {
            const td_Joint *joint = &sheet->joints[row];
            tdi_Tie *tie = &sheet->ties.at[row];
            if (!(tie->flags & TDI_TIE_KNOWN) || tie->flags & wanted ||
                (sheet->stale && tie->hash != (hash_joint(joint) ^ sheet->states[row].print)) ||
                (work->reshaped && (tie->tables[0] != table_of(store, joint->a) ||
                                    tie->tables[1] != table_of(store, joint->b)))) {
                retie(step, store->tables[block->table], sheet, row, hash_joint(joint));
                news |= tie->news;
            }
            flags |= tie->flags;
        }
        block->flags = flags;
        block->news = news;
    }
}

static bool list_blocks(tdi_Step *step) {
    tdi_JointWork *work = step->joint_work;
    work->block_count = 0;
    work->linked = false;
    for (int i = 0; i < step->store->table_count - 1; i++) {
        const int table = step->store->order[i];
        tdi_JointSheet *sheet = &work->sheets.at[table];
        if (sheet->count && !TDI_ROOM_FOR(sheet->ties, step->crew.allocator, sheet->count))
            return false;
        for (int row = 0; row < sheet->count; row += TDI_BLOCK_JOINTS) {
            if (!TDI_ROOM_FOR(work->blocks, step->crew.allocator, work->block_count))
                return false;
            const int end = row + TDI_BLOCK_JOINTS < sheet->count ? row + TDI_BLOCK_JOINTS : sheet->count;
            work->blocks.at[work->block_count++] = (tdi_JointBlock){.table = table, .begin = row, .end = end};
        }
    }
    return TDI_ROOM_FOR(work->due, step->crew.allocator, work->block_count);
}

static bool read_stamps(tdi_Step *step) {
    tdi_JointWork *work = step->joint_work;
    const Store *store = step->store;
    if (!TDI_ROOM_FOR(work->sheets, step->crew.allocator, store->table_count))
        return false;
    bool moved_rows = !work->sound;
    work->reshaped = work->anchor_moved = false;
    for (int i = 1; i < store->table_count; i++) {
        const Table *table = store->tables[i];
        tdi_JointSheet *sheet = &work->sheets.at[i];
        const bool same_rows = sheet->table_stamp == table->stamp;
        const uint64_t transforms = tdi_stamp_of(table, TD_TRANSFORM), joints = tdi_stamp_of(table, TD_JOINT);
        work->reshaped |= sheet->holds_end && !same_rows;
        work->anchor_moved |= sheet->holds_anchor && (!same_rows || sheet->transform_stamp != transforms);
        // A stamp of this very moment may yet stand for more writes.
        sheet->transform_stamp = transforms == store->clock ? 0 : transforms;
        sheet->table_stamp = table->stamp;
        sheet->joints = (const td_Joint *)tdi_table_column(table, TD_JOINT)->data;
        sheet->states = (tdi_JointState *)tdi_table_column(table, step->types->joint_state->id)->data;
        const int count = sheet->joints ? table->count : 0;
        moved_rows |= count != sheet->count || (count && !same_rows);
        sheet->stale = !same_rows || sheet->joint_stamp != joints ||
                       sheet->state_stamp != tdi_stamp_of(table, step->types->joint_state->id);
        sheet->joint_stamp = joints;
        sheet->count = count;
    }
    work->reshaped |= moved_rows;
    return !moved_rows || list_blocks(step);
}

static bool disturb_end(tdi_Step *step, td_Entity entity) {
    tdi_JointEnd end;
    return !tdi_joint_end(step->world, entity, &end) || end.role != TDI_ROLE_DYNAMIC ||
           tdi_sleep_disturb(step, end.root);
}

static bool was_retied(const tdi_Step *step, td_Entity entity) {
    const Slot slot = tdi_store_slot(step->store, entity);
    const tdi_JointSheet *sheet = &step->joint_work->sheets.at[tdi_slot_table(slot)];
    return (int)tdi_slot_row(slot) < sheet->count &&
           sheet->ties.at[tdi_slot_row(slot)].news & TDI_NEWS_RETIED;
}

// Only its island knows whom a joint held before it was given other ends.
static bool disturb_former_ends(tdi_Step *step) {
    const tdi_Sleepers *sleepers = tdi_store_singleton(step->store, step->types->sleepers);
    const td_Entity *members = sleepers->members.items;
    for (int i = 0; i < sleepers->islands.count; i++) {
        const tdi_Island island = ((const tdi_Island *)sleepers->islands.items)[i];
        const int64_t first = (int64_t)island.first_member + island.body_count;
        const int64_t end = first + island.joint_count;
        if (!island.body_count || end > sleepers->members.count)
            continue;
        for (int64_t member = first; member < end; member++)
            if (was_retied(step, members[member]) && !disturb_end(step, members[island.first_member]))
                return false;
    }
    return true;
}

static bool act_on_block(tdi_Step *step, const tdi_JointBlock *block) {
    tdi_JointSheet *sheets = step->joint_work->sheets.at, *sheet = &sheets[block->table];
    for (int row = block->begin; row < block->end; row++) {
        tdi_Tie *tie = &sheet->ties.at[row];
        const td_Joint *joint = &sheet->joints[row];
        const td_Entity entity = step->store->tables[block->table]->entities[row];
        const uint8_t news = tie->news;
        tie->news = 0;
        if (news & TDI_NEWS_FAULTY) {
            tdi_JointEnd ends[2]; // again, for the message on this thread
            find_ends(step->world, entity, joint, is_retied(joint, &sheet->states[row]), ends);
            return false;
        }
        if (news & TDI_NEWS_LOOSE && !tdi_joints_break(step, entity, 0, 0))
            return false;
        if (news & (TDI_NEWS_CHANGED | TDI_NEWS_LOOSE) &&
            !(disturb_end(step, joint->a) && disturb_end(step, joint->b)))
            return false;
        for (int side = 0; side < 2 && news & TDI_NEWS_RELINK; side++) {
            sheets[tie->tables[side]].holds_end = true;
            sheets[tie->tables[side]].holds_anchor |= (tie->roles >> 4 * side & 15) == TDI_ROLE_STATIC;
        }
    }
    return true;
}

bool tdi_joints_review(tdi_Step *step) {
    if (!step->joint_work)
        step->joint_work = tdi_step_allocate(step, sizeof *step->joint_work);
    tdi_JointWork *work = step->joint_work;
    if (!work)
        return false;
    work->sound &= work->loads == step->world->sim->loads;
    work->loads = step->world->sim->loads;
    for (size_t i = 0; !work->sound && i < work->sheets.capacity; i++) {
        TDI_ROOM_FREE(work->sheets.at[i].ties, step->crew.allocator);
        work->sheets.at[i] = (tdi_JointSheet){0};
    }
    work->break_count = 0;
    const bool listed = read_stamps(step);
    int due_count = 0;
    for (int i = 0; listed && i < work->block_count; i++) {
        const tdi_JointBlock *block = &work->blocks.at[i];
        const tdi_JointSheet *sheet = &work->sheets.at[block->table];
        if (work->reshaped || sheet->stale || block->flags & flags_to_review(work, sheet))
            work->due.at[due_count++] = i;
    }
    td_parallel_for(step->crew.jobs, due_count, 2, review_blocks, step);
    work->sound = false; // until the step has ended
    uint8_t news = 0;
    for (int i = 0; i < due_count; i++)
        news |= work->blocks.at[work->due.at[i]].news;
    work->linked &= !(news & TDI_NEWS_RELINK);
    if (!listed || (news & TDI_NEWS_RETIED && !disturb_former_ends(step)))
        return false;
    for (int i = 0; i < due_count; i++) {
        const tdi_JointBlock *block = &work->blocks.at[work->due.at[i]];
        if (block->news && !act_on_block(step, block))
            return false;
    }
    return true;
}
