// The "actions" of game.json.
#include "host/game/manifest.h"

#include "base/core/assert.h"

#include <string.h>

static const char default_actions[] =
    "{\"move\": {\"left\": [\"a\", \"left\"], \"right\": [\"d\", \"right\"],"
    "            \"down\": [\"s\", \"down\"], \"up\": [\"w\", \"up\"]},"
    " \"confirm\": {\"button\": [\"space\", \"enter\"]},"
    " \"cancel\": {\"button\": [\"escape\", \"backspace\"]},"
    " \"click\": {\"button\": \"mouse_left\"}}";

static const char *const shape_names[] = {"a button", "an axis", "a vector"};
static const char *const part_names[] = {"button", "negative", "positive", "left",
                                         "right",  "down",     "up",       NULL};

// In the order of `part_names`.
static const struct {
    tdi_ActionShape shape;
    td_Vec2 push;
} parts[] = {
    {TDI_ACTION_BUTTON, {1, 0}},  {TDI_ACTION_AXIS, {-1, 0}},  {TDI_ACTION_AXIS, {1, 0}},
    {TDI_ACTION_VECTOR, {-1, 0}}, {TDI_ACTION_VECTOR, {1, 0}}, {TDI_ACTION_VECTOR, {0, -1}},
    {TDI_ACTION_VECTOR, {0, 1}},
};

static bool read_keys(tdi_Manifest *manifest, const tdi_Json *keys, tdi_Binding binding) {
    for (int i = 0; i < tdi_json_item_count(keys); i++) {
        tdi_Json key = tdi_json_item(keys, i);
        if (!json_is_string(key.value))
            return tdi_json_expected(&key, "a key's name in quotes, such as \"space\"");
        binding.key = td_key_find(json_string_value(key.value));
        if (!binding.key)
            return tdi_json_blame(&key);
        if (manifest->binding_count == TD_MAX_BINDINGS)
            return tdi_json_expected(&key, "at most %d keys in all", TD_MAX_BINDINGS);
        manifest->bindings[manifest->binding_count++] = binding;
    }
    return true;
}

static bool read_slots(tdi_Manifest *manifest, const tdi_Json *json, int number) {
    tdi_Action *action = &manifest->actions[number];
    bool has_shape = false;
    if (tdi_json_item_count(json) > TD_MAX_PLAYERS)
        return tdi_json_expected(json, "one for at most %d player slots", TD_MAX_PLAYERS);
    for (int player = 0; player < tdi_json_item_count(json); player++) {
        tdi_Json slot = tdi_json_item(json, player);
        if (!json_is_object(slot.value))
            return tdi_json_expected(&slot, "an object such as {\"button\": \"space\"}");
        if (!tdi_json_object(&slot, part_names))
            return false;
        for (int part = 0; part < TD_COUNT(parts); part++) {
            tdi_Json keys = tdi_json_member(&slot, part_names[part]);
            if (!keys.value)
                continue;
            if (has_shape && action->shape != parts[part].shape) {
                td_error_set("this is a part of %s, but '%s' is already %s", shape_names[parts[part].shape],
                             action->name, shape_names[action->shape]);
                return tdi_json_blame(&keys);
            }
            has_shape = true;
            action->shape = parts[part].shape;
            if (!read_keys(manifest, &keys, (tdi_Binding){player, number, .push = parts[part].push}))
                return false;
        }
    }
    return true;
}

static bool read_action(tdi_Manifest *manifest, const tdi_Json *json) {
    if (manifest->action_count == TD_MAX_ACTIONS) {
        td_error_set("too many actions; the most is %d", TD_MAX_ACTIONS);
        return tdi_json_blame(json);
    }
    size_t length = strspn(json->key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    if (length == 0 || length > TD_MAX_ID_LITERAL || json->key[length] || json->key[0] <= '9') {
        td_error_set("an action's name is 1 to %d letters, digits and '_', and does not start with a digit",
                     TD_MAX_ID_LITERAL);
        return tdi_json_blame(json);
    }
    manifest->actions[manifest->action_count].name = json->key;
    return read_slots(manifest, json, manifest->action_count++);
}

bool tdi_manifest_read_actions(tdi_Manifest *manifest, const tdi_Json *root) {
    tdi_Json actions = tdi_json_member(root, "actions");
    if (!actions.value) {
        if (!tdi_json_open_text(&manifest->default_actions, "the default actions", default_actions))
            return false;
        actions = tdi_json_root(&manifest->default_actions);
    }
    if (!json_is_object(actions.value))
        return tdi_json_expected(&actions, "an object such as {\"jump\": {\"button\": \"space\"}}");
    for (int i = 0; i < tdi_json_count(&actions); i++) {
        tdi_Json action = tdi_json_child(&actions, i);
        if (!read_action(manifest, &action))
            return false;
    }
    return true;
}

bool tdi_manifest_declare_actions(const tdi_Manifest *manifest, td_World *world) {
    for (int i = 0; i < manifest->action_count; i++) {
        int number = td_action(world, manifest->actions[i].name);
        if (number < 0)
            return td_error_set("%s: %s", manifest->path, td_error());
        TD_ASSERT(number == i);
    }
    return true;
}

bool tdi_manifest_bind_keys(const tdi_Manifest *manifest, td_Engine *engine) {
    // This names each action to the engine, so that a view can also bind one that has no keys yet.
    for (int i = 0; i < manifest->action_count; i++)
        if (!td_engine_unbind(engine, 0, manifest->actions[i].name))
            return false;
    for (int i = 0; i < manifest->binding_count; i++) {
        tdi_Binding binding = manifest->bindings[i];
        if (!td_engine_bind(engine, binding.player, manifest->actions[binding.action].name, binding.key,
                            binding.push))
            return false;
    }
    return true;
}
