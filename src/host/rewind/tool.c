// Following a run's ticks and jumps into its history.
#include "host/rewind/rewind.h"

#include "base/profile/zone.h"
#include "host/loop/engine.h"
#include "sim/history/history.h"
#include "tandem/clock.h"

#include <stdlib.h>

// Finding that the state does not fit costs a copy of a budget's worth, so it is tried ever more seldom.
#define FIRST_REST 60
#define LONGEST_REST 3840

static bool is_keeping(const tdi_Rewind *rewind) {
    return rewind->history && !rewind->ticks_to_rest;
}

// Play goes on without history.
static void rest(tdi_Rewind *rewind) {
    if (!rewind->rest_length)
        td_log(TD_LOG_WARNING,
               "nothing can be rewound while %s; raise limits.rewind_mib in %s, or set it to 0", td_error(),
               rewind->run->game->manifest->path);
    td_error_clear();
    rewind->rest_length = rewind->rest_length ? rewind->rest_length * 2 : FIRST_REST;
    if (rewind->rest_length > LONGEST_REST)
        rewind->rest_length = LONGEST_REST;
    rewind->ticks_to_rest = rewind->rest_length;
}

static bool before_tick(tdi_Attachment *self, td_World *world) {
    tdi_Rewind *rewind = (tdi_Rewind *)self;
    if (!is_keeping(rewind))
        return true;
    TDI_ZONE("keep history");
    if (!tdi_history_before_step(rewind->history, world))
        rest(rewind);
    return true;
}

static bool after_tick(tdi_Attachment *self, td_World *world) {
    tdi_Rewind *rewind = (tdi_Rewind *)self;
    if (is_keeping(rewind) && !tdi_history_after_step(rewind->history, world, true))
        rest(rewind);
    rewind->ticks_to_rest -= rewind->ticks_to_rest > 1; // a rest ends with a frame, where it can be marked
    return true;
}

static void tick_failed(tdi_Attachment *self, td_World *world, const char *error) {
    (void)error;
    tdi_Rewind *rewind = (tdi_Rewind *)self;
    if (is_keeping(rewind))
        tdi_history_after_step(rewind->history, world, false);
}

tdi_RewindMark *tdi_rewind_mark_at(const tdi_Rewind *rewind, uint64_t position) {
    tdi_RewindMark *marks = rewind->marks.items;
    for (int i = rewind->marks.count - 1; i >= 0; i--)
        if (marks[i].position <= position)
            return &marks[i];
    return NULL;
}

static void refresh(tdi_Rewind *rewind) {
    td_HistorySpan span = rewind->shown = td_history_span(rewind->history);
    td_Array *array = &rewind->marks;
    const tdi_RewindMark *marks = array->items;
    while (array->count && marks[array->count - 1].position > span.newest)
        td_array_pop(array, NULL);
    while (array->count > 1 && marks[1].position <= span.oldest)
        td_array_remove(array, 0);
}

static bool add_mark(tdi_Rewind *rewind, tdi_JumpKind kind) {
    tdi_RewindMark mark = {rewind->shown.position, rewind->run->engine->played, kind};
    bool replaces_all = kind == TDI_JUMP_START || kind == TDI_JUMP_RESTART || kind == TDI_JUMP_LOAD;
    rewind->has_moved &= !replaces_all;
    tdi_RewindMark *last = tdi_rewind_mark_at(rewind, mark.position);
    td_array_resize(&rewind->marks, last ? (int)(last - (tdi_RewindMark *)rewind->marks.items) + 1 : 0);
    if (!last || last->position < mark.position)
        return td_array_push(&rewind->marks, &mark);
    if (replaces_all)
        *last = mark;
    last->played = mark.played;
    return true;
}

static bool before_frame(tdi_Attachment *self, td_World *world, int *ticks) {
    (void)world;
    tdi_Rewind *rewind = (tdi_Rewind *)self;
    if (rewind->is_asked) {
        *ticks = 0;
        return tdi_rewind_move(rewind);
    }
    rewind->was_asked = false;
    return *ticks == 0 || tdi_rewind_settle(rewind);
}

static bool after_frame(tdi_Attachment *self, td_World *world) {
    (void)world;
    tdi_Rewind *rewind = (tdi_Rewind *)self;
    if (!rewind->history)
        return true;
    rewind->ticks_to_rest -= rewind->ticks_to_rest == 1;
    refresh(rewind);
    // The history does not count the ticks of a rest.
    const tdi_RewindMark *mark = tdi_rewind_mark_at(rewind, rewind->shown.position);
    return (mark &&
            mark->played + (rewind->shown.position - mark->position) == rewind->run->engine->played) ||
           add_mark(rewind, TDI_JUMP_SCRIPT);
}

static bool fit_budget(tdi_Rewind *rewind) {
    td_HistoryOptions options = td_history_defaults();
    options.budget = rewind->is_wanted ? rewind->run->game->manifest->rewind_memory : 0;
    if (options.budget == rewind->budget)
        return true;
    td_history_destroy(rewind->history);
    td_array_resize(&rewind->marks, 0);
    rewind->history = options.budget ? td_history_create(&options) : NULL;
    rewind->budget = rewind->history ? options.budget : 0;
    rewind->shown = (td_HistorySpan){0};
    rewind->ticks_to_rest = rewind->rest_length = 0;
    return rewind->history || !options.budget ||
           td_error_set("%s: limits.rewind_mib: %s", rewind->run->game->manifest->path, td_error());
}

static bool jumped(tdi_Attachment *self, td_World *world, const tdi_Jump *jump) {
    tdi_Rewind *rewind = (tdi_Rewind *)self;
    if (jump->kind == TDI_JUMP_REWIND)
        return true;
    rewind->tick_rate = td_tick_rate(world);
    rewind->was_asked = false;
    if (!fit_budget(rewind))
        return false;
    if (!rewind->history)
        return true;
    if (jump->kind == TDI_JUMP_RELOAD)
        tdi_history_expect_other_rules(rewind->history);
    if (is_keeping(rewind) && !tdi_history_notice(rewind->history, world))
        rest(rewind);
    refresh(rewind);
    return add_mark(rewind, jump->kind);
}

bool tdi_rewind_begin(td_Engine *engine) {
    tdi_Rewind *rewind = engine->rewind;
    if (rewind->is_wanted || rewind->run->options.replay)
        return true;
    rewind->is_wanted = true;
    return jumped(&rewind->attachment, engine->world,
                  &(tdi_Jump){engine->played ? TDI_JUMP_SCRIPT : TDI_JUMP_START, ""});
}

static bool open_tool(tdi_Run *run) {
    tdi_Rewind *rewind = calloc(1, sizeof *rewind);
    if (!rewind)
        return td_error_set("%s: out of memory", run->options.game);
    rewind->attachment = (tdi_Attachment){.before_tick = before_tick,
                                          .after_tick = after_tick,
                                          .tick_failed = tick_failed,
                                          .before_frame = before_frame,
                                          .after_frame = after_frame,
                                          .jumped = jumped};
    rewind->run = run;
    rewind->marks = td_array(td_system_allocator(), sizeof(tdi_RewindMark));
    rewind->tick_rate = td_tick_rate(run->engine->world);
    run->engine->rewind = rewind;
    // Without a view or a console nobody could ask, and a replay seeks in its recording.
    rewind->is_wanted = run->engine->past && !run->options.replay;
    if (rewind->is_wanted || (run->options.console && !run->options.replay))
        tdi_engine_attach(run->engine, &rewind->attachment);
    return true;
}

static bool close_tool(tdi_Run *run, const char *failure) {
    (void)failure;
    tdi_Rewind *rewind = run->engine->rewind;
    bool ok = tdi_rewind_settle(rewind);
    tdi_engine_detach(run->engine, &rewind->attachment);
    td_history_destroy(rewind->history);
    td_array_free(&rewind->marks);
    free(rewind);
    run->engine->rewind = NULL;
    return ok;
}

const tdi_Tool tdi_rewind_tool = {open_tool, close_tool};
