#include "cook.h"

#include "host/assets/names.h"
#include "host/cook/config.h"
#include "host/cook/hash.h"
#include "host/cook/rules.h"
#include "host/cook/sources.h"

#include <stdio.h>

typedef struct Search {
    tdi_CookPlan *plan;
    tdi_CookConfig config;
    td_HashMap used; // a set of the hashes of paths
    td_Array *paths;
    bool failed;
} Search;

static bool is_below(const char *path, const char *folder) {
    return strncmp(path, folder, strlen(folder)) == 0 && path[strlen(folder)] == '/';
}

static bool looks_like_asset(const Search *search, const char *path) {
    if (tdi_name_is_no_asset(path) || tdi_path_ends_with(path, ".pack") || is_below(path, "tests"))
        return false;
    return is_below(path, "assets") || tdi_name_is_of_asset(path) ||
           tdi_cook_config_exporter(&search->config, path);
}

static void consider(const char *path, bool is_folder, void *user) {
    Search *search = user;
    uint64_t key = tdi_cook_hash_text(0, path);
    if (is_folder || td_hash_map_get(&search->used, &key) || !looks_like_asset(search, path))
        return;
    const char *copy = tdi_arena_text(&search->plan->arena, path);
    search->failed |= !copy || !td_array_push(search->paths, &copy);
}

bool list_unused(tdi_CookPlan *plan, const tdi_CookResult *result, td_Array *paths) {
    Search search = {plan, .used = td_hash_map(&plan->arena.allocator, sizeof(uint64_t), 0), .paths = paths};
    *paths = td_array(&plan->arena.allocator, sizeof(char *));
    for (int i = 0; i < result->link_count; i++)
        if (!td_hash_map_put(&search.used, &(uint64_t){tdi_cook_hash_text(0, result->links[i].path)}, NULL))
            return false;
    tdi_Sources *sources = tdi_sources_open(plan->options.folder, NULL, false);
    bool ok = sources && tdi_cook_config_read(&search.config, &plan->options, &plan->arena) &&
              tdi_sources_match(sources, "**", consider, &search) && !search.failed;
    tdi_sources_close(sources);
    return ok;
}

// As the game would name it, with or without a part; or as a shell would, from the working folder.
static bool find_file(const tdi_CookOptions *options, const char *text, tdi_Found *found) {
    char file[TDI_MAX_PATH], game[TDI_MAX_PATH], whole[TDI_MAX_PATH];
    const char *part = strrchr(text, '#');
    tdi_Sources *sources = tdi_sources_open(options->folder, options->cache, false);
    if (!sources)
        return false;
    bool ok = tdi_sources_find(sources, (tdi_Mention){.text = text}, found);
    if (!ok && tdi_path_absolute(text, whole) && tdi_path_absolute(options->folder, game) &&
        is_below(whole, game))
        ok = tdi_sources_find(sources, (tdi_Mention){.text = whole + strlen(game) + 1}, found);
    else if (!ok && tdi_path_format(file, "%.*s", (int)(part ? (size_t)(part - text) : strlen(text)), text))
        ok = tdi_sources_find(sources, (tdi_Mention){.text = file}, found);
    char message[TD_MAX_ERROR];
    snprintf(message, sizeof message, "%s", td_error());
    tdi_sources_close(sources);
    return ok || td_error_set("%s", message);
}

static void print_step(const tdi_CookLink *link) {
    printf("%s", link->origin.file);
    if (link->origin.line)
        printf(":%d", link->origin.line);
    if (link->reason)
        printf(" includes %s, by %s\n", link->path, link->reason);
    else
        printf(" %s %s\n", link->is_only_read ? "reads" : "names", link->path);
}

static bool print_chain(const tdi_CookResult *result, int last) {
    td_Array chain = td_array(td_system_allocator(), sizeof(int));
    int link = last;
    while (link >= 0 && td_array_push(&chain, &link))
        link = result->links[link].from;
    bool is_whole = link < 0;
    while (is_whole && td_array_pop(&chain, &link))
        print_step(&result->links[link]);
    td_array_free(&chain);
    if (is_whole && result->links[last].is_only_read)
        printf("%s goes into other assets, and does not ship itself\n", result->links[last].path);
    return is_whole;
}

bool explain_inclusion(const tdi_CookPlan *plan, const tdi_CookResult *result, const char *path) {
    tdi_Found found;
    if (!find_file(&plan->options, path, &found))
        return false;
    for (int i = 0; i < result->link_count; i++)
        if (strcmp(result->links[i].path, found.path) == 0)
            return print_chain(result, i);
    if (tdi_name_is_no_asset(found.path))
        return td_error_set("%s is not an asset", found.path);
    return td_error_set(
        "%s is not included, for nothing reaches it; to ship it, write its whole path in the code "
        "or in an asset, or add it to \"include\" in game.json",
        found.path);
}
