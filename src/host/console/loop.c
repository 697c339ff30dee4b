// The verbs that drive the loop, and set it up.
#include "host/console/verbs.h"

#include "base/platform/clock.h"
#include "host/replay/player.h"
#include "tandem/clock.h"

#include <inttypes.h>
#include <stdio.h>

// Many steps are spread over frames, so that the window stays alive.
#define MOST_STEPS_A_FRAME 4096
#define STEPPING_FRAME_NS 30000000

static void ask_for_steps(tdi_Console *console) {
    if (!console->run->options.headless)
        console->run->engine->single_steps =
            console->steps_left < MOST_STEPS_A_FRAME ? (int)console->steps_left : MOST_STEPS_A_FRAME;
    console->frame_ends_ns = 0;
}

bool tdi_console_count_step(tdi_Attachment *self, td_World *world) {
    (void)world;
    tdi_Console *console = (tdi_Console *)self;
    if (!console->steps_left)
        return true;
    uint64_t now = tdi_clock_ns();
    console->frame_ends_ns = console->frame_ends_ns ? console->frame_ends_ns : now + STEPPING_FRAME_NS;
    if (--console->steps_left == 0 || now > console->frame_ends_ns)
        tdi_engine_end_frame_early(console->run->engine);
    return true;
}

// Null unless the run is a replay.
static const tdi_PlayerStatus *replay_status(const tdi_Console *console) {
    return console->run->player ? tdi_player_status(console->run->player) : NULL;
}

// A replay's window stays open at its end.
static bool is_over(const tdi_Console *console) {
    const tdi_PlayerStatus *replay = replay_status(console);
    return console->run->engine->quitting || (replay && replay->position >= replay->end);
}

bool tdi_console_go_on_stepping(tdi_Attachment *self, td_World *world) {
    tdi_Console *console = (tdi_Console *)self;
    const td_Engine *engine = console->run->engine;
    const tdi_PlayerStatus *replay = replay_status(console);
    console->is_seeking &= replay && replay->is_seeking && !engine->failure[0];
    if (!console->is_stepping || console->is_seeking)
        return true;
    if (console->steps_left && engine->paused && !engine->failure[0] && !is_over(console)) {
        ask_for_steps(console);
        return true;
    }
    char position[48] = "", text[128];
    if (replay)
        snprintf(position, sizeof position, "position %" PRIu64 ", ", replay->position);
    snprintf(text, sizeof text, "%stick %" PRIu64 "%s", position, td_tick(world),
             console->steps_left && is_over(console) ? ", where the run ends" : "");
    console->steps_left = 0;
    console->is_stepping = false;
    console->output(TDI_TONE_ANSWER, text, console->user);
    return true;
}

// A failure ends a headless run, though the console may still look at what is left.
static bool check_running(const tdi_Console *console) {
    const td_Engine *engine = console->run->engine;
    bool has_ended = is_over(console) || (console->run->options.headless && engine->failure[0]);
    return tdi_console_check_game(console) &&
           (!has_ended || td_error_set("the run has ended, at tick %" PRIu64, td_tick(engine->world)));
}

static bool step(tdi_Console *console, const char *at) {
    int64_t ticks = 1;
    if ((!tdi_at_end(&at) && !tdi_take_whole(&at, "a number of ticks", 1, INT32_MAX, &ticks)) ||
        !tdi_expect_end(at) || !check_running(console))
        return false;
    td_Engine *engine = console->run->engine;
    engine->failure[0] = '\0';
    engine->paused = console->is_stepping = true;
    console->steps_left += (uint64_t)ticks;
    ask_for_steps(console);
    return true;
}

static bool seek(tdi_Console *console, const char *at) {
    const tdi_PlayerStatus *replay = replay_status(console);
    int64_t position;
    if (!replay)
        return td_error_set("only a replay can seek; a live run has rewind and step");
    if (!tdi_console_check_game(console) ||
        !tdi_take_whole(&at, "a position", 0, (int64_t)replay->end, &position) || !tdi_expect_end(at))
        return false;
    console->run->engine->paused = console->is_stepping = console->is_seeking = true;
    tdi_player_seek(console->run->player, (uint64_t)position);
    return true;
}

static bool pause_ticks(tdi_Console *console, const char *at) {
    TDI_ANSWER(console, "paused at tick %" PRIu64, td_tick(tdi_console_world(console)));
    return tdi_expect_end(at) && td_engine_set_paused(console->run->engine, true);
}

static bool resume(tdi_Console *console, const char *at) {
    return tdi_expect_end(at) && check_running(console) && td_engine_set_paused(console->run->engine, false);
}

static bool quit(tdi_Console *console, const char *at) {
    if (!tdi_expect_end(at))
        return false;
    console->has_quit = true;
    if (console->run->player)
        tdi_player_quit(console->run->player);
    return td_engine_quit(console->run->engine);
}

// The message begins with the name of the function, which the user never called.
static bool set_speed(td_Engine *engine, double factor) {
    return td_engine_set_speed(engine, factor) || td_error_set("%s", strchr(td_error(), ' ') + 1);
}

static bool speed(tdi_Console *console, const char *at) {
    td_Engine *engine = console->run->engine;
    double factor;
    if (!tdi_at_end(&at) && !(tdi_take_number(&at, "a speed, such as 0.5", &factor) && tdi_expect_end(at) &&
                              set_speed(engine, factor)))
        return false;
    TDI_ANSWER(console, "speed %s", TDI_F64_TEXT(td_engine_speed(engine)));
    return true;
}

static bool frame_cap(tdi_Console *console, const char *at) {
    td_Engine *engine = console->run->engine;
    int64_t frames;
    if (!tdi_at_end(&at) && !(tdi_take_whole(&at, "frames a second", 0, 1000, &frames) &&
                              tdi_expect_end(at) && td_engine_set_frame_cap(engine, (int)frames)))
        return false;
    TDI_ANSWER(console, "frame_cap %d", engine->frame_cap);
    return true;
}

static bool threads(tdi_Console *console, const char *at) {
    td_Engine *engine = console->run->engine;
    int64_t count;
    if (!tdi_at_end(&at)) {
        if (!tdi_take_whole(&at, "a number of threads", 1, TD_MAX_THREADS, &count) || !tdi_expect_end(at) ||
            !td_engine_set_schedule(engine, td_engine_schedule(engine), (int)count))
            return false;
        console->run->options.threads = (int)count; // or a reload would go back to the worker map's
    }
    TDI_ANSWER(console, "threads %d", td_engine_threads(engine));
    return true;
}

static const char *schedule_at(const void *user, int index) {
    (void)user;
    return td_schedule_name((td_Schedule)index);
}

static bool schedule(tdi_Console *console, const char *at) {
    td_Engine *engine = console->run->engine;
    char name[TDI_WORD_SIZE];
    tdi_take_word(&at, name);
    int index = 0;
    while (schedule_at(NULL, index) && strcmp(schedule_at(NULL, index), name) != 0)
        index++;
    if (name[0] && !schedule_at(NULL, index)) {
        td_error_set("unknown schedule '%s'", name);
        return tdi_error_add_choices_from(name, schedule_at, NULL, index);
    }
    if (name[0] && !(tdi_expect_end(at) &&
                     td_engine_set_schedule(engine, (td_Schedule)index, td_engine_threads(engine))))
        return false;
    TDI_ANSWER(console, "schedule %s", td_schedule_name(td_engine_schedule(engine)));
    return true;
}

static void complete_schedule(tdi_Console *console, const char *at, tdi_Completion *completion) {
    (void)console;
    for (int i = 0; tdi_at_end(&at) && schedule_at(NULL, i); i++)
        tdi_completion_offer(completion, schedule_at(NULL, i), "");
}

const tdi_Verb tdi_loop_verbs[] = {
    {"pause", "", "Stop the ticks", pause_ticks},
    {"resume", "", "Let the ticks go on", resume},
    {"step", "[N]", "Pause, and run one tick or N", step},
    {"seek", "POSITION", "In a replay, pause and go there", seek},
    {"quit", "", "End the run", quit},
    {"speed", "[FACTOR]", "Show or set how fast ticks come in a window", speed, .example = "  speed 0.25"},
    {"frame_cap", "[N]", "Show or set the most frames a second; 0 is any", frame_cap},
    {"threads", "[N]", "Show or set the number of threads", threads},
    {"schedule", "[NAME]", "Show or set how systems are spread over them", schedule, complete_schedule,
     .example = "  schedule fork-join"},
    {0},
};
