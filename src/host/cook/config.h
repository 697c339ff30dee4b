// What "assets" in game.json tells the cook: settings by pattern, profiles, and the game's own rules.
#pragma once

#include "host/cook/arena.h"
#include "host/cook/cook.h"

#define TDI_PIXELS_PER_METRE "pixels_per_metre"

// A program that turns a file into one that the engine can cook.
typedef struct tdi_Exporter {
    const tdi_Node *whole;
    const tdi_Node *match, *run;
    const tdi_Node *inputs; // may be null
    const char *pattern;    // tidy; null where `match` is an ending
    const char *output;     // an ending
    int timeout_ms;
} tdi_Exporter;

typedef struct tdi_CookConfig {
    const tdi_Node *pixels_per_metre, *patterns; // may be null
    const char **tidy_patterns;
    const tdi_Rule *const *rules; // as tdi_CookOptions has them
    tdi_Profile profile, default_profile;
    tdi_Exporter *exporters;
    int exporter_count;
} tdi_CookConfig;

bool tdi_cook_config_read(tdi_CookConfig *config, const tdi_CookOptions *options, tdi_Arena *arena);

// Null for a file that the engine reads by itself. The first that matches wins.
const tdi_Exporter *tdi_cook_config_exporter(const tdi_CookConfig *config, const char *path);

// The value that game.json gives a file, or null. Of several patterns the last wins.
const tdi_Node *tdi_cook_config_setting(const tdi_CookConfig *config, const char *path, const char *key);

// Refuses keys that `rule` does not take, or with null that no rule takes.
bool tdi_cook_config_check_settings(const tdi_CookConfig *config, const tdi_Node *settings,
                                    const tdi_Rule *rule);

// Of all but its name.
uint64_t tdi_cook_profile_hash(const tdi_Profile *profile);
