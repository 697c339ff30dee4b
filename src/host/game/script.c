#include "host/game/script.h"

#include "base/core/text.h"
#include "host/files/text_file.h"
#include "sim/world/world.h"
#include "tandem/clock.h"
#include "tandem/messages.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT 1
#define SPACE " \t"

typedef enum Verb {
    PRESS,
    RELEASE,
    TAP,
    SET,
    POINT,
    HEADING,
    JOIN,
    LEAVE,
    COMMAND
} Verb;

static const char *const verbs[] = {"press",   "release", "tap",   "set",    "point",
                                    "heading", "join",    "leave", "command"};

typedef struct Step {
    uint64_t tick;
    int line, player;
    Verb verb;
    int action;
    td_Vec2 numbers;
    td_Type command;
    void *value; // of the command; null for its default
} Step;

struct tdi_Script {
    const char *path;
    td_World *world;
    uint64_t played; // the tick that `slots` and `next` stand after
    td_PlayerInput slots[TD_MAX_PLAYERS];
    int count, next;
    Step steps[];
};

// Cuts the next word from the line; "" at its end or at a comment.
static char *take_word(char **line) {
    char *word = *line + strspn(*line, SPACE);
    if (*word == '#')
        *word = '\0';
    char *end = word + strcspn(word, SPACE);
    *line = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

static bool expected(const char *word, const char *what) {
    return word[0] ? td_error_set("found '%s'; expected %s", word, what)
                   : td_error_set("the line ends; expected %s", what);
}

static bool read_whole(const char *word, uint64_t least, uint64_t most, const char *what, uint64_t *out) {
    const char *end = word;
    return (tdi_parse_u64(&end, out) && !*end && *out >= least && *out <= most) || expected(word, what);
}

static bool read_number(char **line, float most, const char *what, float *out) {
    const char *word = take_word(line), *end = word;
    if (tdi_parse_f32(&end, out) && !*end && fabsf(*out) <= most)
        return true;
    expected(word, what);
    return td_error_set("%s from -%s to %s%s", td_error(), TDI_F32_TEXT(most), TDI_F32_TEXT(most),
                        strchr(word, ',') ? ", with a decimal point and no comma" : "");
}

static bool read_name(const char *word, const char *kind, const char *const *names, int count, int *index) {
    for (*index = 0; *index < count; ++*index)
        if (strcmp(names[*index], word) == 0)
            return true;
    td_error_set(word[0] ? "unknown %s '%s'" : "the line lacks its %s%s", kind, word);
    return tdi_error_add_choices(word, names, count);
}

static bool read_action(char **line, const tdi_Manifest *manifest, Step *step) {
    const char *names[TD_MAX_ACTIONS];
    for (int i = 0; i < manifest->action_count; i++)
        names[i] = manifest->actions[i].name;
    if (!read_name(take_word(line), "action", names, manifest->action_count, &step->action))
        return false;
    bool is_vector = manifest->actions[step->action].shape == TDI_ACTION_VECTOR;
    if (step->verb == SET)
        return read_number(line, 1, "x", &step->numbers.x) &&
               (!is_vector || read_number(line, 1, "y", &step->numbers.y));
    if (is_vector && step->verb != RELEASE)
        return td_error_set("'%s' is a vector, so it needs a direction, as in: set %s 1 0",
                            names[step->action], names[step->action]);
    step->numbers.x = step->verb != RELEASE;
    return true;
}

// The value is the rest of the line, which may hold '#'.
static bool read_command(char **line, td_World *world, Step *step) {
    const char *name = take_word(line), *text = *line + strspn(*line, SPACE);
    *line += strlen(*line);
    if (!name[0])
        return expected(name, "a command's name");
    step->command = td_type_find(world, name);
    if (!step->command) {
        td_error_set("unknown command '%s'", name);
        return tdi_schema_add_choices(&world->foundation->schema, name, 1U << ROLE_COMMAND);
    }
    if (!tdi_check_role(world, "command", step->command, ROLE_COMMAND))
        return false;
    if (!text[0] || text[0] == '#')
        return true;
    void *value = malloc(td_type_size(world, step->command) + 1);
    if (!value)
        return td_error_set("out of memory");
    if (!td_value_init(world, step->command, value)) {
        free(value);
        return false;
    }
    step->value = value;
    return td_value_parse(world, step->command, text, value);
}

static bool read_arguments(char **line, const tdi_Manifest *manifest, td_World *world, Step *step) {
    switch (step->verb) {
    case POINT:
        return read_number(line, TDI_POINTER_RANGE, "x in metres", &step->numbers.x) &&
               read_number(line, TDI_POINTER_RANGE, "y in metres", &step->numbers.y);
    case HEADING:
        return read_number(line, 1000, "radians", &step->numbers.x);
    case JOIN:
    case LEAVE:
        step->command = step->verb == JOIN ? TD_PLAYER_JOINED : TD_PLAYER_LEFT;
        return true;
    case COMMAND:
        return read_command(line, world, step);
    default:
        return read_action(line, manifest, step);
    }
}

static bool read_step(tdi_Script *script, const tdi_Manifest *manifest, const char *first, char **line,
                      Step *step) {
    if (!read_whole(first, 1, UINT64_MAX, "a tick, counted from 1", &step->tick))
        return false;
    if (step > script->steps && step->tick < step[-1].tick)
        return td_error_set("tick %" PRIu64 " follows tick %" PRIu64 "; expected the lines in order of time",
                            step->tick, step[-1].tick);
    const char *word = take_word(line);
    if (strcmp(word, "player") == 0) {
        uint64_t player;
        if (!read_whole(take_word(line), 0, TD_MAX_PLAYERS - 1, "a player slot from 0 to 7", &player))
            return false;
        step->player = (int)player;
        word = take_word(line);
    }
    int verb;
    if (!read_name(word, "verb", verbs, TD_COUNT(verbs), &verb))
        return false;
    step->verb = (Verb)verb;
    return read_arguments(line, manifest, script->world, step);
}

static bool read_format(char **line) {
    uint64_t format;
    return read_whole(take_word(line), 1, UINT64_MAX, "the format's version", &format) &&
           (format <= FORMAT ||
            td_error_set("the format is %" PRIu64 "; expected at most %d: the file is for "
                         "a newer Tandem",
                         format, FORMAT));
}

static bool read_line(tdi_Script *script, const tdi_Manifest *manifest, char *line, int number) {
    const char *first = take_word(&line);
    if (!first[0])
        return true;
    if (script->count == 0 && strcmp(first, "format") == 0) {
        if (!read_format(&line))
            return false;
    } else {
        Step *step = &script->steps[script->count++];
        step->line = number;
        if (!read_step(script, manifest, first, &line, step))
            return false;
    }
    const char *rest = take_word(&line);
    return !rest[0] || expected(rest, "the end of the line");
}

tdi_Script *tdi_script_read(const char *path, const tdi_Manifest *manifest, td_World *world) {
    char *text = tdi_text_file_read(path);
    if (!text)
        return NULL;
    int lines = tdi_text_line(text, text + strlen(text));
    tdi_Script *script = calloc(1, sizeof *script + lines * sizeof(Step));
    if (script) {
        script->path = path;
        script->world = world;
    } else {
        td_error_set("%s: out of memory", path);
    }
    char *line = text;
    for (int number = 1; script && number <= lines; number++) {
        size_t length = strcspn(line, "\n");
        line[length] = '\0';
        if (!read_line(script, manifest, line, number)) {
            td_error_set("%s:%d: %s", path, number, td_error());
            tdi_script_free(script);
            script = NULL;
        }
        line += length + 1;
    }
    free(text);
    return script;
}

void tdi_script_free(tdi_Script *script) {
    for (int i = 0; script && i < script->count; i++) {
        if (script->steps[i].value)
            td_value_free(script->world, script->steps[i].command, script->steps[i].value);
        free(script->steps[i].value);
    }
    free(script);
}

uint64_t tdi_script_last_tick(const tdi_Script *script) {
    return script->count ? script->steps[script->count - 1].tick : 0;
}

static bool take_step(const Step *step, td_PlayerInput *slot, td_World *world) {
    if (step->command)
        return td_world_command(world, step->player, step->command, step->value);
    if (step->verb == POINT)
        tdi_slot_point(slot, step->numbers);
    else if (step->verb == HEADING)
        tdi_slot_head(slot, step->numbers.x);
    else
        tdi_action_push(&slot->actions[step->action], step->numbers);
    if (step->verb == TAP)
        tdi_action_push(&slot->actions[step->action], (td_Vec2){0, 0});
    return true;
}

// Passes over the ticks before this one, keeping what they leave held.
static void seek(tdi_Script *script, uint64_t tick) {
    memset(script->slots, 0, sizeof script->slots);
    for (script->next = 0; script->next < script->count && script->steps[script->next].tick < tick;
         script->next++) {
        const Step *step = &script->steps[script->next];
        if (!step->command)
            take_step(step, &script->slots[step->player], script->world);
    }
    for (int player = 0; player < TD_MAX_PLAYERS; player++)
        tdi_slot_end_counts(&script->slots[player]);
}

bool tdi_script_play(tdi_Script *script, td_World *world, uint64_t tick) {
    if (tick != script->played + 1)
        seek(script, tick);
    script->played = tick;
    for (; script->next < script->count && script->steps[script->next].tick <= tick; script->next++) {
        const Step *step = &script->steps[script->next];
        if (!take_step(step, &script->slots[step->player], world))
            return td_error_set("%s:%d: %s", script->path, step->line, td_error());
    }
    for (int player = 0; player < TD_MAX_PLAYERS; player++)
        if (!tdi_slot_deliver(&script->slots[player], world, player))
            return false;
    return true;
}
