// Which bodies are awake, and what the game has done to the rest since the last step.
//
// The roster is a cache. Whether something has changed is judged against its tdi_BodyState alone; records and
// column stamps only spare the looking.
#pragma once

#include "sim/physics/limits.h"
#include "sim/physics/step/step.h"

// Kept for each collider that is still or has a form, and for each sleeping body.
typedef struct tdi_Record {
    td_Entity entity; // 0 for a free one
    uint64_t print;
    tdi_Pose pose;
    uint32_t island;
    tdi_Form *form;
    tdi_Still *home;      // null while it is awake
    uint32_t first_piece; // there; of a free record, the next free one
    uint32_t changed;     // the step in which it was new or had been changed
    uint16_t table;
    bool supporting; // a sleeping island may rest on it
} tdi_Record;

// What is known of one table.
typedef struct tdi_Listing {
    tdi_Columns columns;
    // As the last step left the table.
    uint64_t settings_stamp; // 0 if the table is unknown
    uint64_t motion_stamp, rows_stamp, departures;
    int row_count;
    TDI_ROOM(td_Entity) entities;

    int record_count;
    bool lost_records;                  // some of them no longer match a row
    TDI_ROOM(uint64_t) awake, suspects; // a bit a row
} tdi_Listing;

struct tdi_Roster {
    uint32_t step_number;
    uint64_t loads;
    TDI_ROOM(tdi_Listing) listings; // by table
    TDI_ROOM(tdi_Listing *) listed; // those with rows or records, in iteration order
    int listed_count;
    uint64_t joints_stamp; // of which joints there are

    TDI_ROOM(uint32_t) record_of; // by entity slot, from 1
    TDI_ROOM(tdi_Record) records;
    uint32_t record_end, first_free;

    TDI_ROOM(td_Entity) leavers; // that may have left their table since the last step
    int leaver_count;
    TDI_ROOM(td_Entity) changed_statics; // in this step
    int changed_count;
    bool any_started_asleep; // in this step
};

// Brings the hidden state, the records and the still pieces up to date with the game's components.
bool tdi_roster_update(tdi_Step *step);

// Takes the world as it now is for the step's own work, which the next update need not look at.
void tdi_roster_close(tdi_Step *step);

// Forgets everything, as after a step that failed half way.
void tdi_roster_clear(tdi_Step *step);

static inline tdi_Record *tdi_record_find(const tdi_Roster *roster, td_Entity entity) {
    const uint32_t slot = tdi_handle_index(entity);
    const uint32_t number = slot < roster->record_of.capacity ? roster->record_of.at[slot] : 0;
    return number && roster->records.at[number - 1].entity == entity ? &roster->records.at[number - 1] : NULL;
}

static inline bool tdi_poses_equal(tdi_Pose a, tdi_Pose b) {
    return (a.position.x == b.position.x) & (a.position.y == b.position.y) & (a.angle == b.angle);
}

static inline tdi_Pose tdi_pose_of(const td_Transform *transform) {
    return (tdi_Pose){transform->position, transform->angle};
}

static inline tdi_Pose tdi_last_pose(const tdi_BodyState *state) {
    return (tdi_Pose){state->position, state->angle};
}

static inline bool tdi_is_moving(const td_Velocity *velocity) {
    return (velocity->linear.x != 0) | (velocity->linear.y != 0) | (velocity->angular != 0);
}

// Fills all of a collider's first piece but its shape.
static inline void tdi_piece_fill(tdi_Piece *piece, const tdi_Columns *columns, int row, td_Entity root,
                                  uint32_t flags, int32_t body) {
    const td_Collider collider = columns->colliders[row];
    piece->entity = columns->table->entities[row];
    piece->root = root;
    piece->layer = collider.layer;
    piece->mask = collider.mask;
    piece->number = 0;
    piece->flags = flags;
    piece->body = body;
    piece->margin = TDI_SPECULATIVE / 2;
    piece->friction = collider.friction;
    piece->restitution = collider.restitution;
    piece->conveyor_speed = collider.conveyor_speed;
}

// The piece with that number, placed. `form` is null for a collider that has none.
static inline tdi_Piece tdi_piece_placed(tdi_Piece piece, const td_Collider *collider, const tdi_Form *form,
                                         int number, td_Vec2 position, td_Vec2 axis) {
    piece.convex =
        tdi_convex_placed(form ? form->convexes[number] : tdi_plain_convex(collider), position, axis);
    piece.number = (uint32_t)number;
    if (form && form->one_way && form->one_way[number])
        piece.flags |= TDI_PIECE_ONE_WAY;
    return piece;
}

// What a body's parts take from it.
static inline uint32_t tdi_inherited_flags(const tdi_Columns *columns, int row) {
    const bool bullet = columns->role == TDI_ROLE_DYNAMIC && columns->bodies && columns->bodies[row].bullet;
    return (columns->flags & (TDI_PIECE_DYNAMIC | TDI_PIECE_KINEMATIC)) | (bullet ? TDI_PIECE_BULLET : 0);
}
