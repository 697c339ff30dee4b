// The verbs that work the run's other tools.
#include "host/console/verbs.h"

#include "host/profile/profiler.h"
#include "host/rewind/rewind.h"
#include "sim/world/past.h"
#include "sim/world/sim.h"
#include "tandem/clock.h"
#include "tandem/debug.h"
#include "tandem/draw.h"

#include <inttypes.h>
#include <stdio.h>

// The run keeps it for the worlds that a reload makes.
static bool set_filter(tdi_Run *run, const char *filter) {
    if (!td_world_log_bus(run->game->world, filter))
        return false;
    snprintf(run->bus_filter, sizeof run->bus_filter, "%s", filter);
    run->options.log = run->bus_filter;
    return true;
}

static bool log_bus(tdi_Console *console, const char *at) {
    const char *rest = at;
    bool ends = tdi_accept_word(&rest, "off") && tdi_at_end(&rest);
    if (!tdi_at_end(&at) && !set_filter(console->run, ends ? "" : at))
        return false;
    const BusLog *log = &tdi_console_world(console)->sim->bus;
    TDI_ANSWER(console, "log %s", log->on ? log->filter : "off");
    return true;
}

static void complete_filter(tdi_Console *console, const char *at, tdi_Completion *completion) {
    static const char *const groups[] = {"all", "messages", "events", "commands"};
    for (int i = 0; i < TD_COUNT(groups); i++)
        tdi_completion_offer(completion, groups[i], "");
    if (tdi_at_end(&at))
        tdi_completion_offer(completion, "off", "");
    tdi_offer_types(tdi_console_world(console), TDI_SENT_ROLES, "", completion);
}

static bool rewind_run(tdi_Console *console, const char *at) {
    td_Engine *engine = console->run->engine;
    double seconds = 1, moved;
    if (!tdi_at_end(&at) && !tdi_take_number(&at, "seconds, or a number of ticks and 'ticks'", &seconds))
        return false;
    if (tdi_accept_word(&at, "ticks") || tdi_accept_word(&at, "tick"))
        seconds /= td_tick_rate(engine->world);
    bool was_over = engine->played >= engine->options.last_tick;
    if (!tdi_expect_end(at) || !tdi_rewind_now(engine, seconds, &moved))
        return false;
    if (was_over)
        engine->quitting = engine->played >= engine->options.last_tick;
    TDI_ANSWER(console, "tick %" PRIu64, td_tick(engine->world));
    return true;
}

static const char *const profile_words[] = {"start", "stop", "show", "hide", "write"};

static bool summarise_profile(tdi_Console *console) {
    tdi_TextBuilder *answer = &console->answer;
    if (!tdi_profiler_summary(console->run, answer))
        return false;
    while (answer->length && answer->data[answer->length - 1] == '\n')
        answer->data[--answer->length] = '\0';
    return true;
}

static bool profile(tdi_Console *console, const char *at) {
    tdi_Run *run = console->run;
    char word[TDI_WORD_SIZE];
    tdi_take_word(&at, word);
    if (!word[0])
        return summarise_profile(console);
    if (strcmp(word, "start") == 0 || strcmp(word, "stop") == 0)
        return tdi_expect_end(at) && tdi_profiler_record(run, strcmp(word, "start") == 0);
    if (strcmp(word, "show") == 0 || strcmp(word, "hide") == 0)
        return tdi_expect_end(at) && tdi_profiler_show(run, strcmp(word, "show") == 0);
    if (strcmp(word, "write") != 0) {
        td_error_set("the profiler cannot '%s'", word);
        return tdi_error_add_choices(word, profile_words, TD_COUNT(profile_words));
    }
    tdi_TextBuilder path = {.allocator = td_system_allocator()};
    bool ok = tdi_take_rest(at, "the file for the trace", &path) && tdi_profiler_write_trace(run, path.data);
    TDI_ANSWER(console, "wrote %s", tdi_text_string(&path));
    tdi_text_free(&path);
    return ok;
}

static void complete_profile(tdi_Console *console, const char *at, tdi_Completion *completion) {
    (void)console;
    for (int i = 0; tdi_at_end(&at) && i < TD_COUNT(profile_words); i++)
        tdi_completion_offer(completion, profile_words[i], "");
}

// The parts come first, in the order of their bits.
#define PHYSICS_PARTS 5
static const char *const physics_words[] = {"colliders", "contacts", "joints", "centres",
                                            "bounds",    "all",      "off"};

static bool take_physics_parts(const char **at, uint32_t *parts) {
    char word[TDI_WORD_SIZE];
    tdi_take_word(at, word);
    for (int i = 0; i < TD_COUNT(physics_words); i++) {
        if (strcmp(word, physics_words[i]) != 0)
            continue;
        *parts = i < PHYSICS_PARTS ? *parts | 1u << i : i == PHYSICS_PARTS ? (1u << i) - 1 : 0;
        return true;
    }
    td_error_set("physics has no part '%s'", word[0] ? word : *at);
    return tdi_error_add_choices(word, physics_words, TD_COUNT(physics_words));
}

static bool show_physics(tdi_Console *console, const char *at) {
    tdi_Run *run = console->run;
    uint32_t parts = tdi_at_end(&at) && !run->shown_physics ? TD_SHOW_USUAL : 0;
    while (!tdi_at_end(&at))
        if (!take_physics_parts(&at, &parts))
            return false;
    run->shown_physics = parts;
    if (parts && run->engine->past)
        tdi_past_watch_physics(run->engine->past);
    TDI_ANSWER(console, "physics%s", parts ? "" : " off");
    for (int i = 0; i < PHYSICS_PARTS; i++)
        if (parts >> i & 1)
            tdi_text_printf(&console->answer, " %s", physics_words[i]);
    return true;
}

static void complete_physics(tdi_Console *console, const char *at, tdi_Completion *completion) {
    (void)console;
    (void)at;
    for (int i = 0; i < TD_COUNT(physics_words); i++)
        tdi_completion_offer(completion, physics_words[i], "");
}

const tdi_Verb tdi_tool_verbs[] = {
    {"rewind", "[SECONDS | N ticks]", "Go back, by default a second; less than 0 goes forward again",
     rewind_run, .changes = true, .example = "  rewind 2.5\n  rewind 1 tick"},
    {"profile", "[start | stop | write FILE]", "Work the profiler, or show its summary", profile,
     complete_profile,
     .example = "  profile start\n  profile\n  profile write trace.json\n  profile show\n  profile hide"},
    {"log", "[FILTER | off]", "Print the messages, events and commands that pass", log_bus, complete_filter,
     .example = "  log all\n  log Damage,events,-Bounce"},
    {"physics", "[PART... | all | off]", "Draw what physics sees, or stop", show_physics, complete_physics,
     .example = "  physics\n  physics colliders bounds\n  physics off"},
    {0},
};
