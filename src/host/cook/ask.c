#include "host/cook/hash.h"
#include "host/cook/rules.h"
#include "host/cook/state.h"

#include <stdio.h>

enum {
    LONGEST_ENDING = 12,
    FAILURE = 1, // starts the hash of a message
};

// A `#` may also be part of a file's name. That of an asset's part has no ending.
static bool resolve(tdi_Cook *cook, tdi_Mention mention, tdi_Target *target) {
    const char *sign = strrchr(mention.text, '#');
    target->part = NULL;
    bool is_found = tdi_sources_find(cook->sources, mention, &target->found);
    if (!is_found && sign && sign[1] && sign > mention.text && sign - mention.text < TD_MAX_ASSET_PATH) {
        char whole[TD_MAX_ASSET_PATH];
        tdi_Mention file = mention;
        snprintf(whole, sizeof whole, "%.*s", (int)(sign - mention.text), mention.text);
        file.text = whole;
        is_found = tdi_sources_find(cook->sources, file, &target->found);
        if (is_found || !strchr(sign, '.'))
            target->part = sign + 1;
        else
            tdi_sources_find(cook->sources, mention, &target->found);
    }
    td_Asset id = target->found.id ? target->found.id : tdi_asset_id_for(mention.text, UINT8_MAX);
    target->id = target->part ? tdi_asset_part(id, target->part) : id;
    return is_found;
}

static void watch(tdi_Cook *cook, const tdi_Found *found) {
    if (found->path[0])
        tdi_cook_file_look_for(cook, found->path);
}

bool tdi_cook_resolve(tdi_Cook *cook, tdi_Mention mention, tdi_Target *target) {
    bool is_found = resolve(cook, mention, target);
    if (!is_found)
        watch(cook, &target->found);
    return is_found;
}

static const char *keep(tdi_Cook *cook, td_Allocator *arena, const char *text) {
    size_t size = text ? strlen(text) + 1 : 0;
    char *copy = text ? tdi_cook_got(cook, td_allocate(arena, size, 1)) : NULL;
    return copy ? memcpy(copy, text, size) : NULL;
}

static tdi_Edge edge_to(tdi_Cook *cook, tdi_Origin origin, const tdi_Target *target, td_Allocator *arena) {
    const char *notice = target->found.has_moved ? keep(cook, arena, td_error()) : NULL;
    return (tdi_Edge){origin,
                      keep(cook, arena, target->found.path),
                      keep(cook, arena, target->part),
                      target->found.id,
                      notice,
                      .is_warning = true};
}

static bool is_forgiven(const tdi_Cook *cook, const tdi_Found *found) {
    if (!cook->options.forgives_missing || !found->is_absent)
        return false;
    const tdi_Exporter *exporter = tdi_cook_config_exporter(&cook->config, found->path);
    return tdi_rules_for(cook->options.rules, exporter ? exporter->output : found->path)
        .rules[0]
        ->has_placeholder;
}

static tdi_Edge edge_to_nothing(tdi_Cook *cook, tdi_Origin origin, const tdi_Target *target,
                                td_Allocator *arena) {
    const tdi_Found *found = &target->found;
    return (tdi_Edge){origin, .id = found->id, .problem = keep(cook, arena, td_error()),
                      .is_warning = is_forgiven(cook, found),
                      .absent = found->is_absent ? keep(cook, arena, found->path) : NULL};
}

tdi_Edge tdi_cook_edge(tdi_Cook *cook, tdi_Mention mention, td_Allocator *arena, td_Asset *id) {
    tdi_Target target;
    bool is_found = tdi_cook_resolve(cook, mention, &target);
    *id = target.id;
    return (is_found ? edge_to : edge_to_nothing)(cook, mention.origin, &target, arena);
}

static void add_edge(tdi_Cook *cook, td_Array *edges, tdi_Edge edge) {
    tdi_cook_got(cook, td_array_push(edges, &edge));
}

static uint64_t answer_refer(tdi_Cook *cook, tdi_Mention mention, td_Array *edges) {
    tdi_Target target;
    if (edges)
        add_edge(cook, edges, tdi_cook_edge(cook, mention, edges->allocator, &target.id));
    else
        tdi_cook_resolve(cook, mention, &target);
    return target.id;
}

bool tdi_cook_may_be_path(const char *text) {
    return strlen(text) < TD_MAX_ASSET_PATH && !strchr(text, '\n') &&
           (text[0] == '@' || strpbrk(text, "./\\"));
}

// Copies the text without its "#PART", and says whether it ends as a file's name does.
static bool has_ending(const char *text, char file[TD_MAX_ASSET_PATH]) {
    const char *dot = strrchr(text, '.');
    size_t length = dot ? strcspn(dot + 1, "#") : 0;
    if (!length || length > LONGEST_ENDING || dot == text || strcspn(dot + 1, " /\\\"'),!?") < length ||
        strspn(dot + 1, "0123456789") == length)
        return false;
    snprintf(file, TD_MAX_ASSET_PATH, "%.*s", (int)(dot + 1 + length - text), text);
    return true;
}

static bool looks_like_asset(const tdi_Cook *cook, const char *file) {
    if (strstr(file, "://") || file[strcspn(file, " /\\")] == ' ' || strpbrk(file, "*%{"))
        return false; // an address, a sentence or a template
    return strncmp(file, "assets/", strlen("assets/")) == 0 ||
           tdi_cook_config_exporter(&cook->config, file) ||
           tdi_rules_for(cook->options.rules, file).count > 1;
}

static uint64_t answer_if_path(tdi_Cook *cook, tdi_Mention mention, td_Array *edges) {
    tdi_Target target;
    char file[TD_MAX_ASSET_PATH];
    if (resolve(cook, mention, &target)) {
        if (edges)
            add_edge(cook, edges, edge_to(cook, mention.origin, &target, edges->allocator));
        return target.id;
    }
    if (!edges || !has_ending(mention.text, file))
        return 0;
    watch(cook, &target.found);
    if (!looks_like_asset(cook, file))
        return 0;
    tdi_Edge edge = edge_to_nothing(cook, mention.origin, &target, edges->allocator);
    edge.is_warning = cook->options.forgives_missing || cook->options.leaves_no_trace ||
                      !tdi_sources_recognise(cook->sources, target.found.path);
    add_edge(cook, edges, edge);
    return 0;
}

static uint64_t answer_moved(tdi_Cook *cook, tdi_Mention mention, td_Array *edges) {
    tdi_Target target;
    if (!resolve(cook, mention, &target) || !target.found.has_moved)
        return 0;
    if (edges)
        add_edge(cook, edges,
                 (tdi_Edge){mention.origin, .problem = keep(cook, edges->allocator, td_error()),
                            .is_warning = true});
    return tdi_cook_hash_text(0, target.found.path) | 1;
}

static uint64_t answer_read(tdi_Cook *cook, tdi_Mention mention, td_Array *edges) {
    tdi_Target target = {.part = NULL};
    uint64_t hash;
    if (!tdi_sources_find(cook->sources, mention, &target.found)) {
        watch(cook, &target.found);
        return tdi_cook_hash_text(FAILURE, td_error());
    }
    if (edges) {
        tdi_Edge edge = edge_to(cook, mention.origin, &target, edges->allocator);
        edge.is_read = true;
        add_edge(cook, edges, edge);
    }
    return tdi_cook_file_hash(cook, target.found.path, &hash) ? tdi_cook_hash_text(hash, target.found.path)
                                                              : tdi_cook_hash_text(FAILURE, td_error());
}

typedef struct Tools {
    tdi_Cook *cook;
    tdi_Origin origin;
    td_Array *edges;
    uint64_t answer;
} Tools;

static void add_tool(const char *path, bool is_folder, void *user) {
    Tools *tools = user;
    uint64_t hash = FAILURE;
    if (is_folder || !tdi_cook_file_exists(tools->cook, path))
        return;
    tdi_cook_file_hash(tools->cook, path, &hash);
    tools->answer = tdi_cook_hash_text(tdi_cook_hash_number(tools->answer, hash), path);
    if (tools->edges)
        add_edge(
            tools->cook, tools->edges,
            (tdi_Edge){tools->origin, keep(tools->cook, tools->edges->allocator, path), .is_read = true});
}

static uint64_t answer_tools(tdi_Cook *cook, const tdi_Unit *unit, const tdi_Question *question,
                             td_Array *edges) {
    Tools tools = {cook, {unit->path}, edges};
    if (question->topic == TDI_ASK_TOOLS)
        tdi_sources_match(cook->sources, question->mention.text, add_tool, &tools);
    else
        add_tool(question->mention.text, false, &tools);
    return tools.answer;
}

uint64_t tdi_cook_source_answer(const tdi_Cook *cook, const tdi_Unit *unit, uint64_t hash,
                                uint64_t settings) {
    const tdi_Exporter *exporter = tdi_cook_config_exporter(&cook->config, unit->path);
    tdi_Candidates rules = tdi_rules_for(cook->options.rules, exporter ? exporter->output : unit->path);
    hash = tdi_cook_hash_number(tdi_cook_hash_text(hash, unit->path), unit->id);
    hash = tdi_cook_hash_number(tdi_cook_hash_number(hash, cook->engine), settings);
    for (int i = 0; i < rules.count; i++)
        hash = tdi_cook_hash_number(tdi_cook_hash_text(hash, rules.rules[i]->name),
                                    (uint64_t)rules.rules[i]->version);
    return exporter ? tdi_cook_hash_node(hash, exporter->whole, false) : hash;
}

static uint64_t answer_source(tdi_Cook *cook, const tdi_Unit *unit) {
    char beside[TD_MAX_ASSET_PATH + sizeof TDI_SETTINGS_ENDING];
    uint64_t hash, settings = 0;
    snprintf(beside, sizeof beside, "%s" TDI_SETTINGS_ENDING, unit->path);
    if (!tdi_cook_file_hash(cook, unit->path, &hash) ||
        (tdi_cook_file_exists(cook, beside) && !tdi_cook_file_hash(cook, beside, &settings)))
        return FAILURE;
    return tdi_cook_source_answer(cook, unit, hash, settings);
}

uint64_t tdi_cook_answer(tdi_Cook *cook, const tdi_Unit *unit, const tdi_Question *question,
                         td_Array *edges) {
    tdi_Mention mention = question->mention;
    switch (question->topic) {
    case TDI_ASK_SOURCE:
        return answer_source(cook, unit);
    case TDI_ASK_READ:
        return answer_read(cook, mention, edges);
    case TDI_ASK_REFER:
        return answer_refer(cook, mention, edges);
    case TDI_ASK_IF_PATH:
        return answer_if_path(cook, mention, edges);
    case TDI_ASK_MOVED:
        return answer_moved(cook, mention, edges);
    case TDI_ASK_SETTING:
    case TDI_ASK_SETTING_PLACE:
        return tdi_cook_hash_node(0, tdi_cook_config_setting(&cook->config, unit->path, mention.text),
                                  question->topic == TDI_ASK_SETTING_PLACE);
    case TDI_ASK_PROFILE:
        return tdi_cook_profile_hash(&cook->config.profile);
    default:
        return answer_tools(cook, unit, question, edges);
    }
}
