// Reading and changing settings.
#include "host/saves/settings.h"

#include "base/core/check.h"
#include "host/saves/state.h"

#include <math.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

static bool check_name(const td_Saves *saves, const char *call, const char *name) {
    if (!saves || !name)
        return td_error_set("%s: %s is null", call, saves ? "name" : "saves");
    size_t length = strlen(name), plain = strspn(name, NAME_CHARACTERS);
    if (length < 1 || length > TD_MAX_SETTING_NAME)
        return td_error_set("%s: the name has %zu bytes; expected 1 to %d", call, length,
                            TD_MAX_SETTING_NAME);
    if (plain < length)
        return td_error_set(
            "%s: the name has the byte 0x%02x after '%.*s'; expected letters, digits, _, - and .", call,
            (unsigned char)name[plain], (int)plain, name);
    return strcmp(name, "format") != 0 || td_error_set("%s: the name 'format' is the file's own", call);
}

static const char *type_of(const json_t *value) {
    return json_is_boolean(value)  ? "true or false"
           : json_is_number(value) ? "a number"
           : json_is_string(value) ? "text"
           : json_is_null(value)   ? "null"
                                   : "a list or an object";
}

static bool is_same_type(const json_t *a, const json_t *b) {
    return strcmp(type_of(a), type_of(b)) == 0;
}

static void complain_once(td_Saves *saves, const char *name, const json_t *value, const json_t *fallback) {
    tdi_Settings *settings = &saves->settings;
    if (json_object_get(settings->complaints, name))
        return;
    json_object_set_new(settings->complaints, name, json_true());
    char place[TD_MAX_ERROR] = "the setting";
    if (!json_object_get(settings->changes, name))
        tdi_settings_find_place(saves, name, place);
    td_log(TD_LOG_WARNING, "%s %s is %s; expected %s, so the default is used", place, name, type_of(value),
           type_of(fallback));
}

// Takes over the fallback. Null where that is to be used.
static const json_t *get(td_Saves *saves, const char *call, const char *name, json_t *fallback) {
    const json_t *value = NULL;
    if (check_name(saves, call, name) && fallback) {
        tdi_Settings *settings = &saves->settings;
        if (json_object_size(settings->fallbacks) < TD_MAX_SETTINGS)
            json_object_set(settings->fallbacks, name, fallback);
        value = json_object_get(settings->values, name);
        if (value && !is_same_type(value, fallback)) {
            complain_once(saves, name, value, fallback);
            value = NULL;
        }
    }
    json_decref(fallback);
    return value;
}

bool td_setting_bool(td_Saves *saves, const char *name, bool fallback) {
    const json_t *value = get(saves, __func__, name, json_boolean(fallback));
    return value ? json_is_true(value) : fallback;
}

double td_setting_number(td_Saves *saves, const char *name, double fallback) {
    const json_t *value = get(saves, __func__, name, json_real(isfinite(fallback) ? fallback : 0));
    return value ? json_number_value(value) : fallback;
}

const char *td_setting_text(td_Saves *saves, const char *name, const char *fallback) {
    json_t *shown = json_string(fallback);
    const json_t *value = get(saves, __func__, name, shown ? shown : json_string(""));
    return value ? json_string_value(value) : fallback;
}

static bool is_unchanged(const json_t *old, const json_t *value) {
    if (json_is_number(old) && json_is_number(value))
        return json_number_value(old) == json_number_value(value);
    return old ? json_equal(old, value) : json_is_null(value);
}

static bool change(tdi_Settings *settings, const char *call, const char *name, json_t *value) {
    if (!value)
        return td_error_set("%s: out of memory", call);
    const json_t *old = json_object_get(settings->values, name);
    if (is_unchanged(old, value))
        return true;
    if ((!old && json_object_size(settings->values) >= TD_MAX_SETTINGS) ||
        (!json_object_get(settings->changes, name) && json_object_size(settings->changes) >= TD_MAX_SETTINGS))
        return td_error_set("%s: '%s' would pass the limit of %d settings", call, name, TD_MAX_SETTINGS);
    settings->is_unwritten = true;
    return (json_object_set(settings->changes, name, value) == 0 &&
            (json_is_null(value) ? json_object_del(settings->values, name)
                                 : json_object_set(settings->values, name, value)) == 0) ||
           td_error_set("%s: out of memory", call);
}

// Takes over the value.
static bool set(td_Saves *saves, const char *call, const char *name, json_t *value) {
    bool ok = check_name(saves, call, name) && change(&saves->settings, call, name, value);
    json_decref(value);
    return ok;
}

bool td_setting_set_bool(td_Saves *saves, const char *name, bool value) {
    return set(saves, __func__, name, json_boolean(value));
}

bool td_setting_set_number(td_Saves *saves, const char *name, double value) {
    if (!isfinite(value))
        return td_error_set("%s: the value is %s; expected a finite number", __func__, TDI_F64_TEXT(value));
    return set(saves, __func__, name, json_real(value + 0));
}

bool td_setting_set_text(td_Saves *saves, const char *name, const char *value) {
    if (!TDI_GIVEN(value))
        return false;
    size_t length = strlen(value), valid = tdi_utf8_valid_length(value, length);
    if (length > TD_MAX_SETTING_TEXT)
        return td_error_set("%s: the text has %zu bytes; expected at most %d", __func__, length,
                            TD_MAX_SETTING_TEXT);
    if (valid < length)
        return td_error_set("%s: the text has the byte 0x%02x; expected UTF-8", __func__,
                            (unsigned char)value[valid]);
    return set(saves, __func__, name, json_string(value));
}

bool td_setting_reset(td_Saves *saves, const char *name) {
    return set(saves, __func__, name, json_null());
}

const char *tdi_setting_name(const td_Saves *saves, int index) {
    const tdi_Settings *settings = &saves->settings;
    const char *name;
    json_t *value;
    json_object_foreach(settings->fallbacks, name, value) {
        if (index-- == 0)
            return name;
    }
    json_object_foreach(settings->values, name, value) {
        if (!json_object_get(settings->fallbacks, name) && check_name(saves, "", name) && index-- == 0)
            return name;
    }
    return NULL;
}

int tdi_setting_count(const td_Saves *saves) {
    int count = 0;
    while (count < TD_MAX_SETTINGS && tdi_setting_name(saves, count))
        count++;
    return count;
}

static const char *name_at(const void *saves, int index) {
    return tdi_setting_name(saves, index);
}

bool tdi_setting_show(const td_Saves *saves, const char *name, tdi_TextBuilder *out) {
    const json_t *value = json_object_get(saves->settings.values, name);
    const json_t *fallback = json_object_get(saves->settings.fallbacks, name);
    if (!value && !fallback) {
        td_error_set("there is no setting '%s'", name);
        return tdi_error_add_choices_from(name, name_at, saves, tdi_setting_count(saves));
    }
    tdi_settings_append_value(out, value ? value : fallback);
    tdi_text_append(out, value ? "" : " (default)");
    return !out->failed;
}

bool tdi_setting_parse(td_Saves *saves, const char *name, const char *text) {
    const json_t *fallback = json_object_get(saves->settings.fallbacks, name);
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    bool is_plain = json_is_boolean(value) || json_is_number(value) || json_is_string(value);
    bool ok;
    if (json_is_string(fallback) || (!fallback && (!is_plain || json_is_string(value))))
        ok = td_setting_set_text(saves, name, json_is_string(value) ? json_string_value(value) : text);
    else if (!is_plain || (fallback && !is_same_type(value, fallback)))
        ok = td_error_set("%s cannot be %s; expected %s", name, text, type_of(fallback));
    else
        ok = set(saves, "setting", name, json_incref(value));
    json_decref(value);
    return ok;
}
