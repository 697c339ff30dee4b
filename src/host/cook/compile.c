// One file, from its bytes to its outcome.
#include "host/cook/cooking.h"
#include "host/cook/hash.h"
#include "host/cook/rules.h"

#include <stdio.h>

enum {
    STEADY_COMPRESSION = 6,      // for what does not depend on the profile
    LARGE_PRODUCT = 4 << 20,     // bytes, from which that is the quickest level instead
    LARGE_PICTURE = 1 << 20,     // the same for a picture,
    USUAL_COMPRESSION = 9,       // unless the profile asks for more than this
    MOST_MEGABYTES_AT_WORK = 64, // of sources, unless there is only one
};

// Reads the source and its settings.
static bool read_source(tdi_Cooking *cooking) {
    tdi_Cook *cook = cooking->cook;
    const char *path = cooking->unit->path;
    char beside[TD_MAX_ASSET_PATH + sizeof TDI_SETTINGS_ENDING];
    uint64_t hash, settings_hash = 0;
    if (!(cooking->input = tdi_cook_file_read(cook, path, &cooking->arena, &hash)))
        return tdi_origin_blame((tdi_Origin){path});
    snprintf(beside, sizeof beside, "%s" TDI_SETTINGS_ENDING, path);
    if (tdi_cook_file_exists(cook, beside)) {
        const tdi_Input *text = tdi_cook_file_read(cook, beside, &cooking->arena, &settings_hash);
        if (!text)
            return tdi_origin_blame((tdi_Origin){beside});
        if (!(cooking->settings =
                  tdi_node_parse(&cooking->arena.allocator, text->path, text->bytes, text->size)))
            return false;
    }
    uint64_t answer = tdi_cook_source_answer(cook, cooking->unit, hash, settings_hash);
    tdi_cooking_note(cooking, (tdi_Question){TDI_ASK_SOURCE, .answer = answer});
    return true;
}

static bool run_rule(tdi_Cooking *cooking) {
    const tdi_CookConfig *config = &cooking->cook->config;
    const tdi_Exporter *exporter = tdi_cook_config_exporter(config, cooking->unit->path);
    if (exporter && !(cooking->input = tdi_cooking_export(cooking, exporter)))
        return false;
    tdi_Candidates candidates =
        tdi_rules_for(config->rules, exporter ? exporter->output : cooking->unit->path);
    const tdi_Rule *rule = tdi_rules_choose(&candidates, cooking->input);
    if (cooking->settings && !tdi_cook_config_check_settings(config, cooking->settings, rule))
        return false;
    td_error_clear();
    return rule->compile(cooking, cooking->input);
}

static bool add_needs(tdi_Cooking *cooking) {
    tdi_Made *products = cooking->outcome.products.items;
    for (int i = 0; i < cooking->outcome.products.count; i++) {
        tdi_AssetEntry *entry = &products[i].entry;
        if (entry->id != cooking->unit->id)
            continue;
        for (int k = 0; k < entry->need_count; k++)
            if (!td_hash_map_put(&cooking->needs, &entry->needs[k], NULL))
                return false;
        td_hash_map_remove(&cooking->needs, &entry->id);
        entry->needs = cooking->needs.keys.items;
        entry->need_count = cooking->needs.keys.count;
        return true;
    }
    return td_error_set("its rule made no asset of it");
}

// A warning may give the line of a setting, which is otherwise free to move.
static void pin_settings(tdi_Cooking *cooking) {
    for (int i = 0, count = cooking->outcome.questions.count; i < count; i++) {
        const tdi_Question *question = td_array_at(&cooking->outcome.questions, i);
        if (question->topic == TDI_ASK_SETTING)
            tdi_cooking_ask(cooking, TDI_ASK_SETTING_PLACE, question->mention);
    }
}

void tdi_cooking_run(tdi_Cooking *cooking) {
    td_Allocator *arena = &cooking->arena.allocator;
    cooking->arena = tdi_arena(TDI_MAX_COOKING_MEMORY);
    cooking->outcome = tdi_outcome(&cooking->arena);
    cooking->asked = td_hash_map(arena, sizeof(uint64_t), sizeof(uint64_t));
    cooking->inputs = td_hash_map(arena, sizeof(uint64_t), sizeof(const tdi_Input *));
    cooking->emitted = cooking->needs = td_hash_map(arena, sizeof(td_Asset), 0);
    bool ok =
        read_source(cooking) && run_rule(cooking) && (cooking->outcome.has_failed || add_needs(cooking));
    if (!ok && (td_error()[0] || !cooking->outcome.has_failed))
        tdi_cooking_report(cooking);
    if (cooking->outcome.remarks.count)
        pin_settings(cooking);
}

static int choose_level(const tdi_Cooking *cooking, const tdi_Product *product) {
    if (product->is_compressed)
        return 0;
    int level = product->size >= LARGE_PRODUCT ? 1 : STEADY_COMPRESSION;
    if (cooking->knows_profile && !tdi_asset_kind_is_simulated(product->kind))
        level = cooking->profile->compression;
    // A picture that is still large is a photograph or the like, in which searching finds next to nothing.
    bool is_hopeless = product->kind == TD_ASSET_IMAGE && product->size >= LARGE_PICTURE;
    return is_hopeless && level > 1 && level <= USUAL_COMPRESSION ? 1 : level;
}

static bool store_product(tdi_Cooking *cooking, const tdi_Product *product, tdi_Made *made) {
    tdi_Lane *lane = cooking->user;
    if (!lane->packer && !(lane->packer = tdi_packer_create()))
        return false;
    int level = choose_level(cooking, product);
    tdi_TextBuilder stored = {td_system_allocator()};
    bool ok = tdi_packer_store(lane->packer, product->bytes, product->size, level, &made->entry, &stored);
    if (ok) {
        made->stored_size = stored.length;
        made->stored_hash =
            tdi_database_put_bytes(cooking->cook->database, tdi_text_string(&stored), stored.length);
    }
    tdi_text_free(&stored);
    return ok;
}

static bool discard_product(tdi_Cooking *cooking, const tdi_Product *product, tdi_Made *made) {
    (void)cooking, (void)product, (void)made;
    return true;
}

static void prove_independence(tdi_Cooking *cooking) {
    const tdi_Profile *standard = &cooking->cook->config.default_profile;
    if (!cooking->is_suspect || cooking->outcome.has_failed ||
        tdi_cook_profile_hash(standard) == tdi_cook_profile_hash(cooking->profile))
        return;
    tdi_Cooking again = {cooking->cook, cooking->unit, standard, discard_product};
    tdi_cooking_run(&again);
    if (again.simulated_hash != cooking->simulated_hash) {
        td_error_set("the profile '%s' changes what the simulation reads; expected its rule to change only "
                     "pictures and sounds",
                     cooking->profile->name);
        tdi_cooking_report(cooking);
    }
    tdi_arena_free(&again.arena);
}

// Big files take turns, so that many threads need little more memory than one.
static unsigned wait_for_room(tdi_Cook *cook, const char *path) {
    uint64_t size = tdi_cook_file_size(cook, path);
    unsigned wanted = size > TDI_MAX_SOURCE_SIZE ? 0 : (unsigned)(size >> 20);
    while (wanted) {
        unsigned busy = atomic_load(&cook->megabytes_at_work);
        if (busy && busy + wanted > MOST_MEGABYTES_AT_WORK)
            tdi_futex_wait(&cook->megabytes_at_work, busy);
        else if (atomic_compare_exchange_weak(&cook->megabytes_at_work, &busy, busy + wanted))
            break;
    }
    return wanted;
}

const tdi_Outcome *tdi_cook_compile(tdi_Cook *cook, const tdi_Unit *unit, tdi_Lane *lane) {
    unsigned megabytes = wait_for_room(cook, unit->path);
    tdi_Cooking cooking = {cook, unit, &cook->config.profile, store_product, lane};
    tdi_cooking_run(&cooking);
    prove_independence(&cooking);
    const tdi_Outcome *outcome = tdi_cook_remember(cook, unit->path, &cooking.outcome, &lane->arena);
    tdi_arena_free(&cooking.arena);
    if (megabytes) {
        atomic_fetch_sub(&cook->megabytes_at_work, megabytes);
        tdi_futex_wake_all(&cook->megabytes_at_work);
    }
    return outcome;
}
