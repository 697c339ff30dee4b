#include "host/console/input/headless.h"

#include "base/platform/clock.h"
#include "base/platform/signals.h"
#include "base/platform/terminal.h"
#include "host/console/input/capture.h"
#include "host/console/input/lines.h"
#include "host/console/input/terminal.h"
#include "host/loop/engine.h"
#include "host/rewind/rewind.h"
#include "sim/world/sim.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// How long the first tick waits for a pipe's writer, which may have been started at the same moment.
#define PIPE_GRACE_MS 100
#define LOOK_EVERY_MS 30
#define WAIT_MS 100
// So that a pipe that is never empty does not keep the ticks from running.
#define MOST_LINES_A_FRAME 10000
// After so many lines in a row that are not text, the input is taken to be something else.
#define MOST_REFUSALS 10

struct tdi_HeadlessConsole {
    tdi_Attachment attachment;
    tdi_Run *run;
    tdi_Console *console;
    tdi_Terminal *terminal; // while it has the line editor
    tdi_Lines lines;
    bool is_typed;   // by a person, whose slips do not fail the run
    bool is_in_use;  // it was asked for, or has been spoken to
    bool is_in_step; // no line is read while ticks run
    bool has_ended, has_warned;
    int grace_ms, refusals;
    uint64_t frame_ends_ns, played_at_line;
    uint64_t chunk_line; // where the unfinished Lua began
    uint64_t failures, first_failure;
};

bool tdi_headless_console_is_wanted(const tdi_Run *run) {
    if (run->options.console == TDI_CONSOLE_ASKED)
        return true;
    tdi_InputKind kind = tdi_input_kind();
    // What has been typed already is for the shell, and with the output in a pipe, a pager may want the keys.
    if (kind == TDI_INPUT_TERMINAL)
        return tdi_output_is_terminal() && !tdi_input_wait(0);
    return kind == TDI_INPUT_FILE || kind == TDI_INPUT_PIPE;
}

static void write_output(tdi_Tone tone, const char *text, void *user) {
    const tdi_HeadlessConsole *headless = user;
    if (headless->terminal)
        tdi_terminal_write(tone, text, headless->terminal);
    else
        tdi_capture_pass_on(tone, text);
}

static void report_failure(tdi_HeadlessConsole *headless, uint64_t line) {
    if (!headless->is_typed) {
        td_error_set("console, line %" PRIu64 ": %s", line, td_error());
        headless->first_failure = headless->failures++ ? headless->first_failure : line;
    }
    write_output(TDI_TONE_ERROR, td_error(), headless);
}

static bool holds_ticks(const tdi_HeadlessConsole *headless) {
    return headless->is_in_use && !headless->has_ended && headless->run->engine->paused &&
           !tdi_console_steps_left(headless->console);
}

// A recorder only notes an interrupt, and ends the run after the next frame.
static bool is_leaving(const tdi_HeadlessConsole *headless) {
    return tdi_console_has_quit(headless->console) || tdi_interrupt_has_come();
}

static void end_input(tdi_HeadlessConsole *headless) {
    td_Engine *engine = headless->run->engine;
    const tdi_RunOptions *options = &headless->run->options;
    if (tdi_console_is_unfinished(headless->console)) {
        td_error_set("the input ends within this Lua");
        report_failure(headless, headless->chunk_line);
    }
    bool has_last_tick = options->ticks != UINT64_MAX || options->replay;
    tdi_console_cancel(headless->console);
    if (headless->terminal || (holds_ticks(headless) && !has_last_tick))
        tdi_console_run(headless->console, "quit");
    else if (holds_ticks(headless) && !engine->failure[0])
        td_engine_set_paused(engine, false);
    headless->has_ended = true;
}

static void begin_use(tdi_HeadlessConsole *headless) {
    headless->is_in_use = true;
    if (!tdi_rewind_begin(headless->run->engine))
        td_log(TD_LOG_WARNING, "%s", td_error());
}

// Input that was not asked for may be another program's, as in `ls | while read game; do tandem run ...`.
static bool claim_input(tdi_HeadlessConsole *headless, int milliseconds) {
    if (!tdi_input_wait(milliseconds))
        return false;
    // What follows a part of a line is not the start of one.
    headless->has_ended = !headless->lines.end && tdi_lines_are_foreign(headless->console);
    if (headless->has_ended)
        td_log(TD_LOG_WARNING, "standard input has no line that the console knows, so it is left unread; "
                               "--console reads it all the same");
    return !headless->has_ended;
}

// A run with a last tick is expected to end alike each time.
static void warn_if_late(tdi_HeadlessConsole *headless, const char *line) {
    const td_Engine *engine = headless->run->engine;
    if (tdi_console_ignores_line(line))
        return;
    bool is_late = engine->played != headless->played_at_line && !engine->paused && !engine->quitting;
    headless->played_at_line = engine->played;
    if (!is_late || headless->is_typed || headless->has_warned || headless->run->options.ticks == UINT64_MAX)
        return;
    headless->has_warned = true;
    td_log(TD_LOG_WARNING,
           "console, line %" PRIu64 ": it came after %" PRIu64
           " ticks, and another run may differ; with --console the ticks wait for each line",
           headless->lines.number, engine->played);
}

// Returns whether it has taken a line.
static bool serve_line(tdi_HeadlessConsole *headless, int milliseconds) {
    if (!headless->is_in_use && !headless->is_typed && !claim_input(headless, milliseconds))
        return false;
    const char *line;
    tdi_LineStatus status = tdi_lines_next(&headless->lines, milliseconds, &line);
    if (status == TDI_LINES_ENDED)
        end_input(headless);
    if (status > TDI_LINE_REFUSED)
        return false;
    begin_use(headless);
    if (status == TDI_LINE_REFUSED)
        tdi_console_cancel(headless->console);
    else
        warn_if_late(headless, line);
    if (!tdi_console_is_unfinished(headless->console))
        headless->chunk_line = headless->lines.number;
    if (status == TDI_LINE_REFUSED || !tdi_console_run(headless->console, line))
        report_failure(headless, headless->chunk_line);
    headless->refusals = status == TDI_LINE_REFUSED ? headless->refusals + 1 : 0;
    if (headless->refusals == MOST_REFUSALS) {
        write_output(TDI_TONE_ERROR, "standard input is not text, so the console reads no more of it",
                     headless);
        end_input(headless);
    }
    return true;
}

// A run with a last tick leaves the terminal as it is, until Enter is pressed.
static bool wants_editor(const tdi_HeadlessConsole *headless) {
    return headless->is_typed && !headless->terminal && tdi_output_is_terminal() &&
           (headless->is_in_use || headless->run->options.ticks == UINT64_MAX || tdi_input_wait(0));
}

static bool serve_terminal(tdi_HeadlessConsole *headless) {
    if (wants_editor(headless)) {
        headless->terminal = tdi_terminal_open(headless->run, headless->console);
        if (!headless->terminal)
            return false;
        begin_use(headless);
        write_output(TDI_TONE_NOTE, "This is the console: help lists its commands, and quit ends the run.",
                     headless);
    }
    while (headless->terminal && !headless->has_ended) {
        if (!tdi_terminal_serve(headless->terminal, holds_ticks(headless) ? WAIT_MS : 0))
            end_input(headless);
        if (!holds_ticks(headless) || is_leaving(headless))
            break;
    }
    return true;
}

static void serve_lines(tdi_HeadlessConsole *headless) {
    const tdi_Console *console = headless->console;
    for (int served = 0; !headless->has_ended && !is_leaving(headless) && !tdi_console_steps_left(console);
         served += served < MOST_LINES_A_FRAME) {
        bool waits = holds_ticks(headless) || (headless->is_in_step && headless->run->engine->quitting);
        if (!waits && (headless->is_in_step || served == MOST_LINES_A_FRAME))
            return;
        bool has_served = serve_line(headless, waits ? WAIT_MS : headless->grace_ms);
        headless->grace_ms = 0;
        if (!has_served && !waits)
            return;
    }
}

static bool serve(tdi_HeadlessConsole *headless) {
    if (headless->has_ended || is_leaving(headless))
        return true;
    if (headless->is_typed && tdi_output_is_terminal())
        return serve_terminal(headless);
    serve_lines(headless);
    return true;
}

static bool begin_frame(tdi_Attachment *self, td_World *world, int *ticks) {
    tdi_HeadlessConsole *headless = (tdi_HeadlessConsole *)self;
    const td_Engine *engine = headless->run->engine;
    const void *track = engine->track;
    uint64_t restores = world->sim->restores;
    if (!serve(headless))
        return false;
    // The profiler follows whole frames, so one that has just been started needs a new one. So does a
    // load or a rewind, which the history settles as a frame begins.
    if (holds_ticks(headless) || engine->quitting || engine->track != track ||
        world->sim->restores != restores)
        *ticks = 0;
    bool listens = !headless->has_ended && !headless->is_in_step;
    headless->frame_ends_ns = listens ? tdi_clock_ns() + LOOK_EVERY_MS * UINT64_C(1000000) : 0;
    return true;
}

static bool end_tick(tdi_Attachment *self, td_World *world) {
    (void)world;
    const tdi_HeadlessConsole *headless = (tdi_HeadlessConsole *)self;
    if (headless->frame_ends_ns && tdi_clock_ns() > headless->frame_ends_ns)
        tdi_engine_end_frame_early(headless->run->engine);
    return true;
}

// The lines after the last tick come before a screenshot is taken.
static bool end_frame(tdi_Attachment *self, td_World *world) {
    (void)world;
    tdi_HeadlessConsole *headless = (tdi_HeadlessConsole *)self;
    const td_Engine *engine = headless->run->engine;
    return !engine->quitting || engine->failure[0] || serve(headless);
}

tdi_HeadlessConsole *tdi_headless_console_open(tdi_Run *run) {
    tdi_HeadlessConsole *headless = calloc(1, sizeof *headless);
    tdi_Console *console = headless ? tdi_console_create(run, write_output, headless) : NULL;
    if (!console) {
        free(headless);
        td_error_set("no memory for the console");
        return NULL;
    }
    tdi_InputKind kind = tdi_input_kind();
    bool is_asked = run->options.console == TDI_CONSOLE_ASKED;
    headless->attachment =
        (tdi_Attachment){.before_frame = begin_frame, .after_tick = end_tick, .after_frame = end_frame};
    headless->run = run;
    headless->console = console;
    headless->is_typed = kind == TDI_INPUT_TERMINAL;
    headless->is_in_step = is_asked && !headless->is_typed;
    headless->grace_ms = kind == TDI_INPUT_PIPE ? PIPE_GRACE_MS : 0;
    tdi_engine_attach(run->engine, &headless->attachment);
    headless->is_in_use = is_asked;
    td_engine_set_paused(run->engine, is_asked);
    return headless;
}

bool tdi_headless_console_close(tdi_HeadlessConsole *headless, const char *failure) {
    const td_Engine *engine = headless->run->engine;
    if (failure && headless->terminal && engine->failure[0] && !tdi_console_has_quit(headless->console)) {
        write_output(TDI_TONE_ERROR, failure, headless);
        write_output(TDI_TONE_NOTE, "The world is as it was before that tick. Look at it, and quit.",
                     headless);
        serve(headless);
    }
    bool ok = failure || serve(headless);
    if (ok && !failure && headless->failures == 1)
        ok = td_error_set("line %" PRIu64 " of the console failed", headless->first_failure);
    else if (ok && !failure && headless->failures)
        ok = td_error_set("%" PRIu64 " lines of the console failed, the first being line %" PRIu64,
                          headless->failures, headless->first_failure);
    tdi_terminal_close(headless->terminal);
    tdi_engine_detach(headless->run->engine, &headless->attachment);
    tdi_console_destroy(headless->console);
    free(headless);
    return ok;
}
