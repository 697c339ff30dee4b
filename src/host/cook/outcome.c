#include "host/cook/outcome.h"

#include "host/cook/hash.h"
#include "host/record/bytes.h"

#include <limits.h>

tdi_Outcome tdi_outcome(tdi_Arena *arena) {
    return (tdi_Outcome){.questions = td_array(&arena->allocator, sizeof(tdi_Question)),
                         .remarks = td_array(&arena->allocator, sizeof(tdi_Remark)),
                         .products = td_array(&arena->allocator, sizeof(tdi_Made))};
}

bool tdi_outcome_asks(const tdi_Outcome *outcome, tdi_Topic topic) {
    const tdi_Question *questions = outcome->questions.items;
    for (int i = 0; i < outcome->questions.count; i++)
        if (questions[i].topic == topic)
            return true;
    return false;
}

// Any bytes at all, for a message may quote a file that is not text.
static void put_text(tdi_TextBuilder *out, const char *text) {
    size_t size = text ? strlen(text) + 1 : 0;
    tdi_put_unsigned(out, size);
    tdi_text_append_n(out, text ? text : "", size);
}

static const char *take_text(tdi_Cursor *in) {
    uint64_t size = tdi_take_unsigned(in, INT_MAX);
    const uint8_t *text = size ? tdi_take_bytes(in, size) : NULL;
    if (text && text[size - 1])
        tdi_cursor_refuse(in, "text has no end");
    return (const char *)text;
}

static void put_question(tdi_TextBuilder *out, const tdi_Question *question) {
    tdi_put_unsigned(out, question->topic);
    put_text(out, question->mention.origin.file);
    tdi_put_signed(out, question->mention.origin.line);
    put_text(out, question->mention.text);
    tdi_put_byte(out, question->mention.is_relative);
    tdi_put_hash(out, question->answer);
}

static void take_question(tdi_Cursor *in, tdi_Question *question) {
    question->topic = (tdi_Topic)tdi_take_unsigned(in, TDI_TOPICS - 1);
    question->mention.origin.file = take_text(in);
    question->mention.origin.line = tdi_take_signed(in);
    question->mention.text = take_text(in);
    question->mention.is_relative = tdi_take_byte(in);
    question->answer = tdi_take_hash(in);
}

static void put_product(tdi_TextBuilder *out, const tdi_Made *made) {
    const tdi_AssetEntry *entry = &made->entry;
    const uint64_t numbers[] = {entry->id, entry->size, entry->hash, made->stored_hash, made->stored_size};
    for (int i = 0; i < TD_COUNT(numbers); i++)
        tdi_put_hash(out, numbers[i]);
    tdi_put_unsigned(out, entry->kind);
    put_text(out, entry->path);
    tdi_text_append_n(out, (const char *)entry->note, sizeof entry->note);
    tdi_put_unsigned(out, (uint64_t)entry->need_count);
    for (int i = 0; i < entry->need_count; i++)
        tdi_put_hash(out, entry->needs[i]);
}

// Each item takes a byte at least.
static int take_count(tdi_Cursor *in) {
    return (int)tdi_take_unsigned(in, (uint64_t)(in->end - in->at));
}

static void take_product(tdi_Cursor *in, tdi_Arena *arena, tdi_Made *made) {
    tdi_AssetEntry *entry = &made->entry;
    uint64_t *numbers[] = {&entry->id, &entry->size, &entry->hash, &made->stored_hash, &made->stored_size};
    for (int i = 0; i < TD_COUNT(numbers); i++)
        *numbers[i] = tdi_take_hash(in);
    entry->kind = (td_AssetKind)tdi_take_unsigned(in, TDI_ASSET_KINDS - 1);
    entry->path = take_text(in);
    const uint8_t *note = tdi_take_bytes(in, sizeof entry->note);
    entry->need_count = take_count(in);
    td_Asset *needs = tdi_arena_zeroed(arena, (size_t)entry->need_count, sizeof *needs);
    if (in->failed || !needs) {
        in->failed = true;
        return;
    }
    memcpy(entry->note, note, sizeof entry->note);
    for (int i = 0; i < entry->need_count; i++)
        needs[i] = tdi_take_hash(in);
    entry->needs = needs;
}

void tdi_outcome_write(const tdi_Outcome *outcome, tdi_TextBuilder *out) {
    size_t start = out->length;
    tdi_put_byte(out, outcome->has_failed);
    tdi_put_unsigned(out, (uint64_t)outcome->questions.count);
    for (int i = 0; i < outcome->questions.count; i++)
        put_question(out, td_array_at(&outcome->questions, i));
    tdi_put_unsigned(out, (uint64_t)outcome->remarks.count);
    for (int i = 0; i < outcome->remarks.count; i++) {
        const tdi_Remark *remark = td_array_at(&outcome->remarks, i);
        put_text(out, remark->message);
        tdi_put_byte(out, remark->is_warning);
    }
    tdi_put_unsigned(out, (uint64_t)outcome->products.count);
    for (int i = 0; i < outcome->products.count; i++)
        put_product(out, td_array_at(&outcome->products, i));
    if (!out->failed)
        tdi_put_hash(out, tdi_cook_hash(0, out->data + start, out->length - start));
}

static bool is_whole(const uint8_t *bytes, size_t size) {
    if (size < sizeof(uint64_t) || size > INT_MAX)
        return false;
    size -= sizeof(uint64_t);
    tdi_Cursor seal = {bytes + size, bytes + size + sizeof(uint64_t)};
    return tdi_take_hash(&seal) == tdi_cook_hash(0, bytes, size);
}

tdi_Outcome *tdi_outcome_read(tdi_Arena *arena, const void *bytes, size_t size) {
    const uint8_t *copy = is_whole(bytes, size) ? tdi_arena_copy(arena, bytes, size) : NULL;
    tdi_Outcome *outcome = copy ? tdi_arena_zeroed(arena, 1, sizeof *outcome) : NULL;
    if (!outcome)
        return NULL;
    tdi_Cursor in = {copy, copy + size};
    *outcome = tdi_outcome(arena);
    outcome->has_failed = tdi_take_byte(&in);
    in.failed |= !td_array_resize(&outcome->questions, take_count(&in));
    for (int i = 0; i < outcome->questions.count; i++)
        take_question(&in, td_array_at(&outcome->questions, i));
    in.failed |= !td_array_resize(&outcome->remarks, take_count(&in));
    for (int i = 0; i < outcome->remarks.count; i++) {
        tdi_Remark *remark = td_array_at(&outcome->remarks, i);
        remark->message = take_text(&in);
        remark->is_warning = tdi_take_byte(&in);
    }
    in.failed |= !td_array_resize(&outcome->products, take_count(&in));
    for (int i = 0; i < outcome->products.count; i++)
        take_product(&in, arena, td_array_at(&outcome->products, i));
    return in.failed ? NULL : outcome;
}
