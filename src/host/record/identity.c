// Identities written, read and compared. describe.c makes them.
#include "host/record/identity.h"

#include "tandem/containers.h"

#include <stdlib.h>
#include <string.h>

#define SMALLEST_FACT 3 // bytes

void tdi_identity_destroy(tdi_Identity *identity) {
    free(identity);
}

void tdi_put_identity(tdi_TextBuilder *out, const tdi_Identity *identity) {
    const char *texts[] = {identity->id, identity->name, identity->folder, identity->relative_folder};
    for (int i = 0; i < TD_COUNT(texts); i++)
        tdi_put_text(out, texts[i], TDI_TEXT_NAME);
    tdi_put_unsigned(out, identity->fact_count);
    for (int i = 0; i < identity->fact_count; i++) {
        tdi_put_unsigned(out, identity->facts[i].kind);
        tdi_put_text(out, identity->facts[i].name, TDI_TEXT_NAME);
        tdi_put_text(out, identity->facts[i].value, TDI_TEXT_NAME);
    }
}

static int order_facts(const void *first, const void *second) {
    const tdi_Fact *a = first, *b = second;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->name, b->name);
}

const tdi_Fact *tdi_identity_find(const tdi_Identity *identity, tdi_FactKind kind, const char *name) {
    return bsearch(&(tdi_Fact){kind, name}, identity->facts, (size_t)identity->fact_count, sizeof(tdi_Fact),
                   order_facts);
}

bool tdi_identity_equal(const tdi_Identity *a, const tdi_Identity *b) {
    bool is_equal = a->fact_count == b->fact_count;
    for (int i = 0; is_equal && i < a->fact_count; i++)
        is_equal =
            order_facts(&a->facts[i], &b->facts[i]) == 0 && strcmp(a->facts[i].value, b->facts[i].value) == 0;
    return is_equal;
}

// `facts` may be null.
static tdi_Identity take_parts(tdi_Cursor *in, tdi_Fact *facts) {
    tdi_Identity identity = {.facts = facts};
    identity.id = tdi_take_text(in, TDI_TEXT_NAME);
    identity.name = tdi_take_text(in, TDI_TEXT_NAME);
    identity.folder = tdi_take_text(in, TDI_TEXT_NAME);
    identity.relative_folder = tdi_take_text(in, TDI_TEXT_NAME);
    identity.fact_count = (int)tdi_take_unsigned(in, INT32_MAX / SMALLEST_FACT);
    for (int i = 0; i < identity.fact_count && !in->failed; i++) {
        tdi_Fact fact = {(tdi_FactKind)tdi_take_unsigned(in, TDI_FACT_KINDS - 1)};
        fact.name = tdi_take_text(in, TDI_TEXT_NAME);
        fact.value = tdi_take_text(in, TDI_TEXT_NAME);
        if (facts)
            facts[i] = fact;
    }
    return identity;
}

// It is read once to see that all of it is there, and again from a copy, which its text then points into.
tdi_Identity *tdi_take_identity(tdi_Cursor *in) {
    const uint8_t *start = in->at;
    size_t count = (size_t)take_parts(in, NULL).fact_count, size = (size_t)(in->at - start);
    if (in->failed)
        return NULL;
    tdi_Identity *identity = malloc(sizeof *identity + count * sizeof(tdi_Fact) + size);
    if (!identity) {
        td_error_set("out of memory for the description of a game");
        return NULL;
    }
    tdi_Fact *facts = (tdi_Fact *)(identity + 1);
    const uint8_t *copy = memcpy(facts + count, start, size);
    *identity = take_parts(&(tdi_Cursor){copy, copy + size}, facts);
    qsort(facts, count, sizeof *facts, order_facts);
    return identity;
}

// 0 for what is no asset.
static uint64_t asset_of(const tdi_Fact *fact) {
    return fact->kind == TDI_FACT_FILE && *fact->value == '@' ? strtoull(fact->value + 1, NULL, 16) : 0;
}

// The facts, by id, of the assets whose paths the other lacks. Short of memory a move reads as two changes.
static td_HashMap list_strays(const tdi_Identity *identity, const tdi_Identity *other) {
    td_HashMap strays = td_hash_map(td_system_allocator(), sizeof(uint64_t), sizeof(tdi_Fact *));
    for (const tdi_Fact *fact = identity->facts; fact < identity->facts + identity->fact_count; fact++)
        if (asset_of(fact) && !tdi_identity_find(other, fact->kind, fact->name))
            td_hash_map_put(&strays, &(uint64_t){asset_of(fact)}, &fact);
    return strays;
}

static const tdi_Fact *find_stray(const td_HashMap *strays, const tdi_Fact *fact) {
    const tdi_Fact *const *found = td_hash_map_get(strays, &(uint64_t){asset_of(fact)});
    return found ? *found : NULL;
}

// One of the two facts may be null.
static void append_difference(tdi_TextBuilder *lines, const tdi_Fact *then, const tdi_Fact *now) {
    static const char *const kinds[TDI_FACT_KINDS] = {[TDI_FACT_ENGINE] = "the engine's ",
                                                      [TDI_FACT_SETTING] = "the setting ",
                                                      [TDI_FACT_FILE] = "",
                                                      [TDI_FACT_TYPE] = "the type ",
                                                      [TDI_FACT_FIELD] = "the field ",
                                                      [TDI_FACT_SYSTEM] = "the system "};
    const tdi_Fact *fact = then ? then : now;
    tdi_text_printf(lines, "%s%s ", kinds[fact->kind], fact->name);
    if (!then || !now)
        tdi_text_append(lines, now                           ? "is new\n"
                               : fact->kind == TDI_FACT_FILE ? "is no longer used\n"
                                                             : "is gone\n");
    else if (strcmp(then->name, now->name) != 0)
        tdi_text_printf(lines, "has moved to %s%s\n", now->name,
                        strcmp(then->value, now->value) == 0 ? "" : ", and has changed");
    else if (fact->kind == TDI_FACT_FILE)
        tdi_text_append(lines, "has changed\n");
    else
        tdi_text_printf(lines, "was %s, and is now %s\n", then->value, now->value);
}

// A type that is new or gone stands for its fields.
static bool is_of_absent_type(const tdi_Fact *field, const tdi_Identity *other) {
    const char *dot = field->kind == TDI_FACT_FIELD ? strrchr(field->name, '.') : NULL;
    char name[256] = {0};
    if (!dot || dot - field->name >= (ptrdiff_t)sizeof name)
        return false;
    memcpy(name, field->name, (size_t)(dot - field->name));
    return !tdi_identity_find(other, TDI_FACT_TYPE, name);
}

int tdi_identity_compare(const tdi_Identity *then, const tdi_Identity *now, int limit,
                         tdi_TextBuilder *lines) {
    int count = 0;
    td_HashMap left = list_strays(then, now), arrived = list_strays(now, then);
    for (int i = 0, j = 0; i < then->fact_count || j < now->fact_count;) {
        int order = i == then->fact_count  ? 1
                    : j == now->fact_count ? -1
                                           : order_facts(&then->facts[i], &now->facts[j]);
        const tdi_Fact *old = order <= 0 ? &then->facts[i++] : NULL;
        const tdi_Fact *new = order >= 0 ? &now->facts[j++] : NULL;
        bool is_left_out = order == 0  ? strcmp(old->value, new->value) == 0
                           : order < 0 ? is_of_absent_type(old, now)
                                       : is_of_absent_type(new, then) || find_stray(&left, new);
        if (!is_left_out && count++ < limit)
            append_difference(lines, old, new ? new : find_stray(&arrived, old));
    }
    td_hash_map_free(&left);
    td_hash_map_free(&arrived);
    if (count > limit)
        tdi_text_printf(lines, "and %d more\n", count - limit);
    return count;
}
