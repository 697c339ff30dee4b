// The model's entities, their order and their hierarchy.
#include "model/model.h"
#include "support/test.h"

const Entity *model_find(const Model *model, td_Entity entity) {
    const Entity *found = &model->slots[slot_of(entity) % MAX_SLOTS];
    return found->alive && found->handle == entity ? found : NULL;
}

static Set components_at(const Model *model, int place) {
    return model->slots[slot_of(model->order[place])].components;
}

// Compares two sorted lists of names, as a dictionary would.
static bool table_comes_after(Set a, Set b) {
    for (; a && b; a &= a - 1, b &= b - 1)
        if (__builtin_ctz(a) != __builtin_ctz(b))
            return __builtin_ctz(a) > __builtin_ctz(b);
    return a != 0;
}

static int place_of(const Model *model, td_Entity entity) {
    int place = 0;
    while (model->order[place] != entity)
        place++;
    return place;
}

int model_row(const Model *model, td_Entity entity) {
    int place = place_of(model, entity), first = place;
    while (first > 0 && components_at(model, first - 1) == components_at(model, place))
        first--;
    return place - first;
}

static void append_row(Model *model, const Entity *entity) {
    int place = model->count++;
    for (; place > 0 && table_comes_after(components_at(model, place - 1), entity->components); place--)
        model->order[place] = model->order[place - 1];
    model->order[place] = entity->handle;
}

static void remove_row(Model *model, const Entity *entity) {
    int hole = place_of(model, entity->handle), last = hole;
    while (last + 1 < model->count && components_at(model, last + 1) == entity->components)
        last++;
    model->order[hole] = model->order[last];
    for (model->count--; last < model->count; last++)
        model->order[last] = model->order[last + 1];
}

static void set_components(Model *model, Entity *entity, Set components) {
    components &= ~BIT(WORLD_TRANSFORM);
    if (components & BIT(PARENT) && components & BIT(TRANSFORM))
        components |= BIT(WORLD_TRANSFORM);
    if (components == entity->components)
        return;
    remove_row(model, entity);
    entity->components = components;
    append_row(model, entity);
    for (Kind kind = 0; kind < COMPONENT_COUNT; kind++)
        if (!(components & BIT(kind)))
            entity->values[kind] = (Value){0};
}

bool model_matches(const Model *model, td_Entity entity, const Filter *filter) {
    const Entity *found = model_find(model, entity);
    for (const Term *term = filter->terms; found && term < filter->terms + filter->count; term++) {
        bool has = found->components & BIT(term->kind);
        if (term->access == TD_WITHOUT ? has : !has && !term->optional)
            return false;
    }
    return found;
}

bool model_get(const Model *model, td_Entity entity, Kind kind, Value *value) {
    if (BIT(kind) & SINGLETONS) {
        *value = model->singletons[kind];
        return true;
    }
    const Entity *found = model_find(model, entity);
    *value = found ? found->values[kind] : (Value){0};
    return found && found->components & BIT(kind);
}

void model_list(const Model *model, const Filter *filter, Listing *listing) {
    Term first = filter->count ? filter->terms[0] : (Term){.access = TD_WITH};
    listing->count = 0;
    for (int i = 0; i < model->count; i++) {
        const Entity *entity = &model->slots[slot_of(model->order[i])];
        if (!model_matches(model, entity->handle, filter) ||
            (first.access == TD_CHANGED && entity->changed_in[first.kind] < model->tick))
            continue;
        listing->entities[listing->count] = entity->handle;
        listing->numbers[listing->count++] = term_has_value(first) ? entity->values[first.kind].number : 0;
    }
}

static td_Entity parent_of(const Model *model, td_Entity entity) {
    return model->slots[slot_of(entity)].values[PARENT].link;
}

int model_children(const Model *model, td_Entity parent, td_Entity *children) {
    int count = 0;
    for (const Entity *child = model->slots; child < model->slots + model->slot_count; child++) {
        if (!child->alive || parent_of(model, child->handle) != parent)
            continue;
        int place = count++;
        for (; place > 0 && model->slots[slot_of(children[place - 1])].attached > child->attached; place--)
            children[place] = children[place - 1];
        children[place] = child->handle;
    }
    return count;
}

static void write_value(const Model *model, Entity *entity, Kind kind, const Value *value) {
    entity->values[kind] = *value;
    entity->unseen[kind] = ~(Set)0;
    entity->changed_in[kind] = model->tick + !model->in_tick;
}

td_Entity model_spawn(Model *model, int prefab) {
    if (!model->free_count) {
        assert_ok(model->slot_count < MAX_SLOTS);
        model->slots[model->slot_count].handle = UINT64_C(1) << 32 | model->slot_count;
        model->free_slots[model->free_count++] = model->slot_count++;
    }
    const Prefab *pattern = &model->program->prefabs[prefab];
    Entity *entity = &model->slots[model->free_slots[--model->free_count]];
    entity->alive = true;
    entity->components = pattern->components;
    for (Kind kind = 0; kind < COMPONENT_COUNT; kind++)
        write_value(model, entity, kind, &pattern->values[kind]);
    append_row(model, entity);
    return entity->handle;
}

void model_despawn(Model *model, td_Entity entity) {
    Entity *dying = &model->slots[slot_of(entity)];
    remove_row(model, dying);
    *dying = (Entity){.handle = entity + (UINT64_C(1) << 32)};
    model->free_slots[model->free_count++] = slot_of(entity);
    td_Entity children[MAX_SLOTS];
    for (int i = 0, count = model_children(model, entity, children); i < count; i++)
        model_despawn(model, children[i]);
}

// The transforms of a program only move along x.
void model_update_transform(Model *model, td_Entity entity) {
    Entity *child = &model->slots[slot_of(entity)];
    if (!(child->components & BIT(WORLD_TRANSFORM)))
        return;
    child->values[WORLD_TRANSFORM].number = 0;
    for (; entity; entity = parent_of(model, entity))
        child->values[WORLD_TRANSFORM].number += model->slots[slot_of(entity)].values[TRANSFORM].number;
}

void model_add(Model *model, td_Entity entity, Kind kind, const Value *value) {
    Entity *owner = &model->slots[slot_of(entity)];
    set_components(model, owner, owner->components | BIT(kind));
    write_value(model, owner, kind, value);
}

void model_remove(Model *model, td_Entity entity, Kind kind) {
    Entity *owner = &model->slots[slot_of(entity)];
    set_components(model, owner, owner->components & ~BIT(kind));
}

bool model_set_parent(Model *model, td_Entity child, td_Entity parent) {
    for (td_Entity above = parent; above; above = parent_of(model, above))
        if (above == child)
            return false;
    if (!parent) {
        model_remove(model, child, PARENT);
    } else if (parent != parent_of(model, child)) {
        model_add(model, parent, CHILDREN, &(Value){0});
        model_add(model, child, PARENT, &(Value){.link = parent});
        model->slots[slot_of(child)].attached = ++model->attachments;
        model_update_transform(model, child);
    }
    return true;
}
