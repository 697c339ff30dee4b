#include "host/cook/pattern.h"

#include "base/assets/path.h"

#include <stdio.h>
#include <string.h>

static bool ends_name(char letter) {
    return letter == '/' || !letter;
}

static const char *next_name(const char *text) {
    text += strcspn(text, "/");
    return *text ? text + 1 : text;
}

// Here and below only the last star is ever tried again, so no pattern is slow.
static bool name_matches(const char *pattern, const char *name) {
    const char *after_star = NULL, *resume = NULL;
    while (!ends_name(*name)) {
        if (*pattern == '*') {
            after_star = ++pattern;
            resume = name;
        } else if (*pattern == '?' && (*name & 0xc0) != 0x80) {
            pattern++;
            for (name++; (*name & 0xc0) == 0x80;)
                name++;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++resume;
        } else {
            return false;
        }
    }
    return ends_name(pattern[strspn(pattern, "*")]);
}

bool tdi_tidy_pattern_matches(const char *pattern, const char *path) {
    const char *after_stars = NULL, *resume = NULL;
    while (*pattern) {
        if (pattern[0] == '*' && pattern[1] == '*' && pattern != after_stars) {
            // "**.png" is short for "**/*.png".
            after_stars = pattern = ends_name(pattern[2]) ? next_name(pattern) : pattern + 1;
            resume = path;
            if (pattern[0] == '*' && pattern[1] == '*')
                after_stars = NULL;
        } else if (*path && name_matches(pattern, path)) {
            pattern = next_name(pattern);
            path = next_name(path);
        } else if (after_stars && *resume) {
            pattern = after_stars;
            path = resume = next_name(resume);
        } else {
            return false;
        }
    }
    return true;
}

bool tdi_pattern_tidy(const char *pattern, char tidy[TD_MAX_ASSET_PATH]) {
    char anywhere[TD_MAX_ASSET_PATH + 4];
    bool is_anywhere = strpbrk(pattern, "*?") && !strpbrk(pattern, "/\\");
    snprintf(anywhere, sizeof anywhere, "**/%s", pattern);
    if (!pattern[0])
        return td_error_set("a pattern is empty; expected one such as \"assets/ui/*.png\"");
    return tdi_asset_path_tidy(NULL, is_anywhere ? anywhere : pattern, tidy) &&
           (!tdi_asset_path_leaves(tidy) ||
            td_error_set("\"%s\" leaves the game's folder; expected files inside it", pattern));
}

bool tdi_pattern_check(const char *pattern) {
    return tdi_pattern_tidy(pattern, (char[TD_MAX_ASSET_PATH]){0});
}
