// The calls of rule.h.
#include "host/cook/cooking.h"

#include "host/cook/hash.h"

#include <stdio.h>

enum {
    DEFAULT_PIXELS_PER_METRE = 16,
    MAX_REMARKS = 100, // of each sort, for one file
};

td_Allocator *tdi_cooking_arena(tdi_Cooking *cooking) {
    return &cooking->arena.allocator;
}

td_Asset tdi_cooking_id(const tdi_Cooking *cooking) {
    return cooking->unit->id;
}

// The arena may be full just when there is most to say, so remarks are kept apart from it.
static void remark(tdi_Cooking *cooking, const char *message, bool is_warning) {
    td_Array *remarks = &cooking->outcome.remarks;
    int earlier = is_warning ? remarks->count - cooking->error_count : cooking->error_count;
    char more[TD_MAX_ERROR];
    cooking->outcome.has_failed |= !is_warning;
    if (earlier > MAX_REMARKS)
        return;
    if (earlier == MAX_REMARKS) {
        snprintf(more, sizeof more, "%s: it has more %s than these", cooking->unit->path,
                 is_warning ? "warnings" : "errors");
        message = more;
    }
    uint64_t limit = cooking->arena.limit;
    cooking->arena.limit = UINT64_MAX;
    tdi_Remark made = {tdi_arena_text(&cooking->arena, message), is_warning};
    if (tdi_cook_got(cooking->cook, made.message ? td_array_push(remarks, &made) : NULL))
        cooking->error_count += !is_warning;
    cooking->arena.limit = limit > cooking->arena.taken ? limit : cooking->arena.taken;
}

void tdi_cooking_warn(tdi_Cooking *cooking, tdi_Origin origin, const char *format, ...) {
    char text[TD_MAX_ERROR], earlier[TD_MAX_ERROR];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    snprintf(earlier, sizeof earlier, "%s", td_error());
    td_error_set("%s", text);
    tdi_origin_blame(origin);
    remark(cooking, td_error(), true);
    td_error_set("%s", earlier);
}

// Some messages, such as an allocator's, know of no file.
static bool names_a_file(const tdi_Cooking *cooking, const char *message) {
    const tdi_Input *const *inputs = cooking->inputs.values.items;
    for (int i = 0; i < cooking->inputs.values.count; i++)
        if (strncmp(message, inputs[i]->path, strlen(inputs[i]->path)) == 0)
            return true;
    const tdi_Node *assets = cooking->cook->options.settings;
    return strncmp(message, cooking->unit->path, strlen(cooking->unit->path)) == 0 ||
           (assets && strncmp(message, assets->origin.file, strlen(assets->origin.file)) == 0);
}

void tdi_cooking_report(tdi_Cooking *cooking) {
    if (!td_error()[0])
        td_error_set("it cannot be cooked");
    if (!names_a_file(cooking, td_error()))
        tdi_origin_blame((tdi_Origin){cooking->unit->path});
    remark(cooking, td_error(), false);
}

static uint64_t question_key(tdi_Topic topic, tdi_Mention mention) {
    uint64_t key = tdi_cook_hash_text((uint64_t)topic << 1 | mention.is_relative, mention.text);
    return tdi_cook_hash_text(key, mention.origin.file);
}

void tdi_cooking_note(tdi_Cooking *cooking, tdi_Question question) {
    tdi_Mention *mention = &question.mention;
    uint64_t key = question_key(question.topic, *mention);
    if (td_hash_map_get(&cooking->asked, &key))
        return;
    mention->text = tdi_arena_text(&cooking->arena, mention->text ? mention->text : "");
    mention->origin.file = tdi_arena_text(&cooking->arena, mention->origin.file ? mention->origin.file : "");
    if (!mention->text || !mention->origin.file || !td_array_push(&cooking->outcome.questions, &question) ||
        !td_hash_map_put(&cooking->asked, &key, &question.answer))
        tdi_cooking_report(cooking);
}

uint64_t tdi_cooking_ask(tdi_Cooking *cooking, tdi_Topic topic, tdi_Mention mention) {
    uint64_t key = question_key(topic, mention);
    const uint64_t *known = td_hash_map_get(&cooking->asked, &key);
    if (known)
        return *known;
    tdi_Question question = {topic, mention};
    question.answer = tdi_cook_answer(cooking->cook, cooking->unit, &question, NULL);
    tdi_cooking_note(cooking, question);
    return question.answer;
}

const tdi_Node *tdi_cooking_setting(tdi_Cooking *cooking, const char *key) {
    const tdi_Node *own = tdi_node_get(cooking->settings, key);
    if (own)
        return own;
    tdi_cooking_ask(cooking, TDI_ASK_SETTING, (tdi_Mention){.text = key});
    return tdi_cook_config_setting(&cooking->cook->config, cooking->unit->path, key);
}

float tdi_cooking_pixels_per_metre(tdi_Cooking *cooking) {
    const tdi_Node *setting = tdi_cooking_setting(cooking, TDI_PIXELS_PER_METRE);
    return setting ? (float)tdi_node_to_number(setting) : DEFAULT_PIXELS_PER_METRE;
}

const tdi_Profile *tdi_cooking_profile(tdi_Cooking *cooking) {
    tdi_cooking_ask(cooking, TDI_ASK_PROFILE, (tdi_Mention){0});
    cooking->knows_profile = true;
    return cooking->profile;
}

const tdi_Input *tdi_cooking_read(tdi_Cooking *cooking, tdi_Mention mention) {
    tdi_Found found;
    const tdi_Input *input = NULL;
    if (tdi_sources_find(cooking->cook->sources, mention, &found)) {
        uint64_t hash, key = tdi_cook_hash_text(0, found.path);
        const tdi_Input *const *earlier = td_hash_map_get(&cooking->inputs, &key);
        if (earlier) {
            input = *earlier;
            tdi_cooking_ask(cooking, TDI_ASK_READ, mention);
        } else if ((input = tdi_cook_file_read(cooking->cook, found.path, &cooking->arena, &hash))) {
            tdi_cooking_note(cooking,
                             (tdi_Question){TDI_ASK_READ, mention, tdi_cook_hash_text(hash, found.path)});
            input = td_hash_map_put(&cooking->inputs, &key, &input) ? input : NULL;
        }
        if (input)
            return input;
        td_error_set("%s: %s", found.path, td_error());
        tdi_origin_blame(mention.origin);
    }
    char message[TD_MAX_ERROR];
    snprintf(message, sizeof message, "%s", td_error());
    tdi_cooking_ask(cooking, TDI_ASK_READ, mention);
    td_error_set("%s", message);
    return NULL;
}

static void simulation_sees(tdi_Cooking *cooking, const void *bytes, size_t size) {
    cooking->simulated_hash = tdi_cook_hash(cooking->simulated_hash, bytes, size);
    cooking->is_suspect |= cooking->knows_profile;
}

// What an exporter made has a name that no file has, by which it may refer to itself.
static td_Asset refer(tdi_Cooking *cooking, tdi_Topic topic, tdi_Mention mention) {
    size_t length = strlen(cooking->input->path);
    const char *rest =
        strncmp(mention.text, cooking->input->path, length) == 0 ? mention.text + length : NULL;
    if (rest && !mention.is_relative && strcmp(cooking->input->path, cooking->unit->path) != 0 &&
        (!*rest || *rest == '#'))
        return *rest ? tdi_asset_part(cooking->unit->id, rest + 1) : cooking->unit->id;
    td_Asset id = tdi_cooking_ask(cooking, topic, mention);
    simulation_sees(cooking, &id, sizeof id);
    return id;
}

td_Asset tdi_cooking_refer(tdi_Cooking *cooking, tdi_Mention mention, tdi_Bond bond) {
    td_Asset id = refer(cooking, TDI_ASK_REFER, mention);
    if (bond == TDI_BOND_NEEDS && !td_hash_map_put(&cooking->needs, &id, NULL))
        tdi_cooking_report(cooking);
    return id;
}

td_Asset tdi_cooking_refer_if_path(tdi_Cooking *cooking, tdi_Origin origin, const char *text) {
    return tdi_cook_may_be_path(text) ? refer(cooking, TDI_ASK_IF_PATH, (tdi_Mention){origin, text}) : 0;
}

const char *tdi_cooking_follow_move(tdi_Cooking *cooking, tdi_Mention mention) {
    tdi_Target target;
    if (!tdi_cook_may_be_path(mention.text) || !tdi_cooking_ask(cooking, TDI_ASK_MOVED, mention) ||
        !tdi_cook_resolve(cooking->cook, mention, &target))
        return NULL;
    tdi_TextBuilder path = {&cooking->arena.allocator};
    tdi_text_printf(&path, "%s%s%s", target.found.path, target.part ? "#" : "",
                    target.part ? target.part : "");
    if (path.failed)
        tdi_cooking_report(cooking);
    return path.failed ? NULL : path.data;
}

static bool check_product(const tdi_Cooking *cooking, const tdi_Product *product, td_Asset id) {
    if (product->kind <= TD_ASSET_NONE || product->kind >= TDI_ASSET_KINDS)
        return td_error_set("its rule made an asset of the unknown kind %d", product->kind);
    if (product->part && (!product->part[0] || strchr(product->part, '#')))
        return td_error_set("it has a part named \"%s\"; expected a name without #", product->part);
    if (product->part && strlen(cooking->unit->path) + 1 + strlen(product->part) >= TD_MAX_ASSET_PATH)
        return td_error_set("the path of its part \"%.40s\" is longer than %d bytes", product->part,
                            TD_MAX_ASSET_PATH - 1);
    if (product->size > TDI_MAX_ASSET_SIZE)
        return td_error_set("it cooks to %zu bytes; expected at most %llu", product->size,
                            (unsigned long long)TDI_MAX_ASSET_SIZE);
    return !td_hash_map_get(&cooking->emitted, &id) ||
           td_error_set("it gives the asset \"%s\" twice",
                        product->part ? product->part : cooking->unit->path);
}

static bool add_product(tdi_Cooking *cooking, const tdi_Product *product, td_Asset id) {
    char path[TD_MAX_ASSET_PATH];
    snprintf(path, sizeof path, "%s%s%s", cooking->unit->path, product->part ? "#" : "",
             product->part ? product->part : "");
    size_t needs_size = (size_t)product->need_count * sizeof(td_Asset);
    tdi_Made made = {{id, product->kind, tdi_arena_text(&cooking->arena, path),
                      .needs = tdi_arena_copy(&cooking->arena, product->needs, needs_size),
                      .need_count = product->need_count}};
    if (!made.entry.path || !made.entry.needs)
        return false;
    if (product->note)
        memcpy(made.entry.note, product->note, sizeof made.entry.note);
    if (tdi_asset_kind_is_simulated(product->kind)) {
        uint64_t digest = tdi_cook_entry_digest(&made.entry);
        simulation_sees(cooking, &digest, sizeof digest);
        simulation_sees(cooking, product->bytes, product->size);
    }
    return cooking->sink(cooking, product, &made) && td_hash_map_put(&cooking->emitted, &id, NULL) &&
           td_array_push(&cooking->outcome.products, &made);
}

td_Asset tdi_cooking_emit(tdi_Cooking *cooking, const tdi_Product *product) {
    td_Asset id = product->part ? tdi_asset_part(cooking->unit->id, product->part) : cooking->unit->id;
    if (check_product(cooking, product, id) && add_product(cooking, product, id))
        return id;
    tdi_origin_blame((tdi_Origin){cooking->unit->path});
    return 0;
}
