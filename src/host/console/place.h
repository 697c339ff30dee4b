// Paths, such as Game.score, #12.1.Health.hp or Paddle[0].Transform.position.y. Following one changes
// nothing.
#pragma once

#include "host/console/words.h"
#include "sim/world/world.h"

#define TDI_ROLE_BIT(role) (1U << (role))
#define TDI_STORED_ROLES (TDI_ROLE_BIT(ROLE_COMPONENT) | TDI_ROLE_BIT(ROLE_SINGLETON))
#define TDI_SENT_ROLES (TDI_ROLE_BIT(ROLE_MESSAGE) | TDI_ROLE_BIT(ROLE_EVENT) | TDI_ROLE_BIT(ROLE_COMMAND))

// Start it with tdi_place(), and end it with tdi_place_free(), also after a failure.
typedef struct tdi_Place {
    td_Entity entity;     // 0 in a singleton, or in a value outside the world
    const TypeInfo *root; // the component or singleton; null for a handle alone
    const TypeInfo *type;
    void *value; // null for a key that is not there, and for the index just past a list's end
    Range range;
    bool names_entity;    // the path is a handle, or the component by which the entity was found
    tdi_TextBuilder name; // the same place, by its entity's handle

    // Where the last step was into a collection or an array.
    const TypeInfo *holder_type;
    void *holder;
    int index;
    Sequence key; // one value, for a set or map
} tdi_Place;

tdi_Place tdi_place(void);
void tdi_place_free(tdi_Place *place);

bool tdi_place_read(const td_World *world, const char **at, tdi_Place *place);

// Follows the fields and indices at the cursor from a place that is already filled in.
bool tdi_place_descend(const td_World *world, const char **at, tdi_Place *place);

// Whether it has a value; if not, leaves a message.
bool tdi_place_exists(const tdi_Place *place);

// The living entity that the path names or, for a field of that type, holds; or 0 with a message.
td_Entity tdi_place_entity(const td_World *world, const tdi_Place *place);
td_Entity tdi_take_entity(const td_World *world, const char **at);

// Takes a name, and gives its type or null. A td.state is `sim.G`, or just `G` where no other type is.
const TypeInfo *tdi_take_any_type(const td_World *world, const char **at, char name[TDI_WORD_SIZE]);

// Takes the name of a public type that has one of the roles. `what` is as in "a component".
const TypeInfo *tdi_take_type(const td_World *world, const char **at, unsigned roles, const char *what);

// Without "td.", or a td.state's file, where that is not needed.
const char *tdi_short_type_name(const td_World *world, const TypeInfo *type);

// The `index`th entity with the component, in the order of queries, or 0. `count` receives how many have it.
td_Entity tdi_entity_with(const td_World *world, const TypeInfo *component, int index, int *count);

// Null where the entity lacks it; not null for a tag.
void *tdi_component_of(const td_World *world, td_Entity entity, const TypeInfo *component);

// Reads the text form over a value. In a record only the fields that the text names change, and
// an entity may be given by a path. Ranges are checked. A failure may leave the value partly changed.
// `canonical` gains the text, with the entities as handles. `name` is for messages.
typedef struct tdi_Reading {
    const td_World *world;
    const char *name;
    tdi_TextBuilder *canonical;
} tdi_Reading;

bool tdi_take_value(const tdi_Reading *reading, const char **at, const TypeInfo *type, Range range,
                    void *value);

// A value outside the world, in a list of its own. Null `from` is the default. End it with
// tdi_sequence_free(), also after a failure.
void *tdi_hold_value(const td_World *world, const TypeInfo *type, const void *from, Sequence *holder);
