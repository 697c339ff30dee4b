// Finding entities by their components.
//
// Entities with the same components share a table, with one contiguous column a component. Tables are
// visited in the order of their component names, and rows in an order that is itself state.
#pragma once

#include "tandem/types.h"

typedef enum td_Access {
    TD_READ,
    TD_WRITE,
    TD_WITH,
    TD_WITHOUT,
    TD_CHANGED,
} td_Access;

typedef struct td_Term {
    td_Type type;
    td_Access access;
    bool optional;
} td_Term;

static inline td_Term td_read(td_Type type) {
    return (td_Term){type, TD_READ, false};
}

static inline td_Term td_write(td_Type type) {
    return (td_Term){type, TD_WRITE, false};
}

/// Must have it; gives no access.
static inline td_Term td_with(td_Type type) {
    return (td_Term){type, TD_WITH, false};
}

static inline td_Term td_without(td_Type type) {
    return (td_Term){type, TD_WITHOUT, false};
}

/// Reads a component with `track_changes`, and keeps only entities on which it was added or changed: in
/// a system's `each`, since that system last visited the entity; in a query, since the tick before the
/// latest one ended. All changed terms must hold.
static inline td_Term td_changed(td_Type type) {
    return (td_Term){type, TD_CHANGED, false};
}

/// Makes a read or write term match entities without the component too; its column is then null.
static inline td_Term td_optional(td_Term term) {
    term.optional = true;
    return term;
}

#define TD_MAX_TERMS 12

/// Consecutive rows of one table.
typedef struct td_Batch {
    int count;
    const td_Entity *entities;
    float dt;            ///< systems: the seconds that this call stands for
    void *user;          ///< from the system's definition, or td_query_each()
    const void *message; ///< handlers: the message or command
    td_Entity target;    ///< handlers: whom the message was sent to, or 0
    int player;          ///< handlers: who sent the command; -1 for a message or nobody

    /// Private.
    struct {
        const td_World *world;
        const td_Term *terms;
        void *columns[TD_MAX_TERMS];
    } source;
} td_Batch;

/// `count` values of a component that a term reads or writes.
TD_API const void *td_column(const td_Batch *batch, td_Type component);
/// `count` values of a component that a term writes.
TD_API void *td_column_mut(const td_Batch *batch, td_Type component);

/// Name the terms and leave the rest zero: td_Query query = {{td_read(A), td_without(B)}}.
typedef struct td_Query {
    td_Term terms[TD_MAX_TERMS];

    /// Private.
    struct {
        int table, row;
        uint64_t structure;
    } cursor;
} td_Query;

/// Gives the next batch; after the last it returns false and is ready to start again. This is the fast
/// loop: a spawn, despawn, add or remove that lands during it is an error, and so is a write term on a
/// component with `track_changes`. Use td_query_each() for those.
TD_API bool td_query_next(const td_World *world, td_Query *query, td_Batch *batch);

typedef void td_BatchFunction(td_World *world, const td_Batch *batch);

/// Calls `run` with one entity at a time: once for each that matched at the start and still does, whatever
/// `run` changes.
TD_API bool td_query_each(td_World *world, const td_Query *query, td_BatchFunction *run, void *user);

/// How many entities match, or -1.
TD_API int td_query_count(const td_World *world, const td_Query *query);
