// The identity of a game that has been declared.
#include "host/record/identity.h"

#include "base/assets/kinds/image.h"
#include "base/assets/manager.h"
#include "host/compile/compile.h"
#include "sim/schedule/system.h"
#include "sim/types/encode.h"
#include "sim/types/text_form.h"
#include "sim/world/rules_version.h"
#include "sim/world/sim.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define LONGEST_VALUE 100

// Facts as tdi_put_identity() writes them, in any order.
typedef struct Facts {
    tdi_TextBuilder bytes, value;
    int count;
} Facts;

// Takes the value that has been built. Of a long one it keeps the start and a hash.
static void add_fact(Facts *facts, tdi_FactKind kind, const char *name) {
    const char *value = tdi_text_string(&facts->value);
    char brief[LONGEST_VALUE + 32];
    if (facts->value.length > LONGEST_VALUE) {
        snprintf(brief, sizeof brief, "%.*s... (%08x)", LONGEST_VALUE, value,
                 (unsigned)tdi_hash_bytes(value, facts->value.length));
        value = brief;
    }
    tdi_put_unsigned(&facts->bytes, kind);
    tdi_put_text(&facts->bytes, name, TDI_TEXT_NAME);
    tdi_put_text(&facts->bytes, value, TDI_TEXT_NAME);
    facts->bytes.failed |= facts->value.failed;
    tdi_text_clear(&facts->value);
    facts->count++;
}

static void add_text(Facts *facts, tdi_FactKind kind, const char *name, const char *value) {
    tdi_text_append(&facts->value, value);
    add_fact(facts, kind, name);
}

static void add_number(Facts *facts, tdi_FactKind kind, const char *name, uint64_t number) {
    tdi_text_printf(&facts->value, "%" PRIu64, number);
    add_fact(facts, kind, name);
}

static void add_settings(Facts *facts, const tdi_Manifest *manifest) {
    static const char *const shapes[] = {"a button", "an axis", "a vector"};
    add_number(facts, TDI_FACT_SETTING, "tick_rate", manifest->world.tick_rate);
    add_number(facts, TDI_FACT_SETTING, "players", manifest->engine.players);
    add_number(facts, TDI_FACT_SETTING, "limits.entities", manifest->world.max_entities);
    add_number(facts, TDI_FACT_SETTING, "limits.messages", manifest->world.max_messages);
    add_number(facts, TDI_FACT_SETTING, "limits.memory_mib", manifest->world.max_memory >> 20);
    add_number(facts, TDI_FACT_SETTING, "limits.lua_memory_mib", manifest->lua_memory >> 20);
    for (int i = 0; i < manifest->action_count; i++) {
        char name[TDI_MAX_PATH];
        snprintf(name, sizeof name, "actions.%s", manifest->actions[i].name);
        add_text(facts, TDI_FACT_SETTING, name, shapes[manifest->actions[i].shape]);
    }
}

static void add_file(Facts *facts, const char *name, const char *text, size_t size) {
    const char *end = text + size;
    if (size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3;
    HashWriter hash;
    tdi_hash_begin(&hash);
    for (const char *stop; text < end; text = stop + 1) {
        stop = memchr(text, '\r', (size_t)(end - text));
        tdi_write(&hash.writer, text, (size_t)((stop ? stop : end) - text));
        if (!stop)
            break;
        if (stop + 1 == end || stop[1] != '\n')
            tdi_write(&hash.writer, "\n", 1);
    }
    tdi_text_printf(&facts->value, "%016" PRIx64, tdi_hash_end(&hash));
    add_fact(facts, TDI_FACT_FILE, name);
}

static void add_lua_files(Facts *facts, tdi_LuaGame *lua) {
    tdi_LuaFile file;
    for (int i = 0; lua && (file = tdi_lua_file(lua, i)).name; i++)
        if (file.of_simulation && file.text)
            add_file(facts, file.name, file.text, strlen(file.text));
}

static const char *within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

static bool is_listed_before(const char *list, const char *path) {
    for (; list < path; list += strlen(list) + 1)
        if (strcmp(list, path) == 0)
            return true;
    return false;
}

static void add_c_files(Facts *facts, const tdi_Manifest *manifest, const tdi_Compiled *compiled) {
    const char *list = tdi_text_string(&compiled->files);
    for (const char *path = list; path < list + compiled->sim_length; path += strlen(path) + 1) {
        size_t size = 0;
        char *text = is_listed_before(list, path) ? NULL : tdi_file_read(path, &size);
        if (text)
            add_file(facts, within(path, manifest->folder), text, size);
        free(text);
    }
}

// Only what rules can read, so that a recording is the same under every profile. The id shows a move.
static void add_assets(Facts *facts, const td_Assets *assets) {
    int index = 0;
    for (const tdi_AssetEntry *entry; (entry = tdi_assets_next(assets, &index));) {
        bool is_picture = entry->kind == TD_ASSET_IMAGE;
        const char *part = strrchr(entry->path, '#');
        // The size of a frame is in its sheet too, and a line for each would crowd out the causes.
        if (is_picture ? part && !strchr(part, '.') : !tdi_asset_kind_is_simulated(entry->kind))
            continue;
        tdi_text_printf(&facts->value, "@%" PRIx64 " %016" PRIx64, entry->id,
                        is_picture ? tdi_image_simulated_hash(entry) : entry->hash);
        add_fact(facts, TDI_FACT_FILE, entry->path);
    }
}

static void add_type(Facts *facts, const TypeInfo *type) {
    tdi_text_append(&facts->value, type->kind == KIND_ENUM ? "an enum of" : tdi_role_name(type->role));
    for (int i = 0; type->kind == KIND_ENUM && i < type->count; i++)
        tdi_text_printf(&facts->value, " %s", type->names[i]);
    add_fact(facts, TDI_FACT_TYPE, type->name);
    for (int i = 0; type->kind == KIND_RECORD && i < type->count; i++) {
        const Field *field = &type->fields[i];
        char name[TDI_MAX_PATH];
        snprintf(name, sizeof name, "%s.%s", type->name, field->name);
        tdi_text_printf(&facts->value, "%s = ", field->type->name);
        tdi_value_format_with(&facts->value, field->type, (const char *)type->initial + field->offset, 0);
        add_fact(facts, TDI_FACT_FIELD, name);
    }
}

static void add_declarations(Facts *facts, const td_World *world) {
    for (td_Type id = FIRST_DEALT_TYPE; id < world->foundation->schema.end; id++) {
        const TypeInfo *type = tdi_type(world, id);
        if (type && !type->hidden && (type->kind == KIND_RECORD || type->kind == KIND_ENUM) &&
            strncmp(type->name, "td.", 3) != 0)
            add_type(facts, type);
    }
    const Plan *plan = &world->sim->plan;
    for (int i = 0; i < plan->count; i++) {
        const td_SystemDef *def = &plan->declared[i]->def;
        tdi_text_printf(&facts->value, "in %s", tdi_stage_name(def->stage));
        add_fact(facts, TDI_FACT_SYSTEM, def->name);
    }
}

// Both are absolute folders.
static void append_way(tdi_TextBuilder *way, const char *from, const char *to) {
    size_t shared = 0;
    for (size_t at = 0;; at++) {
        if ((!from[at] || from[at] == '/') && (!to[at] || to[at] == '/'))
            shared = at;
        if (from[at] != to[at] || !from[at])
            break;
    }
    if (shared == 0 && from[0] != '/')
        return; // another drive
    tdi_text_append(way, ".");
    for (const char *at = from + shared; *at; at++)
        if (at[0] == '/' && at[1])
            tdi_text_append(way, way->length == 1 ? "." : "/..");
    tdi_text_append(way, to + shared);
}

tdi_Identity *tdi_identity_create(const tdi_Game *game, const char *recording) {
    const tdi_Manifest *manifest = game->manifest;
    tdi_TextBuilder out = {.allocator = td_system_allocator()}, way = out;
    Facts facts = {out, out};
    add_text(&facts, TDI_FACT_ENGINE, "version", TANDEM_VERSION);
    add_number(&facts, TDI_FACT_ENGINE, "version of the rules", TDI_RULES_VERSION);
    add_settings(&facts, manifest);
    add_lua_files(&facts, game->lua);
    if (game->compiled)
        add_c_files(&facts, manifest, game->compiled);
    add_assets(&facts, game->world->foundation->assets);
    add_declarations(&facts, game->world);

    char from[TDI_MAX_PATH];
    if (recording && tdi_path_absolute(recording, from)) {
        from[tdi_path_last_part(from) - from - 1] = '\0';
        append_way(&way, from[0] ? from : "/", manifest->absolute_folder);
    }
    const char *texts[] = {tdi_game_id(manifest), manifest->name, manifest->absolute_folder,
                           tdi_text_string(&way)};
    for (int i = 0; i < TD_COUNT(texts); i++)
        tdi_put_text(&out, texts[i], TDI_TEXT_NAME);
    tdi_put_unsigned(&out, facts.count);
    tdi_text_append_n(&out, facts.bytes.data, facts.bytes.length);

    const uint8_t *bytes = (const uint8_t *)out.data;
    tdi_Identity *identity =
        out.failed || facts.bytes.failed ? NULL : tdi_take_identity(&(tdi_Cursor){bytes, bytes + out.length});
    tdi_text_free(&out);
    tdi_text_free(&way);
    tdi_text_free(&facts.bytes);
    tdi_text_free(&facts.value);
    return identity;
}
