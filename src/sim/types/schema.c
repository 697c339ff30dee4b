#include "sim/types/schema.h"

#include "base/core/assert.h"
#include "base/core/text.h"
#include "sim/types/former.h"
#include "sim/types/value.h"

#include <stdio.h>
#include <string.h>

#define MAX_NAME 63
#define MAX_ENUM_NAMES 4096

// Of the engine's components, messages and enums. No game's name has a '.', so those that a later release
// adds cannot clash with a game's own, in its code or in its saves.
#define BUILTIN_PREFIX "td."

const char *tdi_role_name(Role role) {
    static const char *const names[] = {"a plain type", "a component", "a singleton", "a message",
                                        "an event",     "a command",   "a task"};
    return names[role];
}

const TypeInfo *tdi_schema_find(const Schema *schema, const char *name) {
    for (td_Type id = 1; id < schema->end; id++)
        if (schema->types[id] && strcmp(schema->types[id]->name, name) == 0)
            return schema->types[id];
    return NULL;
}

static const char *short_name(const TypeInfo *type) {
    bool prefixed = type->id > TD_TEXT && type->id < FIRST_DEALT_TYPE;
    return type->name + (prefixed ? strlen(BUILTIN_PREFIX) : 0);
}

const TypeInfo *tdi_schema_find_as_written(const Schema *schema, const char *name) {
    const TypeInfo *type = tdi_schema_find(schema, name);
    for (td_Type id = TD_TEXT + 1; !type && id < FIRST_DEALT_TYPE && schema->types[id]; id++)
        if (strcmp(short_name(schema->types[id]), name) == 0)
            type = schema->types[id];
    return type;
}

typedef struct Choices {
    const Schema *schema;
    unsigned roles;
} Choices;

static const char *choice_at(const void *user, int index) {
    const Choices *choices = user;
    const TypeInfo *type = choices->schema->types[index];
    bool named = type && !type->hidden && type->kind <= KIND_RECORD;
    return named && (choices->roles >> type->role & 1) ? short_name(type) : NULL;
}

bool tdi_schema_add_choices(const Schema *schema, const char *wrong, unsigned roles) {
    return tdi_error_add_choices_from(wrong, choice_at, &(Choices){schema, roles}, (int)schema->end);
}

char *tdi_schema_keep_text(Schema *schema, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = td_allocate(schema->allocator, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

bool tdi_check_name(const char *what, const char *name) {
    if (!name || !*name)
        return td_error_set("%s has no name", what);
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    if (name[length] || length > MAX_NAME || (name[0] >= '0' && name[0] <= '9'))
        return td_error_set("%s is named '%s'; expected up to %d letters, digits and '_', and no digit first",
                            what, name, MAX_NAME);
    return true;
}

TypeInfo *tdi_schema_add(Schema *schema, const TypeInfo *draft) {
    bool builtin = schema->next_builtin && !draft->hidden && draft->kind <= KIND_RECORD;
    char prefixed[sizeof BUILTIN_PREFIX + MAX_NAME];
    const char *full_name = draft->name;
    if (builtin && schema->next_builtin > TD_TEXT) {
        snprintf(prefixed, sizeof prefixed, BUILTIN_PREFIX "%s", draft->name);
        full_name = prefixed;
    }
    int rank;
    const TypeInfo *namesake = tdi_type_successor(schema, full_name, &rank);
    if (namesake && rank) {
        td_error_set("'%s' is a former name of %s; to hand a name on, move the values in a migration",
                     draft->name, namesake->name);
        return NULL;
    }
    if (namesake) {
        td_error_set("there is already a type named '%s'", draft->name);
        return NULL;
    }
    if (schema->end == TD_MAX_TYPES) {
        td_error_set("%s: a world holds at most %d types, its hidden ones included", draft->name,
                     TD_MAX_TYPES);
        return NULL;
    }
    TypeInfo *type = td_allocate(schema->allocator, sizeof *type, _Alignof(TypeInfo));
    const char *name = type ? tdi_schema_keep_text(schema, full_name) : NULL;
    void *initial = name ? td_allocate(schema->allocator, draft->size + 1, 16) : NULL;
    if (!initial)
        return NULL;
    *type = *draft;
    type->name = name;
    type->id = builtin ? schema->next_builtin++ : schema->end++;
    if (draft->initial) {
        memcpy(initial, draft->initial, draft->size);
    } else {
        memset(initial, 0, draft->size);
        tdi_value_disown(type, initial);
    }
    type->initial = initial;
    if (type->role == ROLE_SINGLETON) {
        type->index = schema->singleton_count++;
        schema->singletons[type->index] = type;
    } else if (type->role == ROLE_EVENT) {
        type->index = schema->event_count++;
    }
    schema->types[type->id] = type;
    return type;
}

void tdi_schema_forget(Schema *schema, td_Type end) {
    while (schema->end > end) {
        const TypeInfo *type = schema->types[--schema->end];
        schema->singleton_count -= type->role == ROLE_SINGLETON;
        schema->event_count -= type->role == ROLE_EVENT;
        schema->types[type->id] = NULL;
    }
}

static bool check_enum_names(const char *name, const char *const *names, int *count) {
    for (*count = 0; names && names[*count]; ++*count) {
        const char *value = names[*count];
        if (!tdi_check_name("a value", value))
            return td_error_set("enum %s: %s", name, td_error());
        if (strcmp(value, "nil") == 0)
            return td_error_set("enum %s: 'nil' is kept for an absent optional", name);
        if (*count == MAX_ENUM_NAMES)
            return td_error_set("enum %s has more than %d values", name, MAX_ENUM_NAMES);
        for (int i = 0; i < *count; i++)
            if (strcmp(names[i], value) == 0)
                return td_error_set("enum %s has '%s' twice", name, value);
    }
    return *count > 0 || td_error_set("enum %s has no values", name);
}

const TypeInfo *tdi_schema_add_enum(Schema *schema, const char *name, const char *const *names) {
    int count;
    if (!tdi_check_name("an enum", name) || !check_enum_names(name, names, &count))
        return NULL;
    const char **kept = td_allocate(schema->allocator, count * sizeof *kept, _Alignof(char *));
    if (!kept)
        return NULL;
    for (int i = 0; i < count; i++) {
        kept[i] = tdi_schema_keep_text(schema, names[i]);
        if (!kept[i])
            return NULL;
    }
    return tdi_schema_add(schema, &(TypeInfo){.kind = KIND_ENUM,
                                              .name = name,
                                              .size = 4,
                                              .alignment = 4,
                                              .dense = true,
                                              .has_limits = true,
                                              .keyable = true,
                                              .count = count,
                                              .names = kept});
}

static bool check_container(const char *name, Kind kind, const TypeInfo *key, const TypeInfo *element,
                            int length) {
    if (key && !key->keyable)
        return td_error_set("%s: %s is no key; expected a bool, integer, enum, entity, asset, string id, "
                            "text, or an array or record of them",
                            name, key->name);
    if ((key && key->size == 0) || (element && element->size == 0))
        return td_error_set("%s: a type without fields cannot be held by another", name);
    if (kind == KIND_OPTIONAL && element->kind == KIND_OPTIONAL)
        return td_error_set("%s: an optional cannot hold an optional", name);
    if (kind == KIND_ARRAY && (length < 1 || (uint64_t)length * element->size > TD_MAX_TYPE_SIZE))
        return td_error_set("%s: expected a length of 1 or more, and at most %d bytes", name,
                            TD_MAX_TYPE_SIZE);
    return true;
}

static void name_container(char *name, size_t capacity, Kind kind, const TypeInfo *key,
                           const TypeInfo *element, int length) {
    static const char *const words[KIND_COUNT] = {
        [KIND_OPTIONAL] = "optional", [KIND_LIST] = "list", [KIND_GRID] = "grid", [KIND_SET] = "set"};
    if (kind == KIND_ARRAY)
        snprintf(name, capacity, "array<%s, %d>", element->name, length);
    else if (kind == KIND_MAP)
        snprintf(name, capacity, "map<%s, %s>", key->name, element->name);
    else
        snprintf(name, capacity, "%s<%s>", words[kind], key ? key->name : element->name);
}

static void inherit(TypeInfo *container, const TypeInfo *part) {
    container->has_limits |= part->has_limits;
    container->has_float |= part->has_float;
    container->has_string_id |= part->has_string_id;
    if (container->depth <= part->depth)
        container->depth = part->depth + 1;
}

const TypeInfo *tdi_schema_add_container(Schema *schema, Kind kind, const TypeInfo *key,
                                         const TypeInfo *element, int length) {
    TD_ASSERT(kind == KIND_SET ? key != NULL : element != NULL);
    char name[4096];
    name_container(name, sizeof name, kind, key, element, length);
    const TypeInfo *existing = tdi_schema_find(schema, name);
    if (existing || !check_container(name, kind, key, element, length))
        return existing;

    TypeInfo draft = {.kind = kind, .name = name, .key = key, .element = element, .count = length};
    if (key)
        inherit(&draft, key);
    if (element) {
        inherit(&draft, element);
        draft.has_entity = element->has_entity;
        draft.hidden = element->hidden;
    }
    if (draft.depth > TD_MAX_NESTING && !draft.hidden) {
        td_error_set("%s: types nest at most %d deep", name, TD_MAX_NESTING);
        return NULL;
    }
    if (kind >= KIND_LIST) {
        draft.size = kind == KIND_GRID ? sizeof(td_Grid) : sizeof(td_List);
        draft.alignment = _Alignof(td_List);
        draft.owns = true;
        return tdi_schema_add(schema, &draft);
    }

    bool array = kind == KIND_ARRAY;
    draft.size = array ? element->size * length : element->size + element->alignment;
    draft.alignment = element->alignment;
    draft.owns = element->owns;
    draft.dense = array && element->dense;
    draft.keyable = array && element->keyable;
    uint8_t *initial = td_allocate(schema->allocator, draft.size, 16);
    if (!initial)
        return NULL;
    memset(initial, 0, draft.size);
    // Defaults are never changed or ended, so they may share their collections.
    for (int i = 0; i < (array ? length : 1); i++)
        memcpy(initial + i * element->size, element->initial, element->size);
    draft.initial = initial;
    const TypeInfo *type = tdi_schema_add(schema, &draft);
    td_release(schema->allocator, initial, draft.size, 16);
    return type;
}

static bool add_scalar(Schema *schema, const char *name, Kind kind, uint32_t size) {
    bool text = kind == KIND_TEXT;
    return tdi_schema_add(schema, &(TypeInfo){.kind = kind,
                                              .name = name,
                                              .size = size,
                                              .alignment = text ? _Alignof(td_Text) : size,
                                              .owns = text,
                                              .dense = !text,
                                              .has_entity = kind == KIND_ENTITY,
                                              .has_float = kind == KIND_FLOAT,
                                              .has_string_id = kind == KIND_STRING_ID,
                                              .keyable = kind != KIND_FLOAT,
                                              .element = text ? schema->types[TD_U8] : NULL});
}

static bool add_tuple(Schema *schema, const char *name, td_Type part, const char *const *parts, int count,
                      const char *last_initial) {
    td_Field fields[5] = {0};
    for (int i = 0; i < count; i++)
        fields[i] = (td_Field){.name = parts[i], .type = part};
    fields[count - 1].initial = last_initial;
    TypeInfo *type =
        tdi_schema_add_record(schema, &(td_TypeDef){.name = name, .fields = fields}, ROLE_VALUE, false);
    if (!type)
        return false;
    type->tuple = true;
    type->keyable = false;
    return true;
}

static bool add_asset(Schema *schema, const td_Assets *assets) {
    if (!add_scalar(schema, "asset", KIND_ASSET, sizeof(td_Asset)))
        return false;
    ((TypeInfo *)schema->types[TD_ASSET])->assets = assets;
    return true;
}

bool tdi_schema_init(Schema *schema, td_Allocator *allocator, const td_Assets *assets) {
    static const struct {
        const char *name;
        Kind kind;
        uint32_t size;
    } numbers[] = {
        {"bool", KIND_BOOL, 1},    {"i8", KIND_SIGNED, 1},    {"u8", KIND_UNSIGNED, 1},
        {"i16", KIND_SIGNED, 2},   {"u16", KIND_UNSIGNED, 2}, {"i32", KIND_SIGNED, 4},
        {"u32", KIND_UNSIGNED, 4}, {"i64", KIND_SIGNED, 8},   {"u64", KIND_UNSIGNED, 8},
        {"f32", KIND_FLOAT, 4},    {"f64", KIND_FLOAT, 8},
    };
    static const char *const axes[] = {"x", "y", "z", "w"};
    static const char *const channels[] = {"r", "g", "b", "a"};
    static const char *const stream[] = {"key", "counter"};

    memset(schema, 0, sizeof *schema);
    schema->allocator = allocator;
    schema->end = FIRST_DEALT_TYPE;
    schema->data_version = 1;
    schema->next_builtin = TD_BOOL;
    for (int i = 0; i < TD_COUNT(numbers); i++)
        if (!add_scalar(schema, numbers[i].name, numbers[i].kind, numbers[i].size))
            return false;
    return add_tuple(schema, "vec2", TD_F32, axes, 2, NULL) &&
           add_tuple(schema, "vec3", TD_F32, axes, 3, NULL) &&
           add_tuple(schema, "vec4", TD_F32, axes, 4, NULL) &&
           add_tuple(schema, "quat", TD_F32, axes, 4, "1") &&
           add_tuple(schema, "colour", TD_F32, channels, 4, "1") &&
           add_scalar(schema, "entity", KIND_ENTITY, 8) && add_asset(schema, assets) &&
           add_scalar(schema, "string_id", KIND_STRING_ID, 8) &&
           add_tuple(schema, "random", TD_U64, stream, 2, NULL) &&
           add_scalar(schema, "text", KIND_TEXT, sizeof(td_Text));
}
