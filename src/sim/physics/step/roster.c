// Finds the rows that need a review, looking only at tables that others have written.
#include "base/core/bits.h"
#include "base/profile/zone.h"
#include "sim/physics/check.h"
#include "sim/physics/step/maps.h"
#include "sim/physics/step/review.h"
#include "sim/physics/step/sleep.h"
#include "sim/world/sim.h"

enum {
    WORD = 64,
    WORDS_A_TASK = 16,
};

static uint64_t stamp_of(const Table *table, const td_Type *types) {
    uint64_t stamp = 1;
    for (; *types; types++)
        stamp = tdi_mix64(
            stamp + atomic_load_explicit(&tdi_table_column(table, *types)->stamp, memory_order_relaxed));
    return stamp | 1;
}

static uint64_t settings_stamp(const tdi_Step *step, const Table *table) {
    return stamp_of(table, (td_Type[]){step->types->body_state->id, TD_COLLIDER, TD_OUTLINE, TD_TILES,
                                       TD_TILE_MAP, TD_BODY, TD_FORCE, 0});
}

static uint64_t motion_stamp(const Table *table) {
    return stamp_of(table, (td_Type[]){TD_TRANSFORM, TD_VELOCITY, 0});
}

typedef struct Scan {
    const tdi_Step *step;
    tdi_Listing *listing;
    atomic_int matched;
} Scan;

static void scan_settings(int begin, int end, void *user) {
    Scan *scan = user;
    const tdi_Columns *columns = &scan->listing->columns;
    const bool bodies = columns->role >= TDI_ROLE_KINEMATIC;
    const bool plain = bodies && !columns->outlines && !columns->tiles && !columns->maps;
    int matched = 0;
    for (int word = begin; word < end; word++) {
        uint64_t awake = 0, suspects = 0;
        for (int row = word * WORD; row < (word + 1) * WORD && row < columns->table->count; row++) {
            const tdi_BodyState *state = &columns->states[row];
            awake |= (uint64_t)(bodies && !state->island) << row % WORD;
            if (!plain || state->print != TDI_PRINT_AWAKE || state->island)
                suspects |= (uint64_t)tdi_needs_review(scan->step, columns, row, &matched) << row % WORD;
        }
        scan->listing->awake.at[word] = awake;
        scan->listing->suspects.at[word] = suspects;
    }
    atomic_fetch_add_explicit(&scan->matched, matched, memory_order_relaxed);
}

static void scan_motion(int begin, int end, void *user) {
    const tdi_Listing *listing = ((Scan *)user)->listing;
    const tdi_Columns *columns = &listing->columns;
    for (int word = begin; word < end; word++) {
        uint64_t suspects = 0;
        for (uint64_t still = ~listing->awake.at[word]; still; still &= still - 1) {
            const int row = word * WORD + __builtin_ctzll(still);
            if (row >= columns->table->count)
                break;
            if (!tdi_poses_equal(tdi_pose_of(&columns->transforms[row]),
                                 tdi_last_pose(&columns->states[row])) ||
                (columns->velocities && tdi_is_moving(&columns->velocities[row])))
                suspects |= still & -still;
        }
        listing->suspects.at[word] = suspects;
    }
}

static bool check_components(const tdi_Columns *columns) {
    if (!columns->table->count || columns->role == TDI_ROLE_OFF)
        return true;
    const td_Entity first = columns->table->entities[0];
    if (!columns->transforms)
        return tdi_physics_blame(first, "it has a %s but no Transform",
                                 columns->colliders ? "Collider" : "Body");
    if (columns->role == TDI_ROLE_CHILD && (columns->velocities || columns->bodies))
        return tdi_physics_blame(
            first,
            "a child cannot be a body, but it has %s; its Collider is part of its root's "
            "body, and a Joint links two bodies",
            columns->bodies ? "a Body" : "a Collider and a Velocity");
    return !columns->bodies || columns->velocities ||
           tdi_physics_blame(first,
                             "it has a Body but no Velocity; add one to make it move, or remove the Body");
}

static bool list_tables(tdi_Step *step) {
    tdi_Roster *roster = step->roster;
    const Store *store = step->store;
    td_Allocator *allocator = step->crew.allocator;
    if (!TDI_ROOM_FOR(roster->listings, allocator, store->table_count) ||
        !TDI_ROOM_FOR(roster->listed, allocator, store->table_count))
        return false;
    roster->listed_count = 0;
    for (int i = 0; i < store->table_count - 1; i++) {
        Table *table = store->tables[store->order[i]];
        tdi_Listing *listing = &roster->listings.at[table->index];
        if ((!table->count && !listing->record_count) ||
            !tdi_columns_of(step->world, table, &listing->columns)) {
            listing->settings_stamp = 0;
            continue;
        }
        if (!check_components(&listing->columns) ||
            !TDI_ROOM_FOR(listing->awake, allocator, table->count / WORD) ||
            !TDI_ROOM_FOR(listing->entities, allocator, table->count) ||
            !TDI_ROOM_FOR(listing->suspects, allocator, table->count / WORD))
            return false;
        roster->listed.at[roster->listed_count++] = listing;
    }
    return true;
}

// For 64 rows of which some have come or gone.
static bool rescan_word(const tdi_Step *step, tdi_Listing *listing, int word) {
    tdi_Roster *roster = step->roster;
    const Table *table = listing->columns.table;
    if (!TDI_ROOM_FOR(roster->leavers, step->crew.allocator, roster->leaver_count + WORD))
        return false;
    for (int row = word * WORD; row < (word + 1) * WORD; row++) {
        if (row < listing->row_count && listing->record_count)
            roster->leavers.at[roster->leaver_count++] = listing->entities.at[row];
        if (row < table->count)
            listing->entities.at[row] = table->entities[row];
    }
    if (word * WORD < table->count)
        scan_settings(word, word + 1, &(Scan){step, listing});
    return true;
}

// Rows have changed only at the holes that others left, and from the least length that the table may have
// had.
static bool rescan_comings_and_goings(const tdi_Step *step, tdi_Listing *listing) {
    const Table *table = listing->columns.table;
    const int departures = (int)(table->departures - listing->departures);
    const int tail = departures < listing->row_count ? (listing->row_count - departures) / WORD : 0;
    for (int i = 0; i < departures; i++) {
        const int word = (int)table->holes[(listing->departures + i) % RECENT_HOLES] / WORD;
        if (word < tail && !rescan_word(step, listing, word))
            return false;
    }
    for (int word = tail; word * WORD < table->count || word * WORD < listing->row_count; word++)
        if (!rescan_word(step, listing, word))
            return false;
    return true;
}

// Leaves no suspects in rows that it has no cause to look at. Children also depend on other tables.
static bool scan_table(const tdi_Step *step, tdi_Listing *listing) {
    const Table *table = listing->columns.table;
    const int words = (table->count + WORD - 1) / WORD;
    Scan scan = {step, listing};
    listing->lost_records = false;
    if (listing->columns.role == TDI_ROLE_CHILD || listing->settings_stamp != settings_stamp(step, table) ||
        table->departures - listing->departures > RECENT_HOLES) {
        td_parallel_for(step->crew.jobs, words, WORDS_A_TASK, scan_settings, &scan);
        listing->lost_records =
            atomic_load_explicit(&scan.matched, memory_order_relaxed) != listing->record_count;
        if (table->count && (!listing->settings_stamp || listing->rows_stamp != table->stamp))
            memcpy(listing->entities.at, table->entities, (size_t)table->count * sizeof(td_Entity));
        return true;
    }
    if (listing->record_count && listing->motion_stamp != motion_stamp(table))
        td_parallel_for(step->crew.jobs, words, 4 * WORDS_A_TASK, scan_motion, &scan);
    return listing->rows_stamp == table->stamp || rescan_comings_and_goings(step, listing);
}

static bool review_suspects(tdi_Step *step, tdi_Listing *listing) {
    for (int word = 0; word * WORD < listing->columns.table->count; word++)
        for (uint64_t *left = &listing->suspects.at[word]; *left; *left &= *left - 1)
            if (!tdi_review(step, &listing->columns, word * WORD + __builtin_ctzll(*left)))
                return false;
    return true;
}

static bool tidy_record(tdi_Step *step, tdi_Record *record) {
    if (tdi_record_is_current(step, record))
        return true;
    tdi_Columns columns;
    const int row = tdi_columns_find(step->world, record->entity, &columns);
    if (row < 0)
        tdi_record_drop(step, record);
    return row < 0 || tdi_review(step, &columns, row);
}

static bool tidy_records(tdi_Step *step, bool any_lost) {
    tdi_Roster *roster = step->roster;
    for (int i = 0; i < roster->leaver_count; i++) {
        tdi_Record *record = tdi_record_find(roster, roster->leavers.at[i]);
        if (record && !tidy_record(step, record))
            return false;
    }
    for (uint32_t i = 0; any_lost && i < roster->record_end; i++) {
        tdi_Record *record = &roster->records.at[i];
        if (record->entity && roster->listings.at[record->table].lost_records && !tidy_record(step, record))
            return false;
    }
    return true;
}

static uint64_t joints_stamp(const Store *store) {
    uint64_t stamp = 0;
    for (int i = 1; i < store->table_count; i++)
        if (tdi_table_place(store->tables[i], TD_JOINT))
            stamp = tdi_mix64(stamp + store->tables[i]->stamp + 1);
    return stamp;
}

bool tdi_roster_update(tdi_Step *step) {
    TDI_ZONE("roster");
    tdi_Roster *roster = step->roster;
    if (roster->loads != step->world->sim->loads || roster->step_number == UINT32_MAX)
        tdi_roster_clear(step);
    roster->step_number++;
    roster->changed_count = roster->leaver_count = 0;
    roster->any_started_asleep = false;
    if (!list_tables(step) || !tdi_sleep_begin(step, roster->joints_stamp != joints_stamp(step->store)))
        return false;
    bool lost = false;
    for (int i = 0; i < roster->listed_count; i++) {
        if (!scan_table(step, roster->listed.at[i]))
            return false;
        lost |= roster->listed.at[i]->lost_records;
    }
    for (int i = 0; i < roster->listed_count; i++)
        if (!review_suspects(step, roster->listed.at[i]))
            return false;
    return tidy_records(step, lost);
}

void tdi_roster_close(tdi_Step *step) {
    tdi_Roster *roster = step->roster;
    for (int i = 0; i < roster->listed_count; i++) {
        tdi_Listing *listing = roster->listed.at[i];
        listing->settings_stamp = settings_stamp(step, listing->columns.table);
        listing->motion_stamp = motion_stamp(listing->columns.table);
        listing->rows_stamp = listing->columns.table->stamp;
        listing->departures = listing->columns.table->departures;
        listing->row_count = listing->columns.table->count;
    }
    roster->joints_stamp = joints_stamp(step->store);
    tdi_sleep_close(step);
    step->store->clock++;
}

void tdi_roster_clear(tdi_Step *step) {
    tdi_Roster *roster = step->roster;
    for (uint32_t i = 0; i < roster->record_end; i++) {
        const tdi_Record *record = &roster->records.at[i];
        tdi_form_destroy(step->crew.allocator, record->form);
        if (record->entity)
            roster->record_of.at[tdi_handle_index(record->entity)] = 0;
    }
    for (size_t i = 0; i < roster->listings.capacity; i++) {
        tdi_Listing *listing = &roster->listings.at[i];
        listing->settings_stamp = 0;
        listing->record_count = 0;
        if (listing->suspects.capacity)
            memset(listing->suspects.at, 0, listing->suspects.capacity * sizeof *listing->suspects.at);
    }
    roster->record_end = roster->first_free = roster->step_number = 0;
    roster->loads = step->world->sim->loads;
    tdi_maps_clear(step);
    tdi_still_clear(&step->fixed);
    tdi_still_clear(&step->sleeping);
    tdi_sleep_clear(step);
}
