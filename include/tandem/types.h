// One description per type. It drives hashing, copying, saves, migration and text.
//
// Types are declared outside a tick. Numbers are dealt in order, so the same declarations give the same
// numbers in every world; they are never hashed or stored.
#pragma once

#include "tandem/assets.h"

typedef struct td_World td_World;

/// A type of one world. Zero is null.
typedef uint32_t td_Type;

/// A generational handle that fits in 53 bits. Zero is null.
typedef uint64_t td_Entity;

#define TD_MAX_TYPES 8192
#define TD_MAX_FIELDS 128
#define TD_MAX_TYPE_SIZE 65536
#define TD_MAX_NESTING 16

/// The types that every world has.
enum {
    TD_BOOL = 1,
    TD_I8,
    TD_U8,
    TD_I16,
    TD_U16,
    TD_I32,
    TD_U32,
    TD_I64,
    TD_U64,
    TD_F32,
    TD_F64,
    TD_VEC2,
    TD_VEC3,
    TD_VEC4,
    TD_QUAT,
    TD_COLOUR,
    TD_ENTITY,
    TD_ASSET,
    TD_STRING_ID,
    TD_RANDOM,
    TD_TEXT,
    TD_TRANSFORM,        ///< component: td_Transform, local to the parent
    TD_TRANSFORM3,       ///< component: td_Transform3, local to the parent
    TD_WORLD_TRANSFORM,  ///< component of children, kept by the engine: td_Transform
    TD_WORLD_TRANSFORM3, ///< component of children, kept by the engine: td_Transform3
    TD_PARENT,           ///< component kept by the engine: td_Parent
    TD_CHILDREN,         ///< component kept by the engine: td_Children
    TD_PLAYER_JOINED,    ///< command without fields
    TD_PLAYER_LEFT,      ///< command without fields
    TD_COLLIDER_SHAPE,   ///< enum: td_ColliderShape
    TD_COLLIDER,         ///< component: td_Collider
    TD_OUTLINE,          ///< component: td_Outline
    TD_TILES,            ///< component: td_Tiles
    TD_SENSOR,           ///< tag: its collider reports contacts, but stops nothing
    TD_ONE_WAY,          ///< tag: its collider is solid only from above
    TD_VELOCITY,         ///< component: td_Velocity
    TD_BODY,             ///< component: td_Body
    TD_FORCE,            ///< component: td_Force
    TD_KINEMATIC,        ///< tag: nothing pushes this body
    TD_PHYSICS_OFF,      ///< tag: physics leaves it out
    TD_PHYSICS_SETTINGS, ///< singleton: td_PhysicsSettings
    TD_REPORT_CONTACTS,  ///< tag: its contacts are reported as they begin and end
    TD_CONTACT_BEGIN,    ///< message: td_ContactBegin
    TD_CONTACT_END,      ///< message: td_ContactEnd
    TD_REPORT_HITS,      ///< component: td_ReportHits
    TD_HIT,              ///< message: td_Hit
    TD_OUT_OF_BOUNDS,    ///< message without fields: the body reached TD_MAX_DISTANCE, and is now off
    TD_JOINT_KIND,       ///< enum: td_JointKind
    TD_JOINT,            ///< component: td_Joint
    TD_JOINT_BROKE,      ///< message: td_JointBroke
    TD_MOVER,            ///< component: td_Mover
    TD_FOOTING,          ///< component: td_Footing
    TD_SHAPE_KIND,       ///< enum: td_ShapeKind
    TD_SHAPE,            ///< component: td_Shape
    TD_SAVED,            ///< command: td_SaveAnswer
    TD_LOADED,           ///< command: td_SaveAnswer
    TD_SAVE_DELETED,     ///< command: td_SaveAnswer
    TD_SAVE_SLOT,        ///< record: td_SaveSlot
    TD_SAVES_LISTED,     ///< command: td_SavesListed
    TD_SPRITE,           ///< component: td_Sprite
    TD_PLAY_MODE,        ///< enum: td_PlayMode
    TD_ANIMATION,        ///< component: td_Animation
    TD_ANIMATION_ENDED,  ///< message: td_AnimationMessage
    TD_ANIMATION_LOOPED, ///< message: td_AnimationMessage
    TD_TILE_MAP,         ///< component: td_TileMap
    TD_MAP_OBJECT,       ///< component: td_MapObject
    TD_SCENE,            ///< component kept by the engine: td_Scene
    TD_SCENE_MEMBER,     ///< component kept by the engine: td_SceneMember
    TD_SCENE_INDEX,      ///< component kept by the engine: td_SceneIndex
    TD_SCENE_LOADED,     ///< message: td_SceneLoaded
    TD_STREAM_FOCUS,     ///< component: td_StreamFocus
    TD_STREAM,           ///< component kept by the engine: td_Stream
    TD_STREAM_CHUNK,     ///< component kept by the engine: td_StreamChunk
    TD_REMEMBERED,       ///< tag: it comes back with its chunk as it was left
    TD_RESPAWNS,         ///< tag: it comes back with its chunk even if it died
};

typedef struct td_Field {
    const char *name;
    uint32_t offset;
    uint32_t size; ///< of the C member, to check it against `type`; 0 for no check
    td_Type type;
    const char *initial; ///< the default in text form; null for the type's own, which is mostly zero
    const char *range;   ///< for numbers and the parts of vectors, inclusive: "0..1", "0.." or "..8"
} td_Field;

/// Describes a struct member: TD_FIELD(Health, hp, TD_I32, .initial = "3", .range = "0..").
#define TD_FIELD(Struct, member, ...) \
    { #member, offsetof(Struct, member), sizeof(((Struct *)0)->member), __VA_ARGS__ }

/// Describes a struct. Names hold letters, digits and '_', and do not start with a digit. All is copied.
typedef struct td_TypeDef {
    const char *name;
    uint32_t size;          ///< sizeof the struct; with 0 the engine lays the fields out as C would
    const td_Field *fields; ///< ends with a field of no name; null for a tag without data
    bool track_changes;     ///< components: allows td_changed(), for 4 bytes an entity
    bool persistent;        ///< singletons without entities: outlasts restarts, loads and runs, as unlocks do
} td_TypeDef;

/// The members of a td_TypeDef for a struct: &(td_TypeDef){TD_STRUCT(Health, TD_FIELD(...), ...)}.
#define TD_STRUCT(Struct, ...)                                              \
    .name = #Struct, .size = sizeof(Struct), .fields = (const td_Field[]) { \
        __VA_ARGS__, {                                                      \
            0                                                               \
        }                                                                   \
    }

/// Data of one entity. Development builds warn of padding in it.
TD_API td_Type td_component(td_World *world, const td_TypeDef *def);
/// Data of the whole world.
TD_API td_Type td_singleton(td_World *world, const td_TypeDef *def);
/// Sent inside the simulation.
TD_API td_Type td_message(td_World *world, const td_TypeDef *def);
/// Sent from the simulation to the view.
TD_API td_Type td_event(td_World *world, const td_TypeDef *def);
/// Sent into the simulation from outside.
TD_API td_Type td_command(td_World *world, const td_TypeDef *def);
/// For use inside other types.
TD_API td_Type td_record(td_World *world, const td_TypeDef *def);

/// An int32_t that counts from 0 through `names`, which ends with null. It is stored by name.
TD_API td_Type td_enum(td_World *world, const char *name, const char *const *names);

/// The C form of an optional. While `present` is false, `value` is not state: set both together.
#define TD_OPTIONAL(Value) \
    struct {               \
        Value value;       \
        bool present;      \
    }

// Asking twice gives the same type. The C forms of the last four are in collections.h.
TD_API td_Type td_optional_of(td_World *world, td_Type value);
TD_API td_Type td_array_of(td_World *world, td_Type element, int length);
TD_API td_Type td_list_of(td_World *world, td_Type element);
TD_API td_Type td_grid_of(td_World *world, td_Type cell);
/// Keys are bools, integers, enums, entities, assets, string ids, text, or arrays and records of them.
TD_API td_Type td_set_of(td_World *world, td_Type key);
TD_API td_Type td_map_of(td_World *world, td_Type key, td_Type value);

/// The type of that name, or 0 with a message that lists the names. The engine's are named like
/// "td.Velocity", so a game may have a Velocity of its own; where it has none, "Velocity" finds the engine's.
TD_API td_Type td_type_find(const td_World *world, const char *name);
/// Null for an unknown type.
TD_API const char *td_type_name(const td_World *world, td_Type type);
/// In bytes; 0 for a tag or an unknown type.
TD_API size_t td_type_size(const td_World *world, td_Type type);

// Values outside the world. One that holds collections is made by td_value_init() and ended by
// td_value_free(); all the collections' memory goes with the world at the latest.

/// Fills uninitialised memory with the type's default.
TD_API bool td_value_init(td_World *world, td_Type type, void *value);
TD_API void td_value_free(td_World *world, td_Type type, void *value);
/// Copies `from` over the initialised `to`, collections included.
TD_API bool td_value_copy(td_World *world, td_Type type, void *to, const void *from);
/// Whether two values would hash alike: 0 and -0 differ, and a NaN equals a NaN.
TD_API bool td_value_equal(const td_World *world, td_Type type, const void *a, const void *b);

/// Writes the text form, as snprintf would: returns its whole length, or -1.
TD_API int td_value_format(const td_World *world, td_Type type, const void *value, char *text,
                           size_t capacity);
/// Reads the text form over an initialised value. Fields that the text leaves out take their defaults.
TD_API bool td_value_parse(td_World *world, td_Type type, const char *text, void *value);
