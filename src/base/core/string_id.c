// String ids, and the process's table of their texts: a trie that only grows, so it needs no lock.
#include "tandem/string_id.h"

#include "base/core/bits.h"
#include "base/core/id_literals.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    ROOT_BITS = 12,
    CHILD_BITS = 2,
    LONG_TEXT = 127,
    MAX_TABLE_BYTES = 64 << 20
};

typedef struct Name Name;
typedef _Atomic(Name *) Slot;
struct Name {
    Slot children[1 << CHILD_BITS];
    td_StringId id;
    size_t length;
    atomic_bool collision_logged;
    char text[];
};

static struct {
    Slot roots[1 << ROOT_BITS];
    atomic_size_t bytes;
} table;

// A text in two parts, so that a joined name is only copied when it is new.
typedef struct Text {
    const char *head, *tail;
    size_t head_length, tail_length;
} Text;

static uint64_t residue(td_StringId id) {
    return id & ((UINT64_C(1) << TDI_ID_BITS) - 1);
}

static size_t length_of(td_StringId id) {
    return id >> TDI_ID_BITS;
}

static td_StringId make_id(size_t length, uint64_t value) {
    return (td_StringId)(length < LONG_TEXT ? length : LONG_TEXT) << TDI_ID_BITS | value % TDI_ID_PRIME;
}

#define TIMES_BASE(value) ((uint64_t)((unsigned __int128)(value)*TDI_ID_BASE % TDI_ID_PRIME))
#define BASE_2 TIMES_BASE(TDI_ID_BASE)
#define BASE_3 TIMES_BASE(BASE_2)
#define BASE_4 TIMES_BASE(BASE_3)

// Congruent to value * power, and under 2^47, for a value under 2^58: 2^46 is 21 modulo the prime.
static uint64_t times(uint64_t value, uint64_t power) {
    unsigned __int128 product = (unsigned __int128)value * power;
    uint64_t folded = (uint64_t)(product >> TDI_ID_BITS) * 21 + residue((uint64_t)product);
    return (folded >> TDI_ID_BITS) * 21 + residue(folded);
}

static td_StringId extend(td_StringId id, const char *text, size_t length) {
    uint64_t value = residue(id);
    const unsigned char *bytes = (const unsigned char *)text;
    size_t i = 0;
    for (; i + 4 <= length; i += 4)
        value = times(value, BASE_4) + bytes[i] * BASE_3 + bytes[i + 1] * BASE_2 +
                bytes[i + 2] * TDI_ID_BASE + bytes[i + 3];
    for (; i < length; i++)
        value = times(value, TDI_ID_BASE) + bytes[i];
    return make_id(length_of(id) + length, value);
}

// Returns the id's name, or null with the empty slot where it belongs.
static Name *find(td_StringId id, Slot **vacancy) {
    uint64_t path = tdi_mix64(id);
    Slot *slot = &table.roots[path >> (64 - ROOT_BITS)];
    for (;; path >>= CHILD_BITS) {
        Name *name = atomic_load_explicit(slot, memory_order_acquire);
        if (!name || name->id == id) {
            *vacancy = slot;
            return name;
        }
        slot = &name->children[path % (1 << CHILD_BITS)];
    }
}

static Name *make_name(td_StringId id, Text text) {
    size_t length = text.head_length + text.tail_length;
    size_t size = sizeof(Name) + length + 1;
    size_t before = atomic_fetch_add(&table.bytes, size);
    if (before + size > MAX_TABLE_BYTES) {
        if (before <= MAX_TABLE_BYTES)
            td_log(TD_LOG_WARNING, "the texts of string ids fill %d MB; new ones will not be remembered",
                   MAX_TABLE_BYTES >> 20);
        return NULL;
    }
    Name *name = calloc(1, size);
    if (name) {
        name->id = id;
        name->length = length;
        memcpy(name->text, text.head, text.head_length);
        memcpy(name->text + text.head_length, text.tail, text.tail_length);
    }
    return name;
}

static void check_collision(Name *name, Text text) {
    if (name->length == text.head_length + text.tail_length &&
        memcmp(name->text, text.head, text.head_length) == 0 &&
        memcmp(name->text + text.head_length, text.tail, text.tail_length) == 0)
        return;
    td_error_set("'%.*s%.*s' and '%s' have the same string id; rename one of them", (int)text.head_length,
                 text.head, (int)text.tail_length, text.tail, name->text);
    if (!atomic_exchange(&name->collision_logged, true))
        td_log(TD_LOG_ERROR, "%s", td_error());
}

static td_StringId remember(td_StringId id, Text text) {
    Slot *vacancy;
    Name *known, *fresh = NULL;
    while (!(known = find(id, &vacancy))) {
        if (!fresh)
            fresh = make_name(id, text);
        Name *none = NULL;
        if (!fresh || atomic_compare_exchange_strong(vacancy, &none, fresh))
            return id; // NOLINT(clang-analyzer-unix.Malloc): the table owns it now
    }
    free(fresh);
    check_collision(known, text);
    return id;
}

static const Name *known_name(td_StringId id) {
    Slot *vacancy;
    return find(id, &vacancy);
}

static bool check_text(const char *caller, const char *text) {
    return text || td_error_set("%s: the text is null", caller);
}

static bool check_id(const char *caller, td_StringId id) {
    return id == make_id(length_of(id), residue(id)) ||
           td_error_set("%s: %llu is not a string id", caller, (unsigned long long)id);
}

td_StringId td_id_hash(const char *text, size_t length) {
    return length > 0 && check_text(__func__, text) ? extend(0, text, length) : 0;
}

td_StringId td_id_n(const char *text, size_t length) {
    if (length == 0 || !check_text(__func__, text))
        return 0;
    return remember(extend(0, text, length), (Text){text, "", length, 0});
}

td_StringId td_id(const char *text) {
    return check_text(__func__, text) ? td_id_n(text, strlen(text)) : 0;
}

td_StringId td_id_append(td_StringId id, const char *suffix) {
    if (!check_id(__func__, id) || !check_text(__func__, suffix))
        return 0;
    if (id == 0)
        return td_id(suffix);
    size_t length = strlen(suffix);
    td_StringId whole = extend(id, suffix, length);
    const Name *head = known_name(id);
    return head ? remember(whole, (Text){head->text, suffix, head->length, length}) : whole;
}

td_StringId td_id_join(td_StringId first, td_StringId second) {
    if (!check_id(__func__, first) || !check_id(__func__, second))
        return 0;
    if (length_of(second) == LONG_TEXT)
        return td_error_set("td_id_join: the second text is of %d bytes or more; use td_id_append()",
                            LONG_TEXT);
    uint64_t shifted = residue(first);
    for (size_t i = 0; i < length_of(second); i++)
        shifted = times(shifted, TDI_ID_BASE);
    td_StringId whole = make_id(length_of(first) + length_of(second), shifted + residue(second));
    const Name *head = known_name(first), *tail = known_name(second);
    return head && tail ? remember(whole, (Text){head->text, tail->text, head->length, tail->length}) : whole;
}

const char *td_id_text(td_StringId id) {
    if (id == 0)
        return "";
    const Name *name = known_name(id);
    return name ? name->text : NULL;
}

// Passes over space and then `expected`, or returns null.
static const char *after(const char *text, char expected) {
    if (!text)
        return NULL;
    text += strspn(text, " \t\r\n");
    return *text == expected ? text + 1 : NULL;
}

void tdi_id_remember_literals(const char *source) {
    while ((source = strstr(source, "TD_ID"))) {
        source += strlen("TD_ID");
        const char *text = after(after(source, '('), '"');
        size_t length = text ? strcspn(text, "\"\\\n") : 0;
        if (length > 0 && text[length] == '"' && after(text + length + 1, ')'))
            td_id_n(text, length);
    }
}
