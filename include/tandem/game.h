// The functions that a game in C defines and `tandem run` calls. One that returns false leaves a message,
// as with `return td_error_set(...)`.
#pragma once

#include "tandem/canvas.h"
#include "tandem/engine.h"

#ifdef _WIN32
#define TD_GAME_API __declspec(dllexport)
#else
#define TD_GAME_API __attribute__((visibility("default")))
#endif

// In the files that game.json lists under "sim".

/// Declares types, prefabs and systems, and changes no state. The actions of game.json are declared by then.
TD_GAME_API bool td_game_declare(td_World *world);

/// Optional. Makes the state of a new game, before its first tick.
TD_GAME_API bool td_game_start(td_World *world);

// In the files under "view". They run on the main thread, and not at all when nothing is drawn.

/// Optional. Calls td_engine_watch() for what the view will read, and may leave its own data in `*state`.
TD_GAME_API bool td_game_open(td_Engine *engine, td_Canvas *canvas, void **state);

/// Draws a frame, while the workers compute the next ticks.
TD_GAME_API bool td_game_frame(const td_Frame *frame, td_Canvas *canvas, void *state);

/// Optional. Called at the end, unless td_game_open() failed.
TD_GAME_API void td_game_close(td_Canvas *canvas, void *state);
