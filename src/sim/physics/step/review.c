#include "sim/physics/step/review.h"

#include "base/core/bits.h"
#include "sim/physics/check.h"
#include "sim/physics/step/sleep.h"

typedef enum Stance {
    STANCE_OFF,
    STANCE_AWAKE,
    STANCE_STATIC,
    STANCE_ASLEEP,
} Stance;

// What an entity's components, and those of its body, say about it now.
typedef struct Standing {
    Stance stance;
    td_Entity root;
    uint32_t flags, island;
    bool has_form;
    uint64_t form_print;
    tdi_Pose pose, local; // these two and `print` only if it is still
    uint64_t print;
} Standing;

static inline uint64_t blend(uint64_t hash, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = (hash ^ word) * TDI_GOLDEN;
        hash ^= hash >> 29;
    }
    return hash;
}

// A sensor must feel what is wholly inside it.
static tdi_FormSource source_of(const tdi_Columns *columns, int row) {
    tdi_FormSource source = tdi_form_source(columns, row);
    source.filled = columns->flags & TDI_PIECE_SENSOR;
    return source;
}

static uint64_t print_of(const tdi_Columns *columns, int row, const Standing *standing) {
    uint64_t hash = standing->form_print + ((uint64_t)columns->role << 8 | standing->flags);
    if (columns->colliders)
        hash = blend(hash + 1, &columns->colliders[row], sizeof(td_Collider));
    if (columns->bodies)
        hash = blend(hash + 2, &columns->bodies[row], sizeof(td_Body));
    if (columns->forces)
        hash = blend(hash + 3, &columns->forces[row], sizeof(td_Force));
    if (columns->role == TDI_ROLE_CHILD)
        hash = blend(blend(hash, &standing->root, sizeof(td_Entity)), &standing->local, sizeof(tdi_Pose));
    return hash | TDI_PRINT_STILL;
}

static void stand_as_child(const tdi_Step *step, const tdi_Columns *columns, int row, Standing *standing) {
    tdi_Columns above;
    tdi_Pose local;
    const td_Entity root = tdi_root_of(step->store, standing->root, &local);
    const int root_row = tdi_columns_find(step->world, root, &above);
    if (td_has(step->world, root, TD_PHYSICS_OFF)) {
        standing->stance = STANCE_OFF;
    } else if (root_row < 0 || above.role < TDI_ROLE_KINEMATIC) {
        standing->stance = STANCE_STATIC;
        standing->pose =
            tdi_pose_of(tdi_column_at(tdi_table_column(columns->table, TD_WORLD_TRANSFORM), row));
    } else {
        standing->root = root;
        standing->local = local;
        standing->flags |= tdi_inherited_flags(&above, root_row);
        standing->island = above.states[root_row].island;
        standing->stance = standing->island ? STANCE_ASLEEP : STANCE_AWAKE;
        const tdi_Pose outer = tdi_pose_of(&above.transforms[root_row]);
        if (standing->island)
            standing->pose = tdi_pose_within(outer, tdi_axis_of(outer.angle), local);
    }
}

static inline Standing standing_of(const tdi_Step *step, const tdi_Columns *columns, int row) {
    Standing standing = {STANCE_OFF, columns->table->entities[row], columns->flags};
    if (columns->role == TDI_ROLE_CHILD) {
        stand_as_child(step, columns, row, &standing);
    } else if (columns->role != TDI_ROLE_OFF) {
        standing.pose = tdi_pose_of(&columns->transforms[row]);
        standing.flags |= tdi_inherited_flags(columns, row);
        standing.island = columns->role == TDI_ROLE_STATIC ? 0 : columns->states[row].island;
        standing.stance = columns->role == TDI_ROLE_STATIC ? STANCE_STATIC
                          : standing.island                ? STANCE_ASLEEP
                                                           : STANCE_AWAKE;
    }
    standing.has_form = standing.stance != STANCE_OFF && columns->colliders &&
                        tdi_collider_has_form(&columns->colliders[row]);
    if (standing.has_form) {
        const tdi_FormSource source = source_of(columns, row);
        standing.form_print = tdi_form_print(&source);
    }
    if (standing.stance >= STANCE_STATIC)
        standing.print = print_of(columns, row, &standing);
    return standing;
}

static inline bool starts_asleep(const tdi_Step *step, const tdi_Columns *columns, int row) {
    return columns->role == TDI_ROLE_DYNAMIC && columns->states[row].print == TDI_PRINT_UNSEEN &&
           columns->bodies && columns->bodies[row].start_asleep && !columns->bodies[row].never_sleep &&
           step->settings.sleep_speed > 0 && !tdi_is_moving(&columns->velocities[row]);
}

// Whether the game has changed it since the last step, as far as that matters for its stance.
static inline bool has_changed(const tdi_Columns *columns, int row, const Standing *standing) {
    const tdi_BodyState *state = &columns->states[row];
    if (standing->stance == STANCE_OFF)
        return state->print != TDI_PRINT_UNSEEN;
    if (standing->stance == STANCE_AWAKE)
        return state->island != 0;
    return state->print != standing->print || state->island != standing->island ||
           !tdi_poses_equal(tdi_last_pose(state), standing->pose) ||
           (columns->velocities && tdi_is_moving(&columns->velocities[row]));
}

static inline bool wants_record(const Standing *standing) {
    return standing->stance >= STANCE_STATIC || standing->has_form;
}

static inline bool record_fits(const tdi_Record *record, const Standing *standing) {
    if (standing->stance == STANCE_AWAKE)
        return !record->home && record->form && record->form->print == standing->form_print;
    return record->home && record->print == standing->print && record->island == standing->island &&
           tdi_poses_equal(record->pose, standing->pose);
}

bool tdi_needs_review(const tdi_Step *step, const tdi_Columns *columns, int row, int *matched) {
    const Standing standing = standing_of(step, columns, row);
    if (wants_record(&standing)) {
        const tdi_Record *record = tdi_record_find(step->roster, columns->table->entities[row]);
        if (!record || record->table != columns->table->index)
            return true;
        ++*matched;
        if (!record_fits(record, &standing))
            return true;
    }
    return has_changed(columns, row, &standing) || starts_asleep(step, columns, row);
}

// Whatever sleeps with it or on it may be wrong from now on.
static void unsettle(tdi_Step *step, tdi_Record *record) {
    if (!record->home)
        return;
    tdi_still_remove(record->home, &record->first_piece);
    tdi_sleep_doubt(step, record->island, record->supporting);
    record->home = NULL;
    record->island = 0;
    record->supporting = false;
}

void tdi_record_drop(tdi_Step *step, tdi_Record *record) {
    tdi_Roster *roster = step->roster;
    unsettle(step, record);
    tdi_form_destroy(step->crew.allocator, record->form);
    roster->listings.at[record->table].record_count--;
    roster->record_of.at[tdi_handle_index(record->entity)] = 0;
    *record = (tdi_Record){.first_piece = roster->first_free};
    roster->first_free = (uint32_t)(record - roster->records.at) + 1;
}

// Finds or makes it, and counts it for its present table.
static tdi_Record *record_for(tdi_Step *step, const tdi_Columns *columns, int row) {
    tdi_Roster *roster = step->roster;
    const td_Entity entity = columns->table->entities[row];
    const uint32_t slot = tdi_handle_index(entity);
    if (!TDI_ROOM_FOR(roster->record_of, step->crew.allocator, slot) ||
        !TDI_ROOM_FOR(roster->records, step->crew.allocator, roster->record_end))
        return NULL;
    uint32_t *number = &roster->record_of.at[slot];
    if (*number && roster->records.at[*number - 1].entity != entity)
        tdi_record_drop(step, &roster->records.at[*number - 1]);
    if (*number) {
        roster->listings.at[roster->records.at[*number - 1].table].record_count--;
    } else {
        *number = roster->first_free ? roster->first_free : ++roster->record_end;
        roster->first_free = roster->first_free ? roster->records.at[*number - 1].first_piece : 0;
        roster->records.at[*number - 1] = (tdi_Record){entity};
    }
    roster->records.at[*number - 1].table = (uint16_t)columns->table->index;
    roster->listings.at[columns->table->index].record_count++;
    return &roster->records.at[*number - 1];
}

static bool update_form(tdi_Step *step, const tdi_Columns *columns, int row, const Standing *standing,
                        tdi_Record *record) {
    if (record->form && standing->has_form && record->form->print == standing->form_print)
        return true;
    tdi_form_destroy(step->crew.allocator, record->form);
    record->form = NULL;
    if (!standing->has_form)
        return true;
    const tdi_FormSource source = source_of(columns, row);
    record->form = tdi_form_create(step->crew.allocator, &source);
    return record->form != NULL;
}

static bool settle(tdi_Step *step, const tdi_Columns *columns, int row, const Standing *standing,
                   tdi_Record *record) {
    record->home = standing->flags & TDI_PIECE_DYNAMIC ? &step->sleeping : &step->fixed;
    record->print = standing->print;
    record->pose = standing->pose;
    record->island = standing->island;
    if (!columns->colliders)
        return true;
    tdi_Piece common = {0};
    tdi_piece_fill(&common, columns, row, standing->root, standing->flags, TDI_STILL_BODY);
    const td_Vec2 axis = tdi_axis_of(standing->pose.angle);
    for (int number = 0; number < (record->form ? record->form->count : 1); number++) {
        const tdi_Piece piece = tdi_piece_placed(common, &columns->colliders[row], record->form, number,
                                                 standing->pose.position, axis);
        if (!tdi_still_add(record->home, step->crew.allocator, &piece, &record->first_piece))
            return false;
    }
    return true;
}

static bool check_row(const tdi_Columns *columns, int row, const Standing *standing) {
    const td_Entity entity = columns->table->entities[row];
    if (columns->colliders && !tdi_check_collider(entity, &columns->colliders[row]))
        return false;
    if (standing->stance < STANCE_STATIC)
        return true;
    if (standing->root != entity)
        return tdi_check_part_place(entity, standing->local.position, standing->local.angle);
    return tdi_check_place(entity, standing->pose.position, standing->pose.angle) &&
           tdi_check_body(entity, columns->bodies ? &columns->bodies[row] : NULL,
                          columns->forces ? &columns->forces[row] : NULL);
}

static bool update_record(tdi_Step *step, const tdi_Columns *columns, int row, const Standing *standing,
                          bool changed) {
    if (!wants_record(standing)) {
        tdi_Record *old = tdi_record_find(step->roster, columns->table->entities[row]);
        if (old)
            tdi_record_drop(step, old);
        return true;
    }
    tdi_Record *record = record_for(step, columns, row);
    if (!record)
        return false;
    if (!changed && record_fits(record, standing))
        return true;
    unsettle(step, record);
    record->changed = changed ? step->roster->step_number : 0;
    return check_row(columns, row, standing) && update_form(step, columns, row, standing, record) &&
           (standing->stance == STANCE_AWAKE || settle(step, columns, row, standing, record));
}

static tdi_BodyState *state_to_write(const tdi_Step *step, const tdi_Columns *columns, int row) {
    tdi_column_touch(step->store, tdi_table_column(columns->table, step->types->body_state->id));
    return &columns->states[row];
}

static void note_still(const tdi_Step *step, const tdi_Columns *columns, int row, const Standing *standing) {
    *state_to_write(step, columns, row) =
        (tdi_BodyState){standing->pose.position, standing->pose.angle, 0, standing->print, standing->island};
}

static void mark_awake(tdi_Step *step, const tdi_Columns *columns, int row, bool awake) {
    if (columns->role < TDI_ROLE_KINEMATIC)
        return;
    uint64_t *word = &step->roster->listings.at[columns->table->index].awake.at[row / 64];
    *word = (*word & ~(UINT64_C(1) << row % 64)) | (uint64_t)awake << row % 64;
}

void tdi_rouse(tdi_Step *step, const tdi_Columns *columns, int row) {
    tdi_BodyState *state = state_to_write(step, columns, row);
    *state = (tdi_BodyState){state->position, state->angle, 0, TDI_PRINT_AWAKE};
    mark_awake(step, columns, row, true);
    tdi_Record *record = tdi_record_find(step->roster, columns->table->entities[row]);
    if (record && record->form)
        unsettle(step, record);
    else if (record)
        tdi_record_drop(step, record);
}

bool tdi_lull(tdi_Step *step, const tdi_Columns *columns, int row, uint32_t island) {
    columns->states[row].island = island;
    mark_awake(step, columns, row, false);
    const Standing standing = standing_of(step, columns, row);
    note_still(step, columns, row, &standing);
    return update_record(step, columns, row, &standing, true);
}

bool tdi_review(tdi_Step *step, const tdi_Columns *columns, int row) {
    tdi_Roster *roster = step->roster;
    if (starts_asleep(step, columns, row))
        return tdi_sleep_alone(step, columns, row);
    Standing standing = standing_of(step, columns, row);
    const bool changed = has_changed(columns, row, &standing);
    if (changed) {
        tdi_sleep_disturb_island(step, columns->states[row].island);
        tdi_sleep_disturb_island(step, standing.island);
    }
    if (changed && standing.stance == STANCE_OFF) {
        *state_to_write(step, columns, row) = (tdi_BodyState){0};
    } else if (changed && standing.stance == STANCE_STATIC) {
        note_still(step, columns, row, &standing);
        if (!TDI_ROOM_FOR(roster->changed_statics, step->crew.allocator, roster->changed_count))
            return false;
        roster->changed_statics.at[roster->changed_count++] = columns->table->entities[row];
    } else if (changed) {
        tdi_rouse(step, columns, row);
        standing.stance = STANCE_AWAKE;
    }
    return update_record(step, columns, row, &standing, changed);
}

bool tdi_record_is_current(const tdi_Step *step, const tdi_Record *record) {
    const Slot slot = tdi_store_slot(step->store, record->entity);
    if (tdi_slot_table(slot) != record->table)
        return false;
    const tdi_Columns *columns = &step->roster->listings.at[record->table].columns;
    const int row = (int)tdi_slot_row(slot);
    if (columns->role == TDI_ROLE_CHILD) {
        const Standing standing = standing_of(step, columns, row);
        return wants_record(&standing) && (record->home != NULL) == (standing.stance >= STANCE_STATIC);
    }
    return columns->role == TDI_ROLE_STATIC || columns->states[row].island ||
           (!record->home && columns->colliders && tdi_collider_has_form(&columns->colliders[row]));
}

bool tdi_roster_is_undisturbed(const tdi_Step *step, td_Entity entity) {
    const tdi_Record *record = tdi_record_find(step->roster, entity);
    return record && record->home && record->changed != step->roster->step_number;
}
