// The descriptions of a world's types. A description never changes or moves once it has been added.
#pragma once

#include "tandem/memory.h"
#include "tandem/string_id.h"
#include "tandem/types.h"

// Saves hold these numbers.
typedef enum Kind {
    KIND_BOOL,
    KIND_SIGNED,
    KIND_UNSIGNED,
    KIND_FLOAT,
    KIND_ENTITY,
    KIND_ASSET,
    KIND_STRING_ID,
    KIND_ENUM,
    KIND_TEXT,
    KIND_RECORD,
    KIND_OPTIONAL,
    KIND_ARRAY,
    KIND_LIST,
    KIND_GRID,
    KIND_SET,
    KIND_MAP,
    KIND_COUNT,
} Kind;

typedef enum Role {
    ROLE_VALUE,
    ROLE_COMPONENT,
    ROLE_SINGLETON,
    ROLE_MESSAGE,
    ROLE_EVENT,
    ROLE_COMMAND,
    ROLE_TASK,
} Role;

typedef struct Range {
    bool limited;
    double least, most;
} Range;

typedef struct TypeInfo TypeInfo;
typedef struct FormerName FormerName;
typedef struct Migration Migration;

typedef struct Field {
    const char *name;
    const TypeInfo *type;
    uint32_t offset;
    Range range;
} Field;

#define MAX_OBSERVERS 30

// The systems that watch one component for changes, by the ids of their names. Each has a bit in its marks.
typedef struct Observers {
    int count;
    td_StringId names[MAX_OBSERVERS];
} Observers;

struct TypeInfo {
    td_Type id;
    Kind kind;
    Role role;
    uint32_t size, alignment;
    int depth; // of nesting: 0 for a number
    const char *name;
    const void *initial;

    bool owns;       // holds a collection, so copying and ending a value take more than its bytes
    bool dense;      // its bytes in memory are its encoding: no padding, no pointers, fields in order
    bool has_entity; // outside keys
    bool has_float;
    bool has_string_id;
    bool has_limits; // a range or an enum
    bool keyable;
    bool tuple;   // a record written as <1, 2>
    bool managed; // only the engine writes it
    bool hidden;  // no public call takes it
    bool persistent;

    int count; // of fields, enum names or array elements
    const Field *fields;
    const char *const *names;
    const TypeInfo *key;
    const TypeInfo *element; // null for a set
    const td_Assets *assets; // of the asset type: whose paths its text form has

    int index;                 // among the singletons, or the events
    const TypeInfo *marks;     // of a tracked component: the hidden component that goes with it
    const TypeInfo *companion; // of an engine's component: hidden state that comes and goes with it
    Observers *observers;      // of that hidden component
    const TypeInfo *mailbox;   // of a message, command or task: the hidden singleton of what is pending
    FormerName *formers;       // see former.h; unlike the rest, they are added later
};

// Numbers below this are kept for the constants of types.h.
#define FIRST_DEALT_TYPE 128

typedef struct Schema {
    td_Allocator *allocator;
    td_Type end;          // above every type's number
    td_Type next_builtin; // while not 0, named types take their numbers from here
    int singleton_count, event_count;
    int data_version;      // the game's, from 1
    Migration *migrations; // by rising version
    bool renamed;          // some type has former names
    const TypeInfo *types[TD_MAX_TYPES];
    const TypeInfo *singletons[TD_MAX_TYPES];
} Schema;

// Adds the types from TD_BOOL to TD_TEXT, and leaves `next_builtin` after them.
bool tdi_schema_init(Schema *schema, td_Allocator *allocator, const td_Assets *assets);

static inline const TypeInfo *tdi_schema_type(const Schema *schema, td_Type id) {
    return id < TD_MAX_TYPES ? schema->types[id] : NULL;
}

const TypeInfo *tdi_schema_find(const Schema *schema, const char *name);

// Also finds "td.Transform" as "Transform", unless the game has a type of that name.
const TypeInfo *tdi_schema_find_as_written(const Schema *schema, const char *name);

// Adds the names of the public types that have one of the roles (a bit each) to the error message.
bool tdi_schema_add_choices(const Schema *schema, const char *wrong, unsigned roles);

// "a component", "a message" and so on.
const char *tdi_role_name(Role role);

// A copy that lives as long as the schema's allocator.
char *tdi_schema_keep_text(Schema *schema, const char *text);

// Checks a name that a game chose. `what` is for the message.
bool tdi_check_name(const char *what, const char *name);

// The functions that add a type return null, with a message, on failure.

// Gives a filled-in description its number and a copy of its name.
TypeInfo *tdi_schema_add(Schema *schema, const TypeInfo *draft);

// Forgets the types that were added since `end` had this value, after a declaration has failed half way.
void tdi_schema_forget(Schema *schema, td_Type end);

// A hidden record may have any name; give it one with a '.', so that no game can take it.
TypeInfo *tdi_schema_add_record(Schema *schema, const td_TypeDef *def, Role role, bool hidden);
const TypeInfo *tdi_schema_add_enum(Schema *schema, const char *name, const char *const *names);

// An optional, array, list, grid, set or map; the existing one, if there is one.
const TypeInfo *tdi_schema_add_container(Schema *schema, Kind kind, const TypeInfo *key,
                                         const TypeInfo *element, int length);

// Null, with a message that lists the fields, if there is no such field.
const Field *tdi_record_field(const TypeInfo *record, const char *name, size_t length);

static inline uint32_t tdi_align_up(uint32_t size, uint32_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

static inline bool tdi_kind_is_number(Kind kind) {
    return kind == KIND_SIGNED || kind == KIND_UNSIGNED || kind == KIND_FLOAT;
}
