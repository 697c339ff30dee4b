#include "host/cook/rules.h"

#include "host/import/aseprite/aseprite.h"
#include "host/import/image/image.h"
#include "host/import/scene/scene.h"
#include "host/import/sound/sound.h"
#include "host/import/table/table.h"
#include "host/import/tiled/tiled.h"
#include "tandem/sort.h"

// Rules may share an ending, if all but one of them have `claims`.
static const tdi_Rule *const engine_rules[] = {
    &tdi_aseprite_rule, &tdi_image_rule,     &tdi_tiled_rule,      &tdi_tiled_json_rule, &tdi_tiled_xml_rule,
    &tdi_sound_rule,    &tdi_csv_table_rule, &tdi_json_table_rule, &tdi_scene_rule,
};

static tdi_Linker *const linkers[TDI_ASSET_KINDS] = {
    [TD_ASSET_IMAGE] = tdi_image_link,
};

static bool copy_bytes(tdi_Cooking *cooking, const tdi_Input *input) {
    return tdi_cooking_emit(
        cooking, &(tdi_Product){.kind = TD_ASSET_BYTES, .bytes = input->bytes, .size = input->size});
}

static const tdi_Rule bytes_rule = {.name = "bytes", .version = 1, .compile = copy_bytes};

const tdi_Rule *tdi_rule_at(const tdi_Rule *const *extra, int index) {
    for (; extra && *extra; extra++, index--)
        if (index == 0)
            return *extra;
    return index < TD_COUNT(engine_rules) ? engine_rules[index] : NULL;
}

tdi_Linker *tdi_linker_for(td_AssetKind kind) {
    return linkers[kind];
}

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool tdi_path_ends_with(const char *path, const char *ending) {
    size_t length = strlen(path), wanted = strlen(ending);
    if (wanted > length)
        return false;
    for (path += length - wanted; *ending; path++, ending++)
        if (lower(*path) != lower(*ending))
            return false;
    return true;
}

// 0 if none fits.
static int longest_ending(const tdi_Rule *rule, const char *path) {
    size_t longest = 0;
    for (const char *const *ending = rule->endings; ending && *ending; ending++)
        if (strlen(*ending) > longest && tdi_path_ends_with(path, *ending))
            longest = strlen(*ending);
    return (int)longest;
}

static int compare_rules(const void *a, const void *b, void *path) {
    const tdi_Rule *first = *(const tdi_Rule *const *)a, *second = *(const tdi_Rule *const *)b;
    int order = longest_ending(second, path) - longest_ending(first, path);
    return order ? order : !first->claims - !second->claims;
}

tdi_Candidates tdi_rules_for(const tdi_Rule *const *extra, const char *path) {
    tdi_Candidates found = {0};
    const tdi_Rule *rule;
    for (int i = 0; found.count < TDI_MAX_CANDIDATES - 1 && (rule = tdi_rule_at(extra, i)); i++)
        if (longest_ending(rule, path))
            found.rules[found.count++] = rule;
    td_sort(found.rules, found.count, sizeof(const tdi_Rule *), compare_rules, (void *)path);
    found.rules[found.count++] = &bytes_rule;
    return found;
}

const tdi_Rule *tdi_rules_choose(const tdi_Candidates *candidates, const tdi_Input *input) {
    const tdi_Rule *const *rule = candidates->rules;
    while ((*rule)->claims && !(*rule)->claims(input))
        rule++;
    return *rule;
}
