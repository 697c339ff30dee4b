// How fast ticks and frames come.
#include "host/loop/engine.h"

#include "base/core/text.h"
#include "base/platform/clock.h"

#include <math.h>

#define PAUSED_FRAME_CAP 60

bool td_engine_set_paused(td_Engine *engine, bool paused) {
    if (!tdi_engine_check(engine, __func__))
        return false;
    engine->paused = paused;
    if (!paused)
        engine->failure[0] = '\0';
    return true;
}

bool td_engine_paused(const td_Engine *engine) {
    return tdi_engine_check(engine, __func__) && engine->paused;
}

bool td_engine_single_step(td_Engine *engine) {
    if (!tdi_engine_check(engine, __func__))
        return false;
    engine->paused = true;
    engine->single_steps++;
    engine->failure[0] = '\0';
    return true;
}

bool td_engine_set_speed(td_Engine *engine, double speed) {
    if (!tdi_engine_check(engine, __func__))
        return false;
    if (!(speed >= 0.001 && speed <= 64))
        return td_error_set("td_engine_set_speed: the speed is %s; expected 0.001 to 64",
                            TDI_F64_TEXT(speed));
    engine->speed = (int)lround(speed * TDI_SPEED_ONE);
    return true;
}

double td_engine_speed(const td_Engine *engine) {
    return tdi_engine_check(engine, __func__) ? (double)engine->speed / TDI_SPEED_ONE : 0;
}

bool td_engine_set_frame_cap(td_Engine *engine, int frames) {
    if (!tdi_engine_check(engine, __func__))
        return false;
    if (frames != 0 && (frames < 10 || frames > 1000))
        return td_error_set("the frame cap is %d; expected 10 to 1000, or 0 for none", frames);
    engine->frame_cap = frames;
    return true;
}

void tdi_engine_skip_time(td_Engine *engine) {
    engine->last_frame_ns = engine->frame_due_ns = tdi_clock_ns();
}

uint64_t td_engine_pace(td_Engine *engine) {
    if (!tdi_engine_check_idle(engine, __func__))
        return 0;
    int cap = engine->frame_cap;
    if (engine->paused && (cap == 0 || cap > PAUSED_FRAME_CAP))
        cap = PAUSED_FRAME_CAP;

    // Counting from when the last frame was due keeps oversleeping from adding up.
    uint64_t now = tdi_clock_ns();
    engine->frame_due_ns += cap ? TDI_SECOND_NS / cap : 0;
    if (engine->last_frame_ns && engine->frame_due_ns > now) {
        tdi_sleep_ns(engine->frame_due_ns - now);
        now = tdi_clock_ns();
    } else {
        engine->frame_due_ns = now;
    }
    uint64_t elapsed = engine->last_frame_ns ? now - engine->last_frame_ns : 0;
    engine->last_frame_ns = now;
    return elapsed;
}
