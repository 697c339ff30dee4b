// The game's Lua files, each read and rewritten once.
#include "base/platform/file.h"
#include "host/files/text_file.h"
#include "host/script/library/files.h"
#include "host/script/machine/machine.h"
#include "host/script/rewrite/rewrite.h"
#include "host/script/vm/game.h"

#include <stdlib.h>
#include <string.h>

#define MAX_SOURCE_SIZE (16 << 20)

// The caller holds the lock.
static tdi_LuaSource *entry_for(tdi_LuaGame *game, const char *name, bool of_simulation) {
    for (int i = 0; i < game->source_count; i++)
        if (strcmp(game->sources[i].name, name) == 0) {
            game->sources[i].of_simulation |= of_simulation;
            return &game->sources[i];
        }
    if (!tdi_reserve(td_system_allocator(), &game->sources, &game->source_capacity, game->source_count,
                     game->source_count + 1, sizeof *game->sources))
        return NULL;
    char *copy = strdup(name);
    if (!copy) {
        td_error_set("%s: out of memory", name);
        return NULL;
    }
    game->sources[game->source_count] = (tdi_LuaSource){.name = copy, .of_simulation = of_simulation};
    return &game->sources[game->source_count++];
}

static bool translate(const char *name, const char *text, size_t size, tdi_TextBuilder *out) {
    tdi_TextBuilder compiled = {.allocator = td_system_allocator()};
    bool ok = tdi_compile_scripts(name, text, size, &compiled) &&
              (compiled.length ? tdi_rewrite(name, compiled.data, compiled.length, out)
                               : tdi_rewrite(name, text, size, out));
    tdi_text_free(&compiled);
    return ok;
}

static bool read_source(const tdi_LuaGame *game, tdi_LuaSource *source) {
    char path[TDI_MAX_PATH];
    tdi_FileInfo info;
    if (!tdi_path_format(path, "%s/%s", game->options.folder, source->name) || !tdi_file_info(path, &info) ||
        !tdi_game_check_inside(game->options.folder, source->name))
        return false;
    if (info.size > MAX_SOURCE_SIZE)
        return td_error_set("%s:1: the file has %llu bytes; expected at most %d", path,
                            (unsigned long long)info.size, MAX_SOURCE_SIZE);
    char *text = tdi_text_file_read(path);
    if (!text)
        return false;
    tdi_TextBuilder rewritten = {.allocator = td_system_allocator()};
    bool ok = translate(source->name, text, strlen(text), &rewritten);
    source->text = ok ? malloc(rewritten.length + 1) : NULL;
    if (source->text) {
        memcpy(source->text, tdi_text_string(&rewritten), rewritten.length + 1);
        source->size = rewritten.length;
    }
    tdi_text_free(&rewritten);
    free(source->original);
    source->original = text;
    return source->text || (ok && td_error_set("%s: out of memory", path));
}

static const char *source_of(tdi_LuaGame *game, const char *name, bool of_simulation, size_t *size) {
    tdi_mutex_lock(&game->lock);
    tdi_LuaSource *source = entry_for(game, name, of_simulation);
    const char *text = source && (source->text || read_source(game, source)) ? source->text : NULL;
    *size = text ? source->size : 0;
    tdi_mutex_unlock(&game->lock);
    return text;
}

const char *tdi_lua_source(tdi_Vm *vm, const char *name, size_t *size) {
    return source_of(vm->game, name, vm->role == TDI_VM_FIRST, size);
}

// What the first VM found holds for the others, whatever has happened to the folder since.
bool tdi_lua_source_exists(tdi_Vm *vm, const char *name) {
    tdi_LuaGame *game = vm->game;
    tdi_mutex_lock(&game->lock);
    const tdi_LuaSource *source = entry_for(game, name, vm->role == TDI_VM_FIRST);
    bool settled = source && (source->text || (source->of_simulation && vm->role != TDI_VM_FIRST));
    bool exists = settled ? source->text != NULL : tdi_game_has_file(game->options.folder, name);
    tdi_mutex_unlock(&game->lock);
    return exists;
}

const char *tdi_lua_source_line(tdi_Vm *vm, const char *name, int line, size_t *size) {
    tdi_LuaGame *game = vm->game;
    const char *text = NULL;
    tdi_mutex_lock(&game->lock);
    for (int i = 0; i < game->source_count && !text; i++)
        if (strcmp(game->sources[i].name, name) == 0)
            text = game->sources[i].original;
    tdi_mutex_unlock(&game->lock);
    for (; text && line > 1; line--) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    *size = text ? strcspn(text, "\r\n") : 0;
    return text;
}

bool tdi_lua_check_file(tdi_LuaGame *game, const char *name) {
    size_t size;
    return source_of(game, name, false, &size) || tdi_lua_place_error(game);
}

void tdi_lua_forget_view_files(tdi_LuaGame *game) {
    tdi_mutex_lock(&game->lock);
    for (int i = 0; i < game->source_count; i++) {
        if (game->sources[i].of_simulation)
            continue;
        free(game->sources[i].text);
        game->sources[i].text = NULL;
    }
    tdi_mutex_unlock(&game->lock);
}

tdi_LuaFile tdi_lua_file(tdi_LuaGame *game, int index) {
    tdi_LuaFile file = {0};
    tdi_mutex_lock(&game->lock);
    if (index >= 0 && index < game->source_count)
        file = (tdi_LuaFile){game->sources[index].name, game->sources[index].of_simulation,
                             game->sources[index].original};
    tdi_mutex_unlock(&game->lock);
    return file;
}

// Scripts know their files by relative names, so that a message that they catch is the same on any machine.
bool tdi_lua_place_error(tdi_LuaGame *game) {
    const char *name;
    for (int i = 0; (name = tdi_lua_file(game, i).name); i++) {
        if (strncmp(td_error(), name, strlen(name)) == 0 && td_error()[strlen(name)] == ':')
            return td_error_set("%s/%s", game->options.folder, td_error());
    }
    return false;
}

void tdi_lua_free_sources(tdi_LuaGame *game) {
    for (int i = 0; i < game->source_count; i++) {
        free(game->sources[i].name);
        free(game->sources[i].original);
        free(game->sources[i].text);
    }
    tdi_unreserve(td_system_allocator(), game->sources, game->source_capacity, sizeof *game->sources);
}
