// Finds the verb of a line, and explains the verbs.
#include "host/console/verbs.h"

#include "sim/types/text_form.h"

#include <stdlib.h>

static const tdi_Verb own_verbs[2];
static const tdi_Verb *const lists[] = {own_verbs,     tdi_inspecting_verbs, tdi_changing_verbs,
                                        tdi_lua_verbs, tdi_loop_verbs,       tdi_saves_verbs,
                                        tdi_tool_verbs};

// Null past the last.
static const tdi_Verb *verb_at(int index) {
    for (int i = 0; i < TD_COUNT(lists); i++)
        for (const tdi_Verb *verb = lists[i]; verb->name; verb++)
            if (index-- == 0)
                return verb;
    return NULL;
}

static const char *verb_name_at(const void *user, int index) {
    (void)user;
    return verb_at(index)->name;
}

static const tdi_Verb *find_verb(const char *name) {
    const tdi_Verb *verb;
    for (int i = 0; (verb = verb_at(i)) && strcmp(verb->name, name) != 0;)
        i++;
    return verb;
}

static bool refuse_verb(const char *name) {
    int count = 0;
    while (verb_at(count))
        count++;
    td_error_set("unknown command '%s'", name);
    return tdi_error_add_choices_from(name, verb_name_at, NULL, count);
}

static const TypeInfo *find_type(const tdi_Console *console, const char *at) {
    char name[TDI_WORD_SIZE];
    const TypeInfo *type = tdi_take_any_type(tdi_console_world(console), &at, name);
    return type && !type->hidden ? type : NULL;
}

static void list_game_commands(tdi_Console *console) {
    const td_World *world = tdi_console_world(console);
    bool any = false;
    for (td_Type id = FIRST_DEALT_TYPE; id < world->foundation->schema.end; id++) {
        const TypeInfo *type = tdi_type(world, id);
        if (!type || type->hidden || type->role != ROLE_COMMAND)
            continue;
        if (!any)
            TDI_ANSWER(console, "The game's own commands:");
        any = true;
        TDI_ANSWER(console, "%s ", type->name);
        tdi_value_format(&console->answer, type, type->initial);
    }
}

static bool help(tdi_Console *console, const char *at) {
    char name[TDI_WORD_SIZE];
    tdi_take_word(&at, name);
    const tdi_Verb *verb = find_verb(name);
    if (name[0] && !verb)
        return refuse_verb(name);
    if (!tdi_expect_end(at))
        return false;
    if (verb) {
        TDI_ANSWER(console, "%s %s\n%s", verb->name, verb->arguments, verb->help);
        if (verb->example)
            TDI_ANSWER(console, "%s", verb->example);
        return true;
    }
    for (int i = 0; (verb = verb_at(i)); i++)
        TDI_ANSWER(console, "%s %-*s  %s", verb->name, 34 - (int)strlen(verb->name), verb->arguments,
                   verb->help);
    list_game_commands(console);
    return true;
}

static void offer_verbs(tdi_Console *console, const char *at, tdi_Completion *completion) {
    (void)console;
    for (int i = 0; tdi_at_end(&at) && verb_at(i); i++)
        tdi_completion_offer(completion, verb_at(i)->name, verb_at(i)->arguments[0] ? " " : "");
}

static const tdi_Verb own_verbs[2] = {
    {"help", "[COMMAND]", "List the commands, or show one with examples", help, offer_verbs},
};

tdi_TextBuilder *tdi_console_answer(tdi_Console *console) {
    if (console->answer.length)
        tdi_text_append_char(&console->answer, '\n');
    return &console->answer;
}

bool tdi_console_check_game(const tdi_Console *console) {
    return console->has_game || td_error_set("the game has not loaded");
}

bool tdi_console_check_live(const tdi_Console *console) {
    return tdi_console_check_game(console) &&
           (!console->run->options.replay || td_error_set("a replay can be inspected, but not changed"));
}

bool tdi_console_changed(tdi_Console *console, tdi_JumpKind kind, const char *text) {
    td_Engine *engine = console->run->engine;
    // A paused view stands between two ticks, and would show only a part of a move.
    if (engine->paused)
        engine->remainder = TDI_TICK_UNITS - 1;
    return tdi_engine_jumped(engine, (tdi_Jump){kind, text});
}

bool tdi_console_check_line(const char *line, size_t length) {
    if (length > TDI_CONSOLE_MAX_LINE)
        return td_error_set("the line is too long; expected at most %d bytes", TDI_CONSOLE_MAX_LINE);
    for (size_t at = 0, size; at < length; at += size)
        if (!(size = tdi_plain_character_size(line + at, length - at)))
            return td_error_set("byte %zu of the line is 0x%02x; expected text in UTF-8", at + 1,
                                (unsigned char)line[at]);
    return true;
}

// A comment starts with "--", or with a '#' that starts no handle.
bool tdi_console_ignores_line(const char *line) {
    return tdi_at_end(&line) || strncmp(line, "--", 2) == 0 ||
           (line[0] == '#' && !(line[1] >= '0' && line[1] <= '9'));
}

bool tdi_console_knows_line(const tdi_Console *console, const char *line) {
    if (tdi_console_ignores_line(line))
        return false;
    tdi_skip_space(&line);
    const char *at = line;
    char name[TDI_WORD_SIZE];
    tdi_take_word(&at, name);
    return line[0] == '=' || line[0] == '#' || find_verb(name) || find_type(console, line);
}

// A path alone is looked at. With "= VALUE" after it, as in an answer, it is set.
static bool run_path(tdi_Console *console, const char *line) {
    const char *at = line;
    tdi_Place place = tdi_place();
    bool assigns = tdi_place_read(tdi_console_world(console), &at, &place) && tdi_accept_mark(&at, '=');
    tdi_place_free(&place);
    if (!assigns)
        return find_verb("get")->run(console, line);
    tdi_TextBuilder whole = {.allocator = td_system_allocator()};
    tdi_text_printf(&whole, "set %s", line);
    console->line = tdi_text_string(&whole);
    bool ok = !whole.failed && tdi_console_check_live(console) && find_verb("set")->run(console, line);
    console->line = line;
    tdi_text_free(&whole);
    return ok;
}

static bool dispatch(tdi_Console *console, const char *line) {
    if (tdi_console_is_unfinished(console))
        return tdi_console_run_lua(console, line);
    if (tdi_console_ignores_line(line))
        return true;
    tdi_skip_space(&line);
    console->line = line;
    const char *at = line;
    if (tdi_accept_mark(&at, '='))
        return tdi_console_run_lua(console, at);
    char name[TDI_WORD_SIZE];
    tdi_take_word(&at, name);
    const tdi_Verb *verb = find_verb(name);
    if (verb)
        return (!verb->changes || tdi_console_check_live(console)) && verb->run(console, at);
    const TypeInfo *type = find_type(console, line);
    if (type && type->role == ROLE_COMMAND)
        return tdi_console_check_live(console) && tdi_console_send(console, line);
    if (type && (TDI_ROLE_BIT(type->role) & TDI_SENT_ROLES))
        return td_error_set("%s is %s; write: send %s", type->name, tdi_role_name(type->role), line);
    if (line[0] == '#' || (type && (TDI_ROLE_BIT(type->role) & TDI_STORED_ROLES)))
        return run_path(console, line);
    if (name[0] < 'A' || name[0] > 'Z' || type)
        return refuse_verb(name);
    return tdi_take_type(tdi_console_world(console), &line, TDI_STORED_ROLES | TDI_ROLE_BIT(ROLE_COMMAND),
                         "a command, a singleton or a component");
}

bool tdi_console_run(tdi_Console *console, const char *line) {
    tdi_text_clear(&console->answer);
    if (!tdi_console_check_line(line, strlen(line))) {
        tdi_text_clear(&console->unfinished);
        return false;
    }
    bool ok = dispatch(console, line) && !console->answer.failed;
    if (ok && console->answer.length)
        console->output(TDI_TONE_ANSWER, console->answer.data, console->user);
    tdi_text_free(&console->answer);
    return ok;
}

bool tdi_console_is_unfinished(const tdi_Console *console) {
    return console->unfinished.length > 0;
}

uint64_t tdi_console_steps_left(const tdi_Console *console) {
    return console->steps_left + console->is_seeking;
}

bool tdi_console_has_quit(const tdi_Console *console) {
    return console->has_quit;
}

void tdi_console_cancel(tdi_Console *console) {
    tdi_text_clear(&console->unfinished);
    if (console->steps_left)
        console->run->engine->single_steps = 0;
    console->steps_left = 0;
    console->is_seeking = false;
    tdi_console_go_on_stepping(&console->attachment, tdi_console_world(console));
}

// A name, or a handle that has not yet been followed by a second dot.
static size_t start_of_last_word(const char *line, size_t length, bool is_lua) {
    size_t start = length, dots = 0;
    while (start > 0 && strchr("0123456789.", line[start - 1]))
        dots += line[--start] == '.';
    if (!is_lua && start > 0 && line[start - 1] == '#' && dots < 2)
        return start - 1;
    for (start = length; start > 0 && tdi_name_length(line + start - 1);)
        start--;
    return start;
}

static void complete_after(tdi_Console *console, const char *line, tdi_Completion *completion) {
    const char *at = line;
    if (tdi_console_is_unfinished(console) || tdi_accept_mark(&at, '=')) {
        tdi_console_complete_lua(console, at, completion);
        return;
    }
    if (tdi_at_end(&at) && completion->word[0] != '#') {
        offer_verbs(console, at, completion);
        // Only a capital is taken to begin a type, so that "s" is not made to wait for "Shape".
        if (completion->word[0] < 'a')
            tdi_offer_types(tdi_console_world(console), TDI_ROLE_BIT(ROLE_COMMAND), " ", completion);
        if (completion->word[0] >= 'A' && completion->word[0] <= 'Z')
            tdi_complete_get(console, at, completion);
        return;
    }
    char name[TDI_WORD_SIZE];
    tdi_take_word(&at, name);
    const tdi_Verb *verb = find_verb(name);
    const TypeInfo *type = find_type(console, line);
    if (verb && verb->complete)
        verb->complete(console, at, completion);
    else if (!verb)
        (type && type->role == ROLE_COMMAND ? tdi_complete_send : tdi_complete_get)(console, line,
                                                                                    completion);
}

void tdi_console_complete(tdi_Console *console, const char *line, tdi_Completion *completion) {
    tdi_completion_free(completion);
    const char *at = line;
    bool is_lua =
        tdi_console_is_unfinished(console) || tdi_accept_mark(&at, '=') || tdi_accept_word(&at, "lua");
    size_t length = strlen(line), start = start_of_last_word(line, length, is_lua);
    if (length - start >= TDI_WORD_SIZE)
        return;
    completion->start = start;
    memcpy(completion->word, line + start, length - start + 1);
    tdi_TextBuilder before = {.allocator = td_system_allocator()};
    tdi_text_append_n(&before, line, start);
    complete_after(console, tdi_text_string(&before), completion);
    tdi_text_free(&before);
}

// The Lua of the console holds the code and the type numbers of one version of the game.
static bool note_jump(tdi_Attachment *self, td_World *world, const tdi_Jump *jump) {
    (void)world;
    tdi_Console *console = (tdi_Console *)self;
    if (jump->kind != TDI_JUMP_START && jump->kind != TDI_JUMP_RELOAD)
        return true;
    console->has_game = true;
    tdi_lua_console_close(console->lua);
    console->lua = NULL;
    return true;
}

tdi_Console *tdi_console_create(tdi_Run *run, tdi_ConsoleOutput *output, void *user) {
    tdi_Console *console = malloc(sizeof *console);
    if (!console) {
        td_error_set("no memory for the console");
        return NULL;
    }
    tdi_TextBuilder empty = {.allocator = td_system_allocator()};
    *console = (tdi_Console){{.after_tick = tdi_console_count_step,
                              .after_frame = tdi_console_go_on_stepping,
                              .jumped = note_jump},
                             run,
                             output,
                             user,
                             .answer = empty,
                             .unfinished = empty,
                             .variables = empty};
    tdi_engine_attach(run->engine, &console->attachment);
    return console;
}

void tdi_console_destroy(tdi_Console *console) {
    if (!console)
        return;
    tdi_engine_detach(console->run->engine, &console->attachment);
    tdi_lua_console_close(console->lua);
    tdi_text_free(&console->unfinished);
    tdi_text_free(&console->variables);
    free(console);
}
