// What types, fields and enum values were called before.
//
// A name's *rank* says how well it fits: 0 for today's, then the former ones from 1, in the order in which
// they were stated. Where two old things would become one, the lower rank wins.
#pragma once

#include "sim/types/schema.h"

// In place of the index of a field or enum value.
#define WHOLE_TYPE (-1)

struct FormerName {
    const char *name;
    int member;
    FormerName *next;
};

// Refuses a name that is in use, or that something else has claimed.
bool tdi_former_add(Schema *schema, const TypeInfo *type, int member, const char *name);

// The type that has or had a name, or null.
const TypeInfo *tdi_type_successor(const Schema *schema, const char *name, int *rank);

// The index of the field or enum value that has or had a name, or -1. `likely` is tried first.
int tdi_member_successor(const TypeInfo *type, const char *name, int likely, int *rank);

static inline const char *tdi_member_name(const TypeInfo *type, int member) {
    return type->kind == KIND_ENUM ? type->names[member] : type->fields[member].name;
}

// Of several old things that have one successor, leaves it only to the first of the lowest rank.
void tdi_settle_successors(const TypeInfo **successors, const int *ranks, int count);
