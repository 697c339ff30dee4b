// The C behind lua/console.
#include "host/script/console/console.h"

#include "host/console/place.h"
#include "host/script/rewrite/rewrite.h"
#include "host/script/vm/game.h"
#include "host/script/vm/natives.h"

#include <stdio.h>
#include <stdlib.h>

// The engine explains errors by names that end in ".lua", and no file of a game has this one.
#define CHUNK_NAME "<console>.lua"

struct tdi_LuaConsole {
    tdi_Vm *vm;
    tdi_LuaGame *own_game;
    td_World *world;
    tdi_TextBuilder *variables, rewritten;

    // Of the running call.
    tdi_TextBuilder *answer;
    tdi_LuaNameFunction *take;
    void *user;
};

// A script's text may hold anything. Within a string, these escapes read back as Lua.
static void append_escaped(tdi_TextBuilder *out, const char *text) {
    for (size_t at = 0, length = strlen(text), size; at < length; at += size ? size : 1) {
        size = text[at] == '\n' ? 1 : (size_t)tdi_plain_character_size(text + at, length - at);
        if (size)
            tdi_text_append_n(out, text + at, size);
        else
            tdi_text_printf(out, "\\x%02x", (unsigned char)text[at]);
    }
}

static bool tidy_error(void) {
    tdi_TextBuilder error = {.allocator = td_system_allocator()};
    append_escaped(&error, td_error());
    for (char *name; error.data && (name = strstr(error.data, CHUNK_NAME));) {
        const char *kept = name + strlen(CHUNK_NAME) - strlen("lua");
        memmove(name, kept, strlen(kept) + 1);
    }
    td_error_set("%s", tdi_text_string(&error));
    tdi_text_free(&error);
    return false;
}

static bool call(tdi_LuaConsole *console, const td_World *world, const char *function, const char *text,
                 tdi_TextBuilder *answer) {
    console->answer = answer;
    return tdi_vm_call(console->vm, world, "console.runner", function, (void *)text) || tidy_error();
}

tdi_LuaConsole *tdi_lua_console_open(tdi_LuaGame *game, const tdi_LuaOptions *options, td_World *world,
                                     tdi_TextBuilder *variables, tdi_TextBuilder *note) {
    tdi_LuaConsole *console = malloc(sizeof *console);
    if (!console) {
        td_error_set("no memory for the console's Lua");
        return NULL;
    }
    *console = (tdi_LuaConsole){.world = world, .variables = variables, .rewritten = {td_system_allocator()}};
    // Without a first VM nothing is declared, so the world stays as it is.
    if (!game && (game = console->own_game = tdi_lua_create(options)))
        game->world = world;
    console->vm = game ? tdi_vm_create(game, TDI_VM_CONSOLE) : NULL;
    if (console->vm) {
        console->vm->console = console;
        if (call(console, NULL, "take_over", tdi_text_string(variables), note))
            return console;
    }
    tdi_lua_console_close(console);
    return NULL;
}

void tdi_lua_console_close(tdi_LuaConsole *console) {
    if (!console)
        return;
    tdi_vm_destroy(console->vm);
    tdi_lua_destroy(console->own_game);
    tdi_text_free(&console->rewritten);
    free(console);
}

bool tdi_lua_console_load(tdi_LuaConsole *console, const char *code, bool *is_whole) {
    tdi_TextBuilder lack = {.allocator = td_system_allocator()};
    bool ok = call(console, NULL, "load", code, &lack);
    *is_whole = !lack.length;
    tdi_text_free(&lack);
    return ok;
}

bool tdi_lua_console_run(tdi_LuaConsole *console, tdi_TextBuilder *results) {
    bool ok = call(console, console->world, "run", NULL, results);
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    tdi_text_clear(console->variables);
    call(console, NULL, "keep", NULL, console->variables);
    return ok || td_error_set("%s", error);
}

void tdi_lua_console_names(tdi_LuaConsole *console, const char *code, tdi_LuaNameFunction *take, void *user) {
    console->take = take;
    console->user = user;
    call(console, NULL, "complete", code, NULL);
}

// Null, with a message, on failure.
static const char *tdi_lua_console_rewrite(tdi_Vm *vm, const char *code, size_t size) {
    tdi_TextBuilder *text = &vm->console->rewritten;
    tdi_text_clear(text);
    return tdi_rewrite(CHUNK_NAME, code, size, text) ? tdi_text_string(text) : NULL;
}

static void tdi_lua_console_answer(tdi_Vm *vm, const char *text) {
    append_escaped(vm->console->answer, text);
}

static void tdi_lua_console_offer(tdi_Vm *vm, const char *name) {
    vm->console->take(name, vm->console->user);
}

// 0, with a message, on failure.
static double tdi_lua_console_entity(tdi_Vm *vm, const char *path) {
    td_Entity entity = tdi_take_entity(vm->console->world, &path);
    return entity && tdi_expect_end(path) ? (double)entity : 0;
}

// Null past the last type, and "" for one that has no name in Lua.
static const char *tdi_lua_console_type_name(tdi_Vm *vm, td_Type id) {
    const td_World *world = vm->console->world;
    const TypeInfo *type = tdi_type(world, id);
    if (type && !type->hidden && id > TD_TEXT && type->kind <= KIND_RECORD)
        return tdi_short_type_name(world, type);
    return id < world->foundation->schema.end ? "" : NULL;
}

// 0 for none.
static td_Type tdi_lua_console_type(tdi_Vm *vm, const char *text) {
    char name[TDI_WORD_SIZE];
    const TypeInfo *type = tdi_take_any_type(vm->console->world, &text, name);
    return type && !type->hidden && !*text ? type->id : 0;
}

TDI_NATIVES(console) = {
    TDI_NATIVE(td_Type, tdi_lua_console_type, tdi_Vm *, const char *),
    TDI_NATIVE(const char *, tdi_lua_console_rewrite, tdi_Vm *, const char *, size_t),
    TDI_NATIVE(void, tdi_lua_console_answer, tdi_Vm *, const char *),
    TDI_NATIVE(void, tdi_lua_console_offer, tdi_Vm *, const char *),
    TDI_NATIVE(double, tdi_lua_console_entity, tdi_Vm *, const char *),
    TDI_NATIVE(const char *, tdi_lua_console_type_name, tdi_Vm *, td_Type),
    {0},
};
