// settings.json. Each write reads it again and changes only what this run has changed, so that keys which
// the game does not know, edits by hand and the changes of another running copy all stay.
#include "host/saves/state.h"

#include "base/core/text.h"
#include "base/platform/clock.h"
#include "host/files/text_file.h"
#include "tandem/settings.h"

#include <stdio.h>
#include <stdlib.h>

#define NAME "settings.json"
#define FORMAT 1
#define MAX_FILE_SIZE (32 << 20)
#define WRITE_INTERVAL_NS 1000000000

static bool read_root(const tdi_JsonFile *file, json_t *values) {
    tdi_Json root = tdi_json_root(file);
    if (!json_is_object(root.value))
        return tdi_json_expected(&root, "an object, as in {\"volume\": 0.5}");
    if (!tdi_json_format(&root, FORMAT))
        return false;
    if (json_object_update(values, root.value) != 0)
        return td_error_set("%s: out of memory", file->name);
    json_object_del(values, "format");
    return true;
}

// Adds the file's members to `values`. No file is no failure, and neither is an empty one.
static bool read_file(const td_Saves *saves, json_t *values) {
    char path[TDI_MAX_PATH];
    tdi_FileInfo info;
    if (tdi_shelf_is_in_memory(&saves->shelf) || !tdi_shelf_has(&saves->shelf, NAME))
        return true;
    if (!tdi_shelf_path(&saves->shelf, NAME, path) || !tdi_file_info(path, &info))
        return false;
    if (info.size > MAX_FILE_SIZE)
        return td_error_set("%s has %llu bytes; expected at most %d MiB", path, (unsigned long long)info.size,
                            MAX_FILE_SIZE >> 20);
    if (info.size == 0)
        return true;
    tdi_JsonFile file;
    bool ok = tdi_json_open(&file, path) && read_root(&file, values);
    tdi_json_close(&file);
    return ok;
}

void tdi_settings_find_place(const td_Saves *saves, const char *name, char place[TD_MAX_ERROR]) {
    char path[TDI_MAX_PATH], earlier_error[TD_MAX_ERROR];
    snprintf(earlier_error, sizeof earlier_error, "%s", td_error());
    tdi_JsonFile file = {0};
    if (tdi_shelf_path(&saves->shelf, NAME, path) && tdi_json_open(&file, path)) {
        tdi_Json root = tdi_json_root(&file);
        snprintf(place, TD_MAX_ERROR, "%.1024s:%d:", path,
                 tdi_text_line(file.text, tdi_json_member(&root, name).start));
    }
    tdi_json_close(&file);
    td_error_set("%s", earlier_error);
}

static void complain(tdi_Settings *settings) {
    if (!settings->has_complained)
        td_log(TD_LOG_WARNING,
               "%s. The file is left as it is, and no setting is kept until it is mended or removed",
               td_error());
    settings->has_complained = true;
}

bool tdi_settings_open(td_Saves *saves) {
    tdi_Settings *settings = &saves->settings;
    *settings = (tdi_Settings){json_object(), json_object(), json_object(), json_object()};
    if (!settings->values || !settings->changes || !settings->fallbacks || !settings->complaints)
        return td_error_set("out of memory for the settings");
    if (!read_file(saves, settings->values))
        complain(settings);
    return true;
}

void tdi_settings_free(tdi_Settings *settings) {
    json_decref(settings->values);
    json_decref(settings->changes);
    json_decref(settings->fallbacks);
    json_decref(settings->complaints);
}

// Jansson would write 0.1 as 0.10000000000000001, and reads no whole number beyond 64 bits.
void tdi_settings_append_value(tdi_TextBuilder *out, const json_t *value) {
    if (json_is_real(value) && json_real_value(value) > -1e18 && json_real_value(value) < 1e18) {
        tdi_text_append_f64(out, json_real_value(value));
        return;
    }
    char *text = json_dumps(value, JSON_ENCODE_ANY);
    tdi_text_append(out, text ? text : "");
    if (!text) {
        td_error_set("out of memory for the settings");
        out->failed = true;
    }
    free(text);
}

static bool submit(td_Saves *saves, json_t *values) {
    tdi_TextBuilder text = {.allocator = td_system_allocator()};
    const char *name;
    json_t *value;
    tdi_text_printf(&text, "{\n  \"format\": %d", FORMAT);
    json_object_foreach(values, name, value) {
        json_t *key = json_string(name);
        tdi_text_append(&text, ",\n  ");
        tdi_settings_append_value(&text, key);
        tdi_text_append(&text, ": ");
        tdi_settings_append_value(&text, value);
        json_decref(key);
    }
    tdi_text_append(&text, "\n}\n");
    tdi_Chore chore = {TDI_CHORE_SETTINGS, NAME, .size = text.length};
    chore.bytes = text.failed ? NULL : tdi_chore_copy(text.data, chore.size);
    tdi_text_free(&text);
    return chore.bytes && tdi_saves_submit(saves, &chore);
}

static bool apply_changes(json_t *changes, json_t *values) {
    const char *name;
    json_t *value;
    json_object_foreach(changes, name, value) {
        if (json_is_null(value))
            json_object_del(values, name);
        else if (json_object_set(values, name, value) != 0)
            return td_error_set("out of memory for the settings");
    }
    return true;
}

bool tdi_settings_write(td_Saves *saves, bool at_once) {
    tdi_Settings *settings = &saves->settings;
    if (!settings->is_unwritten || (!at_once && tdi_clock_ns() < settings->next_write_ns))
        return true;
    settings->next_write_ns = tdi_clock_ns() + WRITE_INTERVAL_NS;
    json_t *values = json_object();
    bool ok = values || td_error_set("out of memory for the settings");
    if (ok && read_file(saves, values)) {
        ok = apply_changes(settings->changes, values) && submit(saves, values);
        settings->is_unwritten = !ok;
    } else if (ok) {
        complain(settings);
    }
    json_decref(values);
    return ok;
}
