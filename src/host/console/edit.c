// Each edit builds its values outside the world, and touches the world only when all of its line is good.
#include "host/console/edit.h"

#include "host/console/edits.h"
#include "sim/types/text_form.h"
#include "sim/world/hierarchy.h"

bool tdi_edit_take_value(tdi_Edit *edit, const char *name, const TypeInfo *type, Range range, void *value) {
    tdi_text_append_char(edit->canonical, ' ');
    return tdi_take_value(&(tdi_Reading){edit->world, name, edit->canonical}, &edit->at, type, range, value);
}

bool tdi_edit_is_complete(const tdi_Edit *edit) {
    return tdi_expect_end(edit->at) && !edit->canonical->failed;
}

bool tdi_edit_check_writable(const TypeInfo *component) {
    return !component->managed ||
           td_error_set("%s is kept by the engine; %s", component->name,
                        component->id == TD_FOOTING ? "it comes and goes with td.Mover"
                                                    : "td.set_parent() in Lua changes it");
}

static const char *name_of(const tdi_Place *place) {
    return tdi_text_string(&place->name);
}

// No value moves, so the place stays good.
static void note_change(td_World *world, const tdi_Place *place) {
    if (place->entity)
        td_get_mut(world, place->entity, place->root->id);
    else
        td_singleton_mut(world, place->root->id);
}

// A paused game has no tick in which children would follow.
static void move_descendants(td_World *world, td_Entity entity) {
    if (td_has(world, entity, TD_PARENT))
        tdi_transform_refresh(world->store, entity);
    for (int i = 0;; i++) {
        const td_Children *children = td_get(world, entity, TD_CHILDREN);
        if (!children || i == children->entities.count)
            return;
        move_descendants(world, ((const td_Entity *)children->entities.items)[i]);
    }
}

static bool put(td_Allocator *allocator, const tdi_Place *place, const void *value) {
    if (place->value || !place->holder_type)
        return !place->type->size || tdi_value_replace(allocator, place->type, place->value, value);
    if (place->holder_type->kind == KIND_LIST)
        return tdi_sequence_push(allocator, place->type, place->holder, value);
    return tdi_map_put(allocator, place->holder_type, place->holder, place->key.items, value);
}

static bool store(td_World *world, const tdi_Place *place, const void *value) {
    if (!put(world->foundation->collections, place, value))
        return false;
    note_change(world, place);
    if (place->root->id == TD_TRANSFORM || place->root->id == TD_TRANSFORM3)
        move_descendants(world, place->entity);
    return true;
}

static bool set(tdi_Edit *edit, tdi_Place *place) {
    if (!place->type)
        return td_error_set(
            "%s is an entity; expected one of its components or fields, as in %s.Transform.angle",
            name_of(place), name_of(place));
    if (place->holder_type && place->holder_type->kind == KIND_SET)
        return td_error_set("%s is in a set, which changes by add and remove", name_of(place));
    tdi_accept_mark(&edit->at, '=');
    tdi_text_printf(edit->canonical, " %s", name_of(place));
    Sequence holder;
    void *value = tdi_hold_value(edit->world, place->type, place->value, &holder);
    bool ok = value && tdi_edit_check_writable(place->root) &&
              tdi_edit_take_value(edit, name_of(place), place->type, place->range, value) &&
              tdi_edit_is_complete(edit) && store(edit->world, place, value);
    if (ok) {
        tdi_text_printf(edit->outcome, "%s = ", name_of(place));
        tdi_value_format(edit->outcome, place->type, value);
    }
    tdi_sequence_free(place->type, &holder);
    return ok;
}

static bool despawn(tdi_Edit *edit, tdi_Place *place) {
    td_Entity entity = tdi_place_entity(edit->world, place);
    tdi_text_printf(edit->canonical, " %s", HANDLE_TEXT(entity));
    if (!entity || !tdi_edit_is_complete(edit) || !td_despawn(edit->world, entity))
        return false;
    tdi_text_printf(edit->outcome, "despawned %s", HANDLE_TEXT(entity));
    return true;
}

static const TypeInfo *take_component(tdi_Edit *edit, td_Entity entity) {
    const TypeInfo *type = tdi_take_type(edit->world, &edit->at, TDI_ROLE_BIT(ROLE_COMPONENT), "a component");
    if (!type || !tdi_edit_check_writable(type))
        return NULL;
    tdi_text_printf(edit->canonical, " %s %s", HANDLE_TEXT(entity), tdi_short_type_name(edit->world, type));
    return type;
}

static bool add_component(tdi_Edit *edit, td_Entity entity) {
    const TypeInfo *type = entity ? take_component(edit, entity) : NULL;
    if (!type)
        return false;
    const char *name = tdi_short_type_name(edit->world, type);
    Sequence holder;
    void *value = tdi_hold_value(edit->world, type, NULL, &holder);
    bool ok = value && (tdi_at_end(&edit->at) || tdi_edit_take_value(edit, name, type, (Range){0}, value)) &&
              tdi_edit_is_complete(edit) && td_add(edit->world, entity, type->id, type->size ? value : NULL);
    if (ok) {
        tdi_text_printf(edit->outcome, "%s.%s = ", HANDLE_TEXT(entity), name);
        tdi_value_format(edit->outcome, type, value);
    }
    tdi_sequence_free(type, &holder);
    return ok;
}

static bool add_element(tdi_Edit *edit, const tdi_Place *place) {
    td_Allocator *allocator = edit->world->foundation->collections;
    bool is_set = place->type->kind == KIND_SET;
    const TypeInfo *type = is_set ? place->type->key : place->type->element;
    tdi_text_printf(edit->canonical, " %s", name_of(place));
    Sequence holder;
    void *value = tdi_hold_value(edit->world, type, NULL, &holder);
    bool ok = value && tdi_place_exists(place) && tdi_edit_check_writable(place->root) &&
              tdi_edit_take_value(edit, name_of(place), type, is_set ? (Range){0} : place->range, value) &&
              tdi_edit_is_complete(edit) &&
              (is_set ? tdi_map_put(allocator, place->type, place->value, value, NULL)
                      : tdi_sequence_push(allocator, type, place->value, value));
    if (ok) {
        note_change(edit->world, place);
        tdi_text_printf(edit->outcome, "%s now has %d", name_of(place), ((Sequence *)place->value)->count);
    }
    tdi_sequence_free(type, &holder);
    return ok;
}

static bool add(tdi_Edit *edit, tdi_Place *place) {
    if (place->type && (place->type->kind == KIND_LIST || place->type->kind == KIND_SET))
        return add_element(edit, place);
    if (place->type && place->type->kind == KIND_MAP)
        return td_error_set("%s is a map, which gains a key by: set %s[KEY] VALUE", name_of(place),
                            name_of(place));
    return add_component(edit, tdi_place_entity(edit->world, place));
}

static bool remove_element(tdi_Edit *edit, const tdi_Place *place) {
    const TypeInfo *holder = place->holder_type;
    if (holder->kind == KIND_ARRAY || holder->kind == KIND_GRID)
        return td_error_set("%s cannot be removed from its %s; set it instead", name_of(place), holder->name);
    tdi_text_printf(edit->canonical, " %s", name_of(place));
    if (!tdi_place_exists(place) || !tdi_edit_check_writable(place->root) || !tdi_edit_is_complete(edit))
        return false;
    note_change(edit->world, place);
    if (holder->kind == KIND_LIST)
        tdi_sequence_remove(place->type, place->holder, place->index, 1);
    else
        tdi_map_remove(holder, place->holder, place->key.items);
    tdi_text_printf(edit->outcome, "removed %s", name_of(place));
    return true;
}

static bool take_away(tdi_Edit *edit, tdi_Place *place) {
    if (place->holder_type && tdi_at_end(&edit->at))
        return remove_element(edit, place);
    td_Entity entity = tdi_place_entity(edit->world, place);
    const TypeInfo *type = entity ? take_component(edit, entity) : NULL;
    if (!type || !tdi_edit_is_complete(edit))
        return false;
    const char *name = tdi_short_type_name(edit->world, type);
    if (!td_has(edit->world, entity, type->id))
        return td_error_set("%s has no %s", HANDLE_TEXT(entity), name);
    if (!td_remove(edit->world, entity, type->id))
        return false;
    tdi_text_printf(edit->outcome, "removed %s.%s", HANDLE_TEXT(entity), name);
    return true;
}

static bool at_place(tdi_Edit *edit, bool (*change)(tdi_Edit *edit, tdi_Place *place)) {
    tdi_Place place = tdi_place();
    bool ok = tdi_place_read(edit->world, &edit->at, &place) && change(edit, &place);
    tdi_place_free(&place);
    return ok;
}

bool tdi_edit_run(td_World *world, const char *line, tdi_TextBuilder *canonical, tdi_TextBuilder *outcome) {
    static const char *const verbs[] = {"set", "despawn", "add", "remove", "spawn", "send"};
    static bool (*const changes[])(tdi_Edit *, tdi_Place *) = {set, despawn, add, take_away};
    if (!tdi_check_owner(world, "an edit"))
        return false;
    tdi_Edit edit = {world, line, canonical, outcome};
    char verb[TDI_WORD_SIZE];
    tdi_take_word(&edit.at, verb);
    int index = 0;
    while (index < TD_COUNT(verbs) && strcmp(verbs[index], verb) != 0)
        index++;
    if (index == TD_COUNT(verbs)) {
        tdi_expected(line, "an edit");
        return tdi_error_add_choices(verb, verbs, TD_COUNT(verbs));
    }
    tdi_text_append(canonical, verb);
    tdi_FloatMode mode = tdi_float_mode_standard();
    bool ok = index < TD_COUNT(changes)    ? at_place(&edit, changes[index])
              : strcmp(verb, "spawn") == 0 ? tdi_edit_spawn(&edit)
                                           : tdi_edit_send(&edit);
    tdi_float_mode_restore(mode);
    if (ok)
        tdi_note_edit(world);
    return ok;
}

bool tdi_edit_apply(td_World *world, const char *line) {
    tdi_TextBuilder canonical = {.allocator = td_system_allocator()}, outcome = canonical;
    bool ok = tdi_edit_run(world, line, &canonical, &outcome);
    tdi_text_free(&canonical);
    tdi_text_free(&outcome);
    return ok;
}
