// The errors and warnings of a cook, in the order in which their files were reached.
#include "host/cook/hash.h"
#include "host/cook/pattern.h"
#include "host/cook/rules.h"
#include "host/cook/state.h"

#include <stdio.h>

enum {
    LONGEST_CHAIN = 8
};

static void append_step(tdi_TextBuilder *text, const tdi_CookLink *link) {
    if (link->reason)
        tdi_text_printf(text, "%s%s", link->reason, link->origin.file ? " in " : "");
    if (link->origin.file)
        tdi_text_append(text, link->origin.file);
    if (link->origin.file && link->origin.line)
        tdi_text_printf(text, ":%d", link->origin.line);
}

// A long chain keeps its start and its root.
static void append_chain(tdi_TextBuilder *text, const tdi_CookLink *links, int link) {
    int steps = 0;
    for (; link >= 0 && (links[link].origin.file || links[link].reason); link = links[link].from, steps++)
        if (steps < LONGEST_CHAIN || links[link].from < 0) {
            tdi_text_append(text, steps == 0              ? " (from "
                                  : steps > LONGEST_CHAIN ? ", ..., from "
                                                          : ", from ");
            append_step(text, &links[link]);
        }
    if (steps)
        tdi_text_append_char(text, ')');
}

void tdi_cook_add_problem(tdi_Cook *cook, tdi_CookProblem problem, int link) {
    uint64_t key = tdi_cook_hash_text(problem.is_warning, problem.message);
    if (td_hash_map_get(&cook->said, &key) || !tdi_cook_got(cook, td_hash_map_put(&cook->said, &key, NULL)))
        return;
    tdi_TextBuilder text = {&cook->arena.allocator};
    size_t first_line = strcspn(problem.message, "\n");
    tdi_text_append_n(&text, problem.message, first_line);
    if (!cook->options.leaves_no_trace || (link >= 0 && cook->result.links[link].from >= 0))
        append_chain(&text, cook->links.items, link);
    tdi_text_append(&text, problem.message + first_line);
    problem.message = text.data;
    if (!tdi_cook_got(cook, text.failed ? NULL : td_array_push(&cook->problems, &problem)))
        return;
    cook->result.problems = cook->problems.items;
    cook->result.problem_count = cook->problems.count;
    cook->result.error_count += !problem.is_warning;
}

static const char *part_name_at(const void *outcome, int index) {
    const tdi_Made *products = ((const tdi_Outcome *)outcome)->products.items;
    const char *sign = strrchr(products[index].entry.path, '#');
    return sign ? sign + 1 : NULL;
}

static bool check_part(const tdi_Cook *cook, const tdi_Edge *edge) {
    int index = edge->part && edge->path ? tdi_cook_index(&cook->unit_by_path, edge->path) : -1;
    const tdi_Outcome *outcome = index < 0 ? NULL : ((const tdi_Unit *)cook->units.items)[index].outcome;
    if (!outcome || outcome->has_failed)
        return true;
    const tdi_Made *products = outcome->products.items;
    td_Asset id = tdi_asset_part(edge->id, edge->part);
    for (int i = 0; i < outcome->products.count; i++)
        if (products[i].entry.id == id)
            return true;
    td_error_set("%s has no part '%s'", edge->path, edge->part);
    if (outcome->products.count > 1)
        tdi_error_add_choices_from(edge->part, part_name_at, outcome, outcome->products.count);
    return tdi_origin_blame(edge->origin);
}

// Null if it failed.
static const tdi_AssetEntry *main_entry(const tdi_Unit *unit) {
    const tdi_Outcome *outcome = unit ? unit->outcome : NULL;
    for (int i = 0; outcome && !outcome->has_failed && i < outcome->products.count; i++) {
        const tdi_Made *made = td_array_at(&outcome->products, i);
        if (made->entry.id == unit->id)
            return &made->entry;
    }
    return NULL;
}

// All that a map needs is pictures, but only a file's own rule and settings decide what it becomes.
static bool check_picture(const tdi_Cook *cook, const tdi_Unit *unit, const tdi_Edge *edge) {
    const tdi_AssetEntry *map = edge->path && !edge->is_read ? main_entry(unit) : NULL;
    int index = map && map->kind == TD_ASSET_MAP ? tdi_cook_index(&cook->unit_by_path, edge->path) : -1;
    const tdi_AssetEntry *entry = index < 0 ? NULL : main_entry((const tdi_Unit *)cook->units.items + index);
    for (int i = 0; entry && entry->kind != TD_ASSET_IMAGE && i < map->need_count; i++)
        if (map->needs[i] == entry->id)
            return td_error_set("%s is no picture; expected %s", edge->path,
                                entry->kind == TD_ASSET_SHEET ? "one without the setting \"sheet\""
                                                              : "a .png, .jpg or .aseprite file") ||
                   tdi_origin_blame(edge->origin);
    return true;
}

// The link of the file that a message starts with, if the unit read it; else the unit's own.
static int link_for(const tdi_Cook *cook, const tdi_Unit *unit, const char *message) {
    if (!unit)
        return -1;
    char file[TD_MAX_ASSET_PATH];
    snprintf(file, sizeof file, "%.*s", (int)strcspn(message, ":"), message);
    int link = tdi_cook_index(&cook->link_by_path, file);
    return link >= 0 ? link : unit->link;
}

static void report_edge(tdi_Cook *cook, const tdi_Unit *unit, const tdi_Edge *edge) {
    if (edge->problem)
        tdi_cook_add_problem(cook, (tdi_CookProblem){edge->problem, NULL, edge->is_warning},
                             link_for(cook, unit, edge->problem));
    if (!check_part(cook, edge))
        tdi_cook_add_problem(cook, (tdi_CookProblem){td_error()}, link_for(cook, unit, td_error()));
    if (!check_picture(cook, unit, edge))
        tdi_cook_add_problem(cook, (tdi_CookProblem){td_error(), NULL, cook->options.forgives_missing},
                             link_for(cook, unit, td_error()));
}

static void report_unit(tdi_Cook *cook, const tdi_Unit *unit) {
    for (int i = 0; unit->outcome && i < unit->outcome->remarks.count; i++) {
        const tdi_Remark *remark = td_array_at(&unit->outcome->remarks, i);
        tdi_CookProblem problem = {remark->message, remark->is_warning ? NULL : unit->path,
                                   remark->is_warning};
        tdi_cook_add_problem(cook, problem, link_for(cook, unit, remark->message));
    }
    for (int i = 0; i < unit->edges.count; i++)
        report_edge(cook, unit, td_array_at(&unit->edges, i));
}

static void warn(tdi_Cook *cook) {
    tdi_cook_add_problem(cook, (tdi_CookProblem){td_error(), .is_warning = true}, -1);
}

static bool has_entry(const tdi_FolderList *list, const char *name, size_t length) {
    int low = 0;
    for (int high = list->count; low < high;) {
        int middle = low + (high - low) / 2;
        if (strncmp(list->entries[middle].name, name, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < list->count && strncmp(list->entries[low].name, name, length) == 0 &&
           !list->entries[low].name[length];
}

// Looks once in the folder of `path`, for settings whose file is not there.
static void find_orphans_beside(tdi_Cook *cook, td_HashMap *seen, const char *path) {
    int length = (int)(tdi_path_last_part(path) - path);
    uint64_t key = tdi_cook_hash(0, path, (size_t)length);
    char folder[TDI_MAX_PATH];
    tdi_FolderList list;
    if (td_hash_map_get(seen, &key) || !td_hash_map_put(seen, &key, NULL) ||
        !tdi_path_format(folder, "%s/%.*s", cook->options.folder, length, path) ||
        !tdi_folder_list(folder, &list))
        return;
    for (int i = 0; i < list.count; i++) {
        const char *name = list.entries[i].name;
        if (name[0] == '.' || list.entries[i].is_folder || !tdi_path_ends_with(name, TDI_SETTINGS_ENDING))
            continue;
        size_t stem = strlen(name) - strlen(TDI_SETTINGS_ENDING);
        if (strcmp(name + stem, TDI_SETTINGS_ENDING) != 0)
            td_error_set("%.*s%s: it is not used; expected the ending " TDI_SETTINGS_ENDING " in lower case",
                         length, path, name);
        else if (!has_entry(&list, name, stem))
            td_error_set(
                "%.*s%s: there is no %.*s beside it; name it after its file, ending and all, or remove it",
                length, path, name, (int)stem, name);
        else
            continue;
        warn(cook);
    }
    tdi_folder_list_free(&list);
}

static void find_orphans(tdi_Cook *cook) {
    td_HashMap seen = td_hash_map(&cook->arena.allocator, sizeof(uint64_t), 0);
    for (int i = 0; i < cook->result.asset_count; i++) {
        const tdi_Unit *unit = td_array_at(&cook->units, i);
        int count = 0;
        const char *const *former = tdi_sources_former_paths(cook->sources, unit->id, &count);
        find_orphans_beside(cook, &seen, unit->path);
        for (int k = 0; k < count; k++)
            find_orphans_beside(cook, &seen, former[k]);
    }
}

static void find_idle_patterns(tdi_Cook *cook) {
    const tdi_Node *patterns = cook->config.patterns;
    for (int i = 0; patterns && i < patterns->count; i++) {
        const tdi_Node *settings = patterns->items[i];
        int k = 0;
        while (k < cook->links.count &&
               !tdi_tidy_pattern_matches(cook->config.tidy_patterns[i], cook->result.links[k].path))
            k++;
        if (k < cook->links.count)
            continue;
        td_error_set("the settings for \"%s\" match no file that the game uses", settings->key);
        tdi_origin_blame(settings->origin);
        warn(cook);
    }
}

void tdi_cook_gather_problems(tdi_Cook *cook) {
    for (int i = 0; i < cook->root_edges.count; i++)
        report_edge(cook, NULL, td_array_at(&cook->root_edges, i));
    for (int i = 0; i < cook->result.asset_count; i++)
        report_unit(cook, td_array_at(&cook->units, i));
    if (cook->options.leaves_no_trace)
        return;
    find_orphans(cook);
    if (!cook->result.error_count) // a broken file hides what it leads to
        find_idle_patterns(cook);
}
