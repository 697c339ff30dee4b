// State that refers to types and fields by hashes of their names follows them when they are renamed.
#include "base/core/text.h"
#include "sim/tween/path.h"
#include "sim/tween/tweens.h"
#include "sim/types/former.h"
#include "sim/world/load.h"
#include "sim/world/mail.h"

static bool note_paths(td_HashMap *moved, const Conversion *plan, uint64_t then, uint64_t now) {
    if (tdi_kind_is_number(plan->to->kind))
        return then == now || td_hash_map_put(moved, &then, &now);
    for (uint32_t i = 0; plan->route == ROUTE_RECORD && i < plan->from->count; i++)
        if (plan->fields[i] &&
            !note_paths(moved, plan->fields[i], tdi_path_extend(then, plan->from->fields[i].name),
                        tdi_path_extend(now, plan->to->fields[plan->matches[i]].name)))
            return false;
    return true;
}

// From old paths to new ones, for all the components and singletons that have been read.
static bool find_moved_paths(const Saved *saved, td_HashMap *moved) {
    for (uint32_t i = 0; i < saved->types->count; i++) {
        const StoredType *stored = saved->types->types[i];
        for (const Conversion *plan = stored->conversions; plan; plan = plan->next)
            if (plan->to == stored->successor && !note_paths(moved, plan, tdi_path_extend(0, stored->name),
                                                             tdi_path_extend(0, plan->to->name)))
                return false;
    }
    return true;
}

// The map is made anew, since its order matters.
static bool follow_tweens(Load *load, const Foundation *foundation) {
    const TypeInfo *type = tdi_tween_map_type(foundation);
    td_Map *tweens = tdi_store_singleton_mut(&load->fresh, foundation->tweens);
    if (!tweens->count)
        return true;
    td_HashMap moved = td_hash_map(foundation->general, sizeof(uint64_t), sizeof(uint64_t));
    td_Map old = *tweens;
    tdi_value_disown(type, tweens);
    bool ok = find_moved_paths(&load->saved, &moved);
    for (td_MapCursor entry = {0}; ok && tdi_map_next(type, &old, &entry);) {
        TweenKey key = *(const TweenKey *)entry.key;
        const uint64_t *path = td_hash_map_get(&moved, &key.path);
        key.path = path ? *path : key.path;
        ok = tdi_map_put(load->fresh.collections, type, tweens, &key, entry.value);
    }
    tdi_map_free(type, &old);
    td_hash_map_free(&moved);
    return ok;
}

// The id of a name such as "on Damage", with each word that is a type's former name replaced by today's.
static td_StringId respell(const Schema *schema, StoredText name) {
    td_StringId id = 0;
    for (size_t at = 0, length; at < name.length; at += length + 1) {
        const char *space = memchr(name.chars + at, ' ', name.length - at);
        length = space ? (size_t)(space - name.chars) - at : name.length - at;
        char word[128] = "";
        if (length >= sizeof word)
            return 0;
        memcpy(word, name.chars + at, length);
        int rank;
        const TypeInfo *type = tdi_type_successor(schema, word, &rank);
        id = td_id_append(at ? td_id_append(id, " ") : id, type ? type->name : word);
    }
    return id;
}

// A handler that is named after its message must not see the same letters again under its new name.
static bool follow_cursors(Load *load, const TypeInfo *mailbox_type) {
    Sequence *cursors = &((Mailbox *)tdi_store_singleton_mut(&load->fresh, mailbox_type))->cursors;
    for (int i = 0, count = cursors->count; i < count; i++) {
        Cursor cursor = ((const Cursor *)cursors->items)[i];
        const StoredText *name = td_hash_map_get(&load->saved.ids, &cursor.handler);
        td_StringId handler = name ? respell(load->fresh.schema, *name) : 0;
        if (handler && handler != cursor.handler &&
            !tdi_sequence_push(load->fresh.collections, mailbox_type->fields[1].type->element, cursors,
                               &(Cursor){handler, cursor.seen}))
            return false;
    }
    return true;
}

bool tdi_load_follow_renames(Load *load, const Foundation *foundation) {
    const Schema *schema = &foundation->schema;
    for (td_Type id = FIRST_DEALT_TYPE; schema->renamed && id < schema->end; id++)
        if (schema->types[id]->mailbox && !follow_cursors(load, schema->types[id]->mailbox))
            return false;
    return !schema->renamed || follow_tweens(load, foundation);
}
