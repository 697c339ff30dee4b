#include "host/assets/plan.h"

#include "base/assets/path.h"
#include "host/assets/literals.h"
#include "host/assets/names.h"
#include "host/compile/cache.h"
#include "host/cook/caches.h"
#include "host/cook/rules.h"
#include "host/cook/sources.h"
#include "host/files/text_file.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_CODE_SIZE (16 << 20)
#define ASSETS "assets/"
#define TESTS "tests/"

typedef struct Planner {
    tdi_CookPlan *plan;
    const tdi_Manifest *manifest;
    tdi_Sources *sources;
    tdi_CacheKey digest;
    tdi_Origin origin;  // of what is being read
    const char *reason; // for the pattern that is being matched
    int matches;
    bool failed; // for lack of memory
} Planner;

static const char *keep(Planner *planner, const char *text) {
    const char *copy = tdi_arena_text(&planner->plan->arena, text);
    planner->failed |= !copy;
    return copy ? copy : "";
}

static void keep_in(Planner *planner, td_Array *texts, const char *text) {
    const char *copy = keep(planner, text);
    planner->failed |= !td_array_push(texts, &copy);
}

static void digest(Planner *planner, const char *text) {
    tdi_cache_key_add(&planner->digest, text, strlen(text));
}

static void add_root(Planner *planner, const char *text, const char *reason) {
    tdi_Root root = {{planner->origin, keep(planner, text)}, reason};
    planner->failed |= !td_array_push(&planner->plan->roots, &root);
    digest(planner, text);
}

static void add_missing_root(Planner *planner, const char *text) {
    add_root(planner, text, NULL);
    if (!planner->failed)
        ((tdi_Root *)planner->plan->roots.items)[planner->plan->roots.count - 1].may_be_absent = true;
}

static void add_problem(Planner *planner, bool is_warning) {
    tdi_CookProblem problem = {keep(planner, td_error()), .is_warning = is_warning};
    planner->failed |= !td_array_push(&planner->plan->problems, &problem);
    planner->plan->error_count += !is_warning;
    digest(planner, problem.message);
}

// Not an ending alone, a format, a pattern, a sentence or an address.
static bool looks_like_path(const char *text) {
    const char *name = text + strlen(text);
    while (name > text && !strchr("/\\", name[-1]))
        name--;
    return name[0] != '.' && !strpbrk(text, "%*?\n") && !strstr(text, "://") && !strstr(text, ": ") &&
           (tdi_name_is_of_asset(text) || (strncmp(text, ASSETS, strlen(ASSETS)) == 0 && strchr(name, '.')));
}

static bool find(Planner *planner, const char *text, tdi_Found *found) {
    return tdi_sources_find(planner->sources, (tdi_Mention){planner->origin, text}, found);
}

// Any other may be a sentence, the end of a path, a file that C writes, or in one of the game's packs.
static bool must_be_asset(Planner *planner, const char *path) {
    const tdi_Manifest *manifest = planner->manifest;
    bool is_whole = tdi_name_is_lua(planner->origin.file) && !manifest->include_count && !strchr(path, ' ');
    return manifest->pack_count == 0 && (is_whole || tdi_sources_recognise(planner->sources, path));
}

static void take_literal(const tdi_Literal *literal, void *user) {
    Planner *planner = user;
    char file[TD_MAX_ASSET_PATH];
    const char *part = strrchr(literal->text, '#');
    if (!strchr(literal->text, '.') && !strchr(literal->text, '/'))
        return;
    planner->origin.line = literal->line;
    snprintf(file, sizeof file, "%s", literal->text);
    tdi_Found found;
    bool is_found = find(planner, file, &found);
    if (!is_found && part && !tdi_name_is_of_asset(file)) {
        file[part - literal->text] = 0;
        is_found = find(planner, file, &found);
    }
    if (tdi_name_is_no_asset(found.path))
        return;
    if (is_found) {
        add_root(planner, file, NULL);
    } else if (!literal->is_piece && looks_like_path(file)) {
        // A bare name may be joined to its folder elsewhere.
        if (found.is_absent && !strpbrk(file, "/\\") && planner->manifest->include_count)
            return;
        if (found.is_absent && must_be_asset(planner, found.path))
            add_missing_root(planner, file);
        else
            add_problem(planner, found.is_absent || !found.path[0]);
    }
}

// What cannot be read is reported when it is loaded or compiled.
static void read_code(Planner *planner, const char *name, const char *full) {
    tdi_FileInfo info;
    bool fits = tdi_file_info(full, &info) && info.size > 0 && info.size <= MAX_CODE_SIZE;
    char *text = !fits ? NULL : tdi_name_is_lua(name) ? tdi_text_file_read(full) : tdi_file_read(full, NULL);
    planner->origin = (tdi_Origin){keep(planner, name)};
    if (text && !(tdi_name_is_lua(name) ? tdi_lua_literals : tdi_c_literals)(text, take_literal, planner))
        planner->failed = true;
    free(text);
}

static void take_file(const char *path, bool is_folder, void *user) {
    Planner *planner = user;
    char full[TDI_MAX_PATH];
    bool is_code = !is_folder && strncmp(path, TESTS, strlen(TESTS)) != 0 &&
                   (tdi_name_is_lua(path) || (planner->manifest->source_count > 0 && tdi_name_is_c(path)));
    if ((!is_folder && !is_code) || !tdi_sources_locate(planner->sources, path, full))
        return;
    if (is_folder)
        keep_in(planner, &planner->plan->folders, full);
    else
        read_code(planner, path, full);
}

// The walk does not come to those outside the folder, or in a hidden one.
static void read_distant_sources(Planner *planner) {
    for (int i = 0; i < planner->manifest->source_count; i++) {
        char tidy[TD_MAX_ASSET_PATH], full[TDI_MAX_PATH];
        if (tdi_asset_path_tidy(NULL, planner->manifest->sources[i].name, tidy) &&
            (tidy[0] == '.' || strstr(tidy, "/.") || strncmp(tidy, TESTS, strlen(TESTS)) == 0) &&
            tdi_manifest_source_path(planner->manifest, i, full))
            read_code(planner, tidy, full);
    }
}

// Or each pack that is written into an included folder would hold the one before.
static bool is_pack(const tdi_Manifest *manifest, const char *path) {
    char tidy[TD_MAX_ASSET_PATH];
    if (tdi_path_ends_with(path, ".pack"))
        return true;
    for (int i = 0; i < manifest->pack_count; i++)
        if (tdi_asset_path_tidy(NULL, manifest->packs[i].text, tidy) && strcmp(tidy, path) == 0)
            return true;
    return false;
}

static void take_match(const char *path, bool is_folder, void *user) {
    Planner *planner = user;
    if (is_folder || tdi_name_is_no_asset(path) || is_pack(planner->manifest, path))
        return;
    add_root(planner, path, planner->reason);
    planner->matches++;
}

static void take_pattern(Planner *planner, tdi_Listed pattern) {
    char reason[TD_MAX_ASSET_PATH + 32];
    snprintf(reason, sizeof reason, "the pattern \"%s\"", pattern.text);
    planner->origin = (tdi_Origin){TDI_MANIFEST_FILE, pattern.line};
    planner->reason = keep(planner, reason);
    planner->matches = 0;
    planner->failed |= !tdi_sources_match(planner->sources, pattern.text, take_match, planner);
    tdi_Found found;
    if (planner->matches > 0)
        return;
    td_error_set("%s:%d: %s includes no file", TDI_MANIFEST_FILE, pattern.line, reason);
    add_problem(planner, true);
    if (!strpbrk(pattern.text, "*?") && find(planner, pattern.text, &found) && found.has_moved)
        add_root(planner, pattern.text, planner->reason);
}

static void take_manifest(Planner *planner) {
    const tdi_Manifest *manifest = planner->manifest;
    planner->origin = (tdi_Origin){TDI_MANIFEST_FILE, manifest->scene.line};
    if (manifest->scene.text)
        add_root(planner, manifest->scene.text, "the first scene");
    for (int i = 0; i < manifest->pack_count; i++) {
        char full[TDI_MAX_PATH];
        planner->failed |= !tdi_path_format(full, "%s/%s", manifest->folder, manifest->packs[i].text);
        keep_in(planner, &planner->plan->packs, full);
    }
}

static bool read_settings(Planner *planner) {
    const char *text = planner->manifest->file.text;
    if (!json_object_get(planner->manifest->file.root, "assets"))
        return true;
    tdi_Node *root = tdi_node_parse(&planner->plan->arena.allocator, TDI_MANIFEST_FILE, text, strlen(text));
    planner->plan->options.settings = root ? tdi_node_get(root, "assets") : NULL;
    return root;
}

// Each copy of a game has its own. It is made only once there is something to cook.
static const char *cache_in_home(Planner *planner) {
    const char *folder = planner->manifest->absolute_folder;
    char home[TDI_MAX_PATH], cache[TDI_MAX_PATH];
    tdi_CacheKey key = {0};
    tdi_cache_key_add(&key, folder, strlen(folder));
    bool ok =
        tdi_path_user_cache(home) && tdi_path_format(cache, "%s/tandem/assets/%016" PRIx64, home, key.low);
    return ok ? keep(planner, cache) : NULL;
}

static bool make_cache(Planner *planner) {
    tdi_CookPlan *plan = planner->plan;
    char cache[TDI_MAX_PATH];
    if (plan->options.cache && (plan->roots.count == 0 ||
                                tdi_cook_cache_make(plan->options.cache, planner->manifest->absolute_folder)))
        return true;
    plan->is_cache_temporary = tdi_folder_make_temporary("tandem-", cache);
    plan->options.cache = plan->is_cache_temporary ? keep(planner, cache) : NULL;
    return plan->is_cache_temporary;
}

static bool gather(Planner *planner) {
    const tdi_Manifest *manifest = planner->manifest;
    tdi_CookOptions *options = &planner->plan->options;
    options->folder = keep(planner, manifest->folder);
    options->cache = cache_in_home(planner);
    planner->sources = tdi_sources_open_for_paths(manifest->folder, options->cache);
    if (!planner->sources)
        return false;
    digest(planner, manifest->file.text);
    take_manifest(planner);
    planner->failed |= !tdi_sources_match(planner->sources, "**", take_file, planner);
    read_distant_sources(planner);
    for (int i = 0; i < manifest->include_count; i++)
        take_pattern(planner, manifest->include[i]);
    bool closed = tdi_sources_close(planner->sources);
    return closed && read_settings(planner) && make_cache(planner) &&
           (!planner->failed || td_error_set("%s: out of memory", manifest->folder));
}

tdi_CookPlan *tdi_cook_plan(const tdi_Manifest *manifest, const char *profile) {
    td_Allocator *heap = td_system_allocator();
    tdi_CookPlan *plan = malloc(sizeof *plan);
    if (!plan) {
        td_error_set("%s: out of memory", manifest->folder);
        return NULL;
    }
    *plan = (tdi_CookPlan){.problems = td_array(heap, sizeof(tdi_CookProblem)),
                           .folders = td_array(heap, sizeof(char *)),
                           .packs = td_array(heap, sizeof(char *)),
                           .roots = td_array(heap, sizeof(tdi_Root)),
                           .arena = tdi_arena(TDI_MAX_COOKING_MEMORY)};
    Planner planner = {plan, manifest};
    plan->options.profile = profile ? keep(&planner, profile) : NULL;
    if (!gather(&planner)) {
        tdi_cook_plan_free(plan);
        return NULL;
    }
    plan->options.roots = plan->roots.items;
    plan->options.root_count = plan->roots.count;
    plan->digest = planner.digest.low;
    return plan;
}

void tdi_cook_plan_free(tdi_CookPlan *plan) {
    if (!plan)
        return;
    if (plan->is_cache_temporary)
        tdi_folder_remove(plan->options.cache);
    td_array_free(&plan->problems);
    td_array_free(&plan->folders);
    td_array_free(&plan->packs);
    td_array_free(&plan->roots);
    tdi_arena_free(&plan->arena);
    free(plan);
}

int tdi_cook_plan_log(const tdi_CookPlan *plan) {
    const tdi_CookProblem *problems = plan->problems.items;
    for (int i = 0; i < plan->problems.count; i++)
        td_log(problems[i].is_warning ? TD_LOG_WARNING : TD_LOG_ERROR, "%s", problems[i].message);
    return plan->error_count;
}

bool tdi_cook_plan_is_empty(const tdi_CookPlan *plan) {
    return plan->roots.count == 0 && plan->problems.count == 0 && plan->packs.count == 0;
}
