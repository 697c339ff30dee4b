// The keys and the mouse of a replay's window.
#include "host/replay/view/timeline.h"

#define SHORT_SEEK_SECONDS 5
#define LONG_SEEK_SECONDS 60

static void seek_by(tdi_Run *run, int64_t ticks) {
    uint64_t from = tdi_player_status(run->player)->target;
    tdi_player_seek(run->player, ticks < 0 && (uint64_t)-ticks > from ? 0 : from + (uint64_t)ticks);
}

static void toggle_pause(tdi_Run *run) {
    const tdi_PlayerStatus *status = tdi_player_status(run->player);
    bool plays = td_engine_paused(run->engine);
    if (plays && status->target >= status->end)
        tdi_player_seek(run->player, 0);
    td_engine_set_paused(run->engine, !plays);
}

static void change_speed(td_Engine *engine, int step) {
    static const double speeds[] = {0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64};
    for (int i = step > 0 ? 0 : TD_COUNT(speeds) - 1; i >= 0 && i < TD_COUNT(speeds); i += step)
        if ((speeds[i] - td_engine_speed(engine)) * step > 0) {
            td_engine_set_speed(engine, speeds[i]);
            return;
        }
}

static bool lies_between(uint64_t position, uint64_t a, uint64_t b) {
    return (a < position && position < b) || (b < position && position < a);
}

// It pauses there, or the way back would always lead to the same mark.
static void seek_mark(tdi_Run *run, bool forwards) {
    const tdi_Replay *replay = run->options.replay;
    const tdi_PlayerStatus *status = tdi_player_status(run->player);
    const tdi_Mark *marks = replay->marks.items;
    uint64_t best = forwards ? replay->info->last : replay->info->first;
    for (int i = 0; i < replay->marks.count; i++)
        if (lies_between(marks[i].position, status->target, best))
            best = marks[i].position;
    if (status->divergence.found && lies_between(status->divergence.position, status->target, best))
        best = status->divergence.position;
    td_engine_set_paused(run->engine, true);
    tdi_player_seek(run->player, best);
}

// Those that act again while they are held.
static bool take_repeating_key(tdi_Run *run, const tdi_WindowEvent *event) {
    int64_t stride = (int64_t)run->options.replay->info->tick_rate *
                     (event->shift ? LONG_SEEK_SECONDS : SHORT_SEEK_SECONDS);
    switch (event->key) {
    case TD_KEY_FULL_STOP:
        tdi_player_step(run->player);
        return true;
    case TD_KEY_COMMA:
        td_engine_set_paused(run->engine, true);
        seek_by(run, -1);
        return true;
    case TD_KEY_LEFT:
    case TD_KEY_RIGHT:
        seek_by(run, event->key == TD_KEY_LEFT ? -stride : stride);
        return true;
    case TD_KEY_UP:
    case TD_KEY_DOWN:
        change_speed(run->engine, event->key == TD_KEY_UP ? 1 : -1);
        return true;
    case TD_KEY_PAGE_UP:
    case TD_KEY_PAGE_DOWN:
        seek_mark(run, event->key == TD_KEY_PAGE_DOWN);
        return true;
    default:
        return false;
    }
}

static bool take_key(tdi_Run *run, const tdi_WindowEvent *event) {
    switch (event->key) {
    case TD_KEY_SPACE:
        toggle_pause(run);
        return true;
    case TD_KEY_HOME:
    case TD_KEY_F5:
        tdi_player_seek(run->player, 0);
        return true;
    case TD_KEY_END:
        td_engine_set_paused(run->engine, true);
        tdi_player_seek(run->player, UINT64_MAX);
        return true;
    case TD_KEY_F7:
        tdi_player_set_backwards(run->player, true);
        return true;
    case TD_KEY_TAB:
        run->replay_panel.is_hidden = !run->replay_panel.is_hidden;
        return true;
    case TD_KEY_ESCAPE:
        tdi_player_quit(run->player);
        return true;
    default:
        return take_repeating_key(run, event);
    }
}

static void drag(tdi_Run *run) {
    const char *label;
    uint64_t position = tdi_timeline_position_at(run, run->replay_panel.pointer.x, &label);
    if (position != tdi_player_status(run->player)->target)
        tdi_player_seek(run->player, position);
}

static bool press(tdi_Run *run) {
    tdi_ReplayPanel *panel = &run->replay_panel;
    if (panel->is_hidden || panel->track_right == 0 || panel->pointer.y < panel->top)
        return false;
    if (panel->pointer.y < panel->track_bottom) {
        panel->is_dragging = true;
        panel->was_paused = td_engine_paused(run->engine);
        td_engine_set_paused(run->engine, true);
        drag(run);
    } else if (panel->pointer.x < panel->button_right) {
        toggle_pause(run);
    }
    return true;
}

static void end_drag(tdi_Run *run) {
    if (run->replay_panel.is_dragging && !td_engine_failure(run->engine))
        td_engine_set_paused(run->engine, run->replay_panel.was_paused);
    run->replay_panel.is_dragging = false;
}

// The game's view gets the rest, as for a camera of its own. Nothing that it does reaches the rules.
static bool take_event(tdi_Run *run, const tdi_WindowEvent *event) {
    if (!run->player)
        return false;
    tdi_ReplayPanel *panel = &run->replay_panel;
    if (event->kind == TDI_WINDOW_KEY_DOWN)
        return take_key(run, event);
    if (event->kind == TDI_WINDOW_KEY_REPEAT)
        return take_repeating_key(run, event);
    if (event->kind == TDI_WINDOW_MOTION || event->kind == TDI_WINDOW_BUTTON_DOWN)
        panel->pointer = event->position;
    if (event->kind == TDI_WINDOW_BUTTON_DOWN)
        return event->button == 1 && press(run);
    if (event->kind == TDI_WINDOW_MOTION && panel->is_dragging)
        drag(run);
    if (event->kind == TDI_WINDOW_FOCUS_LOST || (event->kind == TDI_WINDOW_BUTTON_UP && event->button == 1))
        end_drag(run);
    if (event->kind == TDI_WINDOW_FOCUS_LOST || (event->kind == TDI_WINDOW_KEY_UP && event->key == TD_KEY_F7))
        tdi_player_set_backwards(run->player, false);
    if (event->kind == TDI_WINDOW_QUIT)
        tdi_player_quit(run->player);
    return false;
}

const tdi_Overlay tdi_replay_overlay = {take_event, tdi_timeline_draw};
