// The loop: it turns real time into fixed ticks and keys into actions, and shows the past to a view while
// the workers compute the next ticks.
//
// Only the thread that created an engine may use it, and the frame callback runs there. What a view asks
// for during a frame is held until the world is idle.
#pragma once

#include "tandem/keys.h"
#include "tandem/offer.h"
#include "tandem/past.h"
#include "tandem/world.h"

#define TD_TICK_TIMES 256    ///< kept for td_engine_tick_times()
#define TD_MAX_BINDINGS 1024 ///< of a key to a slot's action

typedef struct td_Engine td_Engine;

/// What a view is given. It lasts until the callback returns.
typedef struct td_Frame {
    td_Engine *engine;
    const td_Past *past;
    const td_World *world; ///< td_past_latest(past)
    float dt;              ///< real seconds since the last frame, also when paused; at most the catch-up
    float alpha;           ///< 0 to 1, for td_past_blend()
    bool has_hash;         ///< the last frame called td_engine_ask_hash()
    uint64_t hash;         ///< of the whole world at `world`'s tick
} td_Frame;

// A callback that returns false leaves a message, as with `return td_error_set(...)`.

typedef bool td_FrameFunction(const td_Frame *frame, void *user);

/// Runs between ticks on any thread of the pool, beside the frame callback. It must not use the engine.
typedef bool td_TickFunction(td_World *world, void *user);

typedef struct td_EngineOptions {
    td_Schedule schedule; ///< default TD_SCHEDULE_GRAPH
    int threads;          ///< 1 to TD_MAX_THREADS; default 0, for one a core. TD_SCHEDULE_SINGLE starts none
    int players;          ///< slots that join in the first tick, 0 to TD_MAX_PLAYERS; default 1
    int frame_cap;        ///< see td_engine_set_frame_cap(); default 240
    double catch_up;      ///< the most seconds that one frame stands for, 0.1 to 10; default 0.125
    uint64_t last_tick;   ///< the engine quits when it has run this tick; default UINT64_MAX
    td_FrameFunction *frame;      ///< default null: no view, and no past is kept
    td_TickFunction *before_tick; ///< may replace the tick's input and add commands; default null
    td_TickFunction *after_tick;  ///< default null
    void *user;                   ///< for the three callbacks
} td_EngineOptions;

TD_API td_EngineOptions td_engine_defaults(void);

/// Drives `world`, which must outlive the engine, with a pool of the engine's own. Between frames the
/// caller may still use the world. Null options mean the defaults.
TD_API td_Engine *td_engine_create(td_World *world, const td_EngineOptions *options);
/// Leaves the world without threads. Not in a frame.
TD_API void td_engine_destroy(td_Engine *engine);

// For the host, between frames.

/// Runs the ticks that are due after `elapsed_ns` more of real time, while the view draws those of the
/// frame before. False if the view or a tick failed; either pauses the engine.
TD_API bool td_engine_frame(td_Engine *engine, uint64_t elapsed_ns);

/// A frame of exactly `ticks` ticks, whatever the pause and the speed, drawn with alpha 1.
TD_API bool td_engine_advance(td_Engine *engine, int ticks);

/// Sleeps as long as the frame cap asks, and returns the nanoseconds since it last returned (at first 0).
TD_API uint64_t td_engine_pace(td_Engine *engine);

/// A key that is already in that state is ignored, so auto-repeat does no harm.
TD_API bool td_engine_feed_key(td_Engine *engine, td_Key key, bool down);
/// In screen space.
TD_API bool td_engine_feed_pointer(td_Engine *engine, td_Vec2 position);
/// Positive is away from the user. Fractions add up.
TD_API bool td_engine_feed_wheel(td_Engine *engine, float notches);
/// Releases every key.
TD_API bool td_engine_feed_focus_lost(td_Engine *engine);

/// Under TD_SCHEDULE_PINNED, ties a worker to a core as td_jobs_pin() does, or with -1 frees it.
TD_API bool td_engine_pin(td_Engine *engine, int worker, int core);

/// Adds a component or singleton to the past. A view calls it when it opens, before its first frame.
TD_API bool td_engine_watch(td_Engine *engine, td_Type type);
/// Likewise, has td_past_removals() report a component.
TD_API bool td_engine_watch_removals(td_Engine *engine, td_Type component);

/// Offers a function to the view's scripts alone, as td_offer() does to all. It runs on the main thread and
/// may do anything, such as call a store's SDK. A view calls this when it opens.
TD_API bool td_engine_offer(td_Engine *engine, const td_Offer *offer);

// For the host and the view, at any time.

/// Null without a frame callback.
TD_API const td_Past *td_engine_past(const td_Engine *engine);

/// While `key` is down it pushes a slot's action by `push`: <1, 0> for a button, each part -1 to 1. Pushes
/// add up, to a length of at most 1. Between frames this and td_engine_unbind() declare a new action; in a
/// frame they take only those that they have seen before.
TD_API bool td_engine_bind(td_Engine *engine, int player, const char *action, td_Key key, td_Vec2 push);
/// Removes all keys from a slot's action.
TD_API bool td_engine_unbind(td_Engine *engine, int player, const char *action);

/// Sends a command to the next tick that starts, from a slot or from -1 for nobody. The value is copied;
/// null stands for the default. One frame may send 1 MiB. A local player joins by TD_PLAYER_JOINED.
TD_API bool td_engine_command(td_Engine *engine, int player, td_Type command, const void *value);

/// Says how the pointer reaches td_input_pointer(), in slot 0 and every slot with keys. Until then it stays
/// at the origin. `tandem run` calls this after each frame with the canvas's camera.
TD_API bool td_engine_set_camera(td_Engine *engine, td_Affine screen_to_world);
/// What td_input_heading() gives for the slot, in radians.
TD_API bool td_engine_set_heading(td_Engine *engine, int player, float heading);

// Devices as they are, for the view's own use. Presses and notches are those since the last frame.

TD_API bool td_engine_key_down(const td_Engine *engine, td_Key key);
TD_API int td_engine_key_presses(const td_Engine *engine, td_Key key);
TD_API td_Vec2 td_engine_pointer(const td_Engine *engine);
TD_API float td_engine_wheel(const td_Engine *engine);

/// Stops and starts ticks; frames go on. Starting again after a failure tries the tick again.
TD_API bool td_engine_set_paused(td_Engine *engine, bool paused);
TD_API bool td_engine_paused(const td_Engine *engine);
/// Pauses, and runs one tick in the next frame.
TD_API bool td_engine_single_step(td_Engine *engine);

/// Ticks come this many times as often as the tick rate says: 0.001 to 64, in thousandths; default 1. No
/// result changes, unlike with td_clock_set_scale().
TD_API bool td_engine_set_speed(td_Engine *engine, double speed);
TD_API double td_engine_speed(const td_Engine *engine);

/// The most frames a second that td_engine_pace() allows: 10 to 1000, or 0 for any number. While paused it
/// allows at most 60.
TD_API bool td_engine_set_frame_cap(td_Engine *engine, int frames);

/// `threads` is as in the options. No result changes.
TD_API bool td_engine_set_schedule(td_Engine *engine, td_Schedule schedule, int threads);
TD_API td_Schedule td_engine_schedule(const td_Engine *engine);
/// The threads asked for, 1 or more, though TD_SCHEDULE_SINGLE uses only the caller's.
TD_API int td_engine_threads(const td_Engine *engine);

/// Fills `seconds` with the real time that each of the latest ticks took, oldest first, and returns how
/// many: at most `capacity` and TD_TICK_TIMES.
TD_API int td_engine_tick_times(const td_Engine *engine, float *seconds, int capacity);

/// Has the world hashed for the next frame's td_Frame.
TD_API bool td_engine_ask_hash(td_Engine *engine);

/// The message of the failure that paused the engine, or null. It lasts until ticks are started again.
TD_API const char *td_engine_failure(const td_Engine *engine);

/// Asks the host to end its loop.
TD_API bool td_engine_quit(td_Engine *engine);
TD_API bool td_engine_quitting(const td_Engine *engine);
