// What the files of the interpreter share.
#pragma once

#include "host/console/console.h"
#include "host/console/place.h"
#include "host/loop/engine.h"
#include "host/script/console/console.h"

struct tdi_Console {
    tdi_Attachment attachment;
    tdi_Run *run;
    tdi_ConsoleOutput *output;
    void *user;
    bool has_game, has_quit;
    const char *line;       // the whole of the one that is running
    tdi_TextBuilder answer; // written out when the line has succeeded

    uint64_t steps_left, frame_ends_ns;
    bool is_stepping; // until it has said where the steps ended
    bool is_seeking;  // in a replay; it counts as a step that is left

    tdi_LuaConsole *lua; // made on first use
    tdi_TextBuilder unfinished, variables;
};

typedef struct tdi_Verb {
    const char *name, *arguments, *help;
    // `at` is what follows the name.
    bool (*run)(tdi_Console *console, const char *at);
    // `at` ends where the word to be completed begins. May be null.
    void (*complete)(tdi_Console *console, const char *at, tdi_Completion *completion);
    bool changes; // the state, so a replay refuses it
    const char *example;
} tdi_Verb;

// Each ends with a verb of no name.
extern const tdi_Verb tdi_inspecting_verbs[], tdi_changing_verbs[], tdi_lua_verbs[], tdi_loop_verbs[],
    tdi_saves_verbs[], tdi_tool_verbs[];

static inline td_World *tdi_console_world(const tdi_Console *console) {
    return console->run->engine->world;
}

// Starts a line of the answer, which may then be appended to.
tdi_TextBuilder *tdi_console_answer(tdi_Console *console);
#define TDI_ANSWER(console, ...) tdi_text_printf(tdi_console_answer(console), __VA_ARGS__)

// These leave a message if not.
bool tdi_console_check_game(const tdi_Console *console);
bool tdi_console_check_live(const tdi_Console *console);

// Tells the run's tools that the console has changed the state.
bool tdi_console_changed(tdi_Console *console, tdi_JumpKind kind, const char *text);

// What follows `send`.
bool tdi_console_send(tdi_Console *console, const char *at);

// `code` begins a chunk, or goes on with the unfinished one.
bool tdi_console_run_lua(tdi_Console *console, const char *code);
void tdi_console_complete_lua(tdi_Console *console, const char *at, tdi_Completion *completion);

// For the attachment.
bool tdi_console_count_step(tdi_Attachment *self, td_World *world);
bool tdi_console_go_on_stepping(tdi_Attachment *self, td_World *world);

// Completion.

void tdi_offer_types(const td_World *world, unsigned roles, const char *suffix, tdi_Completion *completion);
void tdi_complete_get(tdi_Console *console, const char *at, tdi_Completion *completion);
void tdi_complete_set(tdi_Console *console, const char *at, tdi_Completion *completion);
void tdi_complete_add(tdi_Console *console, const char *at, tdi_Completion *completion);
void tdi_complete_remove(tdi_Console *console, const char *at, tdi_Completion *completion);
void tdi_complete_spawn(tdi_Console *console, const char *at, tdi_Completion *completion);
void tdi_complete_send(tdi_Console *console, const char *at, tdi_Completion *completion);
