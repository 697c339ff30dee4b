#include "host/cook/config.h"

#include "base/core/bits.h"
#include "host/cook/hash.h"
#include "host/cook/pattern.h"
#include "host/cook/rules.h"

enum {
    MAX_SETTING_KEYS = 128,
    DEFAULT_TIMEOUT_S = 120,
    MAX_TIMEOUT_S = 86400,
};

static const tdi_Profile built_in[] = {
    {"default", 1, 16384, 48000, 2, 9},
    {"draft", 0.5f, 2048, 22050, 1, 1},
};

static bool read_whole(const tdi_Node *record, const char *key, int least, int most, int *out) {
    const tdi_Node *node = tdi_node_get(record, key);
    if (!node)
        return true;
    if (node->kind != TD_DATA_INTEGER || node->integer < least || node->integer > most)
        return tdi_node_expected(node, key, "a whole number from %d to %d", least, most);
    *out = (int)node->integer;
    return true;
}

static bool check_number(const tdi_Node *node, double least, double most) {
    return !node ||
           (tdi_node_is_number(node) && tdi_node_to_number(node) >= least &&
            tdi_node_to_number(node) <= most) ||
           tdi_node_expected(node, node->key, "a number from %s to %s", TDI_F64_TEXT(least),
                             TDI_F64_TEXT(most));
}

static bool check_pixels_per_metre(const tdi_Node *node) {
    return check_number(node, 0.001, 1e6);
}

static bool check_record(const tdi_Node *node) {
    return !node || node->kind == TD_DATA_RECORD || tdi_node_expected(node, node->key, "an object");
}

// One that the game names changes the built-in profile of that name, or else the built-in default.
static bool read_profile(const tdi_Node *node, const char *name, tdi_Profile *profile) {
    static const char *const keys[] = {"texture_scale",  "max_texture_size", "sound_rate",
                                       "sound_channels", "compression",      NULL};
    *profile = built_in[strcmp(name, built_in[1].name) == 0];
    profile->name = name;
    if (!node)
        return true;
    const tdi_Node *scale = tdi_node_get(node, "texture_scale");
    if (!tdi_node_check_keys(node, "the profile", keys) || !check_number(scale, 0.01, 1))
        return false;
    if (scale)
        profile->texture_scale = (float)tdi_node_to_number(scale);
    return read_whole(node, "max_texture_size", 16, 16384, &profile->max_texture_size) &&
           read_whole(node, "sound_rate", 8000, 192000, &profile->sound_rate) &&
           read_whole(node, "sound_channels", 1, 2, &profile->sound_channels) &&
           read_whole(node, "compression", 0, 19, &profile->compression);
}

static const char *profile_name_at(const void *user, int index) {
    const tdi_Node *profiles = user;
    if (index >= TD_COUNT(built_in))
        return profiles->items[index - TD_COUNT(built_in)]->key;
    return tdi_node_get(profiles, built_in[index].name) ? NULL : built_in[index].name;
}

static bool read_profiles(tdi_CookConfig *config, const tdi_Node *profiles, const char *name) {
    if (!check_record(profiles))
        return false;
    int count = profiles ? profiles->count : 0;
    for (int i = 0; i < count; i++)
        if (!read_profile(profiles->items[i], profiles->items[i]->key, &config->profile))
            return false;
    const char *standard = built_in[0].name;
    name = name ? name : standard;
    const tdi_Node *chosen = tdi_node_get(profiles, name);
    if (!chosen && strcmp(name, standard) != 0 && strcmp(name, built_in[1].name) != 0) {
        td_error_set("unknown profile '%s'", name);
        return tdi_error_add_choices_from(name, profile_name_at, profiles, TD_COUNT(built_in) + count);
    }
    config->default_profile = built_in[0];
    return read_profile(chosen, name, &config->profile);
}

uint64_t tdi_cook_profile_hash(const tdi_Profile *profile) {
    const uint32_t fields[] = {tdi_f32_bits(profile->texture_scale), (uint32_t)profile->max_texture_size,
                               (uint32_t)profile->sound_rate, (uint32_t)profile->sound_channels,
                               (uint32_t)profile->compression};
    return tdi_cook_hash(0, fields, sizeof fields);
}

static int add_keys(const char **keys, int count, const tdi_Rule *rule) {
    for (const char *const *key = rule->settings; key && *key && count < MAX_SETTING_KEYS; key++) {
        int i = 0;
        while (i < count && strcmp(keys[i], *key) != 0)
            i++;
        if (i == count)
            keys[count++] = *key;
    }
    return count;
}

bool tdi_cook_config_check_settings(const tdi_CookConfig *config, const tdi_Node *settings,
                                    const tdi_Rule *rule) {
    const char *keys[MAX_SETTING_KEYS + 1] = {TDI_PIXELS_PER_METRE};
    if (rule)
        add_keys(keys, 1, rule);
    for (int i = 0, count = 1; !rule && tdi_rule_at(config->rules, i); i++)
        count = add_keys(keys, count, tdi_rule_at(config->rules, i));
    return tdi_node_check_keys(settings, settings->key ? settings->key : "the file", keys) &&
           check_pixels_per_metre(tdi_node_get(settings, TDI_PIXELS_PER_METRE));
}

static const char *tidy_pattern(const char *pattern, tdi_Origin origin, tdi_Arena *arena) {
    char tidy[TD_MAX_ASSET_PATH];
    return tdi_pattern_tidy(pattern, tidy) || tdi_origin_blame(origin) ? tdi_arena_text(arena, tidy) : NULL;
}

static bool read_patterns(tdi_CookConfig *config, tdi_Arena *arena) {
    if (!config->patterns)
        return true;
    if (!check_record(config->patterns) ||
        !(config->tidy_patterns = tdi_arena_zeroed(arena, (size_t)config->patterns->count, sizeof(char *))))
        return false;
    for (int i = 0; i < config->patterns->count; i++) {
        const tdi_Node *settings = config->patterns->items[i];
        if (!(config->tidy_patterns[i] = tidy_pattern(settings->key, settings->origin, arena)) ||
            !tdi_cook_config_check_settings(config, settings, NULL))
            return false;
    }
    return true;
}

const tdi_Node *tdi_cook_config_setting(const tdi_CookConfig *config, const char *path, const char *key) {
    for (int i = config->patterns ? config->patterns->count : 0; i-- > 0;) {
        const tdi_Node *settings = config->patterns->items[i], *value = tdi_node_get(settings, key);
        if (value && tdi_tidy_pattern_matches(config->tidy_patterns[i], path))
            return value;
    }
    return strcmp(key, TDI_PIXELS_PER_METRE) == 0 ? config->pixels_per_metre : NULL;
}

static bool check_texts(const tdi_Node *list, int least, const char *expected) {
    if (list->kind != TD_DATA_LIST || list->count < least)
        return tdi_node_expected(list, list->key, "%s", expected);
    for (int i = 0; i < list->count; i++)
        if (list->items[i]->kind != TD_DATA_TEXT)
            return tdi_node_expected(list->items[i], "an item", "text");
    return true;
}

static bool is_ending(const tdi_Node *node) {
    return node->kind == TD_DATA_TEXT && node->text[0] == '.' && node->text[1] && strlen(node->text) < 64 &&
           !strpbrk(node->text, "/\\*?:");
}

static bool read_exporter(const tdi_Node *node, tdi_Exporter *exporter, tdi_Arena *arena) {
    static const char *const keys[] = {"match", "run", "output", "inputs", "timeout", "version", NULL};
    if (!tdi_node_check_keys(node, "the rule", keys))
        return false;
    const tdi_Node *match = tdi_node_get(node, "match"), *run = tdi_node_get(node, "run");
    const tdi_Node *output = tdi_node_get(node, "output"), *inputs = tdi_node_get(node, "inputs");
    const tdi_Node *timeout = tdi_node_get(node, "timeout");
    if (!match || !run || !output) {
        td_error_set("the rule has no \"%s\"; expected \"match\", \"run\" and \"output\"",
                     keys[!match ? 0 : 1 + !!run]);
        return tdi_origin_blame(node->origin);
    }
    if (match->kind != TD_DATA_TEXT)
        return tdi_node_expected(match, "match", "an ending such as \".psd\", or a pattern");
    const char *pattern = NULL;
    if (!is_ending(match) && !(pattern = tidy_pattern(match->text, match->origin, arena)))
        return false;
    if (!is_ending(output))
        return tdi_node_expected(output, "output", "the ending of what the program writes, such as \".png\"");
    if (!check_texts(run, 1, "a list of the program and its arguments, for there is no shell") ||
        (inputs && !check_texts(inputs, 0, "a list of paths")) || !check_number(timeout, 0.01, MAX_TIMEOUT_S))
        return false;
    double seconds = timeout ? tdi_node_to_number(timeout) : DEFAULT_TIMEOUT_S;
    *exporter = (tdi_Exporter){node, match, run, inputs, pattern, output->text, (int)(seconds * 1000 + 0.5)};
    return true;
}

static bool read_exporters(tdi_CookConfig *config, const tdi_Node *rules, tdi_Arena *arena) {
    if (rules && rules->kind != TD_DATA_LIST)
        return tdi_node_expected(rules, "rules", "a list");
    if (!rules || !rules->count)
        return true;
    config->exporters = tdi_arena_zeroed(arena, (size_t)rules->count, sizeof(tdi_Exporter));
    for (int i = 0; config->exporters && i < rules->count; i++)
        if (!read_exporter(rules->items[i], &config->exporters[config->exporter_count++], arena))
            return false;
    return config->exporters;
}

const tdi_Exporter *tdi_cook_config_exporter(const tdi_CookConfig *config, const char *path) {
    for (int i = 0; i < config->exporter_count; i++) {
        const tdi_Exporter *exporter = &config->exporters[i];
        if (exporter->pattern ? tdi_tidy_pattern_matches(exporter->pattern, path)
                              : tdi_path_ends_with(path, exporter->match->text))
            return exporter;
    }
    return NULL;
}

bool tdi_cook_config_read(tdi_CookConfig *config, const tdi_CookOptions *options, tdi_Arena *arena) {
    const tdi_Node *assets = options->settings;
    *config = (tdi_CookConfig){tdi_node_get(assets, TDI_PIXELS_PER_METRE), tdi_node_get(assets, "settings"),
                               .rules = options->rules};
    return check_pixels_per_metre(config->pixels_per_metre) && read_patterns(config, arena) &&
           read_profiles(config, tdi_node_get(assets, "profiles"), options->profile) &&
           read_exporters(config, tdi_node_get(assets, "rules"), arena);
}
