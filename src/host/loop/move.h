// Giving a running engine another world. Its threads, held keys, pace and camera stay. Between frames only.
#pragma once

#include "host/loop/engine.h"

// What an engine left behind, until the move is kept or undone.
typedef struct tdi_EngineMove {
    td_World *world;
    td_Past *past;
    tdi_Controls controls;
    td_StringId action_names[TD_MAX_ACTIONS];
} tdi_EngineMove;

// Afterwards the engine has a new past and no bindings. After a failure nothing has changed.
bool tdi_engine_move(td_Engine *engine, td_World *world, tdi_EngineMove *move);

// Call one of these once the new bindings are made. The world that loses is left without threads.
void tdi_engine_keep_move(td_Engine *engine, tdi_EngineMove *move);
void tdi_engine_undo_move(td_Engine *engine, tdi_EngineMove *move);
