// The function of one td.script, and the points at which it can go on.
//
// Points are numbered from 1 in the order of the text. The `mark` of a statement, a block or a waiting call
// is the highest number within it, or 0.
#pragma once

#include "host/script/rewrite/syntax.h"
#include "tandem/containers.h"

typedef enum tdi_WaitKind {
    TDI_WAIT_NONE,
    TDI_WAIT_TIME,
    TDI_WAIT_UNTIL,
    TDI_WAIT_RECEIVE,
    TDI_WAIT_CALL,
    TDI_WAIT_DURING, // no point, but bound by the same rules
} tdi_WaitKind;

typedef struct tdi_ResumePoint {
    tdi_WaitKind kind; // NONE for a label
    const tdi_LuaNode *statement, *call;
    const tdi_LuaNode *previous; // the statement before it in its block, or null
    const tdi_LuaNode *label;    // the nearest above it, or null
    bool needs_locals;           // a label at which a script cannot start again
} tdi_ResumePoint;

typedef struct tdi_ScriptBody {
    const tdi_LuaTree *tree;
    tdi_LuaNode *function;
    td_Array points; // of tdi_ResumePoint
    int temporaries; // the most names in a `local` that comes before a point
} tdi_ScriptBody;

static inline tdi_ResumePoint *tdi_body_point(const tdi_ScriptBody *body, int number) {
    return (tdi_ResumePoint *)body->points.items + number - 1;
}

// points.c

// Its name after "td.".
const char *tdi_wait_name(tdi_WaitKind kind);

// Which of the waiting functions an expression names.
tdi_WaitKind tdi_wait_named(const tdi_LuaTree *tree, const tdi_LuaNode *expression);

// The waiting call that a statement begins with, or null.
tdi_LuaNode *tdi_wait_of(const tdi_LuaTree *tree, const tdi_LuaNode *statement);

// Whether a statement is `while td.during(...)`.
bool tdi_is_during(const tdi_LuaTree *tree, const tdi_LuaNode *statement);

// Numbers the points and sets the marks.
bool tdi_body_find_points(tdi_ScriptBody *body);

// liveness.c: refuses a local that lives across a wait, and sets `needs_locals`.
bool tdi_body_check_locals(tdi_ScriptBody *body);

// describe.c: appends the points, on one line, as the Lua table that lua/machine/points.lua reads.
void tdi_body_describe(const tdi_ScriptBody *body, tdi_TextBuilder *out);

// emit.c: appends the source from the byte `*at` to the end of the body, compiled, and moves `*at` there. No
// name in the file begins with `prefix`.
void tdi_body_emit(const tdi_ScriptBody *body, const char *prefix, int *at, tdi_TextBuilder *out);
