#include "sim/types/former.h"

#include <stdio.h>
#include <string.h>

static const FormerName *find_former(const TypeInfo *type, bool of_member, const char *name, int *rank) {
    *rank = 1;
    for (const FormerName *former = type->formers; former; former = former->next, ++*rank)
        if ((former->member != WHOLE_TYPE) == of_member && strcmp(former->name, name) == 0)
            return former;
    return NULL;
}

const TypeInfo *tdi_type_successor(const Schema *schema, const char *name, int *rank) {
    const TypeInfo *type = tdi_schema_find(schema, name);
    *rank = 0;
    for (td_Type id = FIRST_DEALT_TYPE; schema->renamed && !type && id < schema->end; id++)
        if (find_former(schema->types[id], false, name, rank))
            type = schema->types[id];
    return type;
}

int tdi_member_successor(const TypeInfo *type, const char *name, int likely, int *rank) {
    *rank = 0;
    for (int i = 0; i < type->count; i++)
        if (strcmp(tdi_member_name(type, (likely + i) % type->count), name) == 0)
            return (likely + i) % type->count;
    const FormerName *former = find_former(type, true, name, rank);
    return former ? former->member : -1;
}

void tdi_settle_successors(const TypeInfo **successors, const int *ranks, int count) {
    for (int i = 0; i < count; i++)
        for (int other = 0; successors[i] && other < i; other++)
            if (successors[other] == successors[i])
                successors[ranks[i] < ranks[other] ? other : i] = NULL;
}

static bool check_unclaimed(const Schema *schema, const TypeInfo *type, int member, const char *name) {
    int rank;
    if (member == WHOLE_TYPE) {
        const TypeInfo *other = tdi_type_successor(schema, name, &rank);
        if (other && rank)
            return td_error_set("'%s' is already a former name of %s", name, other->name);
        return !other || td_error_set("%s cannot have been called '%s', since a type still is; to hand a "
                                      "name on, move the values in a migration",
                                      type->name, name);
    }
    int other = tdi_member_successor(type, name, 0, &rank);
    if (other >= 0 && rank)
        return td_error_set("'%s' is already a former name of %s.%s", name, type->name,
                            tdi_member_name(type, other));
    return other < 0 || td_error_set("%s.%s cannot have been called '%s', since %s.%s still is; to hand a "
                                     "name on, move the values in a migration",
                                     type->name, tdi_member_name(type, member), name, type->name, name);
}

static FormerName *new_former(Schema *schema, int member, const char *name, const char *suffix) {
    char whole[128];
    snprintf(whole, sizeof whole, "%s%s", name, suffix);
    FormerName *former = td_allocate(schema->allocator, sizeof *former, _Alignof(FormerName));
    if (!former)
        return NULL;
    *former = (FormerName){tdi_schema_keep_text(schema, whole), member};
    return former->name ? former : NULL;
}

static void append(const TypeInfo *type, FormerName *former) {
    FormerName **last = &((TypeInfo *)type)->formers;
    while (*last)
        last = &(*last)->next;
    *last = former;
}

bool tdi_former_add(Schema *schema, const TypeInfo *type, int member, const char *name) {
    if (!tdi_check_name("what it was before", name) || !check_unclaimed(schema, type, member, name))
        return false;
    // A type's change marks or mailbox is named after it.
    const TypeInfo *companion = member != WHOLE_TYPE ? NULL : type->marks ? type->marks : type->mailbox;
    FormerName *former = new_former(schema, member, name, "");
    FormerName *of_companion =
        former && companion ? new_former(schema, member, name, strrchr(companion->name, '.')) : NULL;
    if (!former || (companion && !of_companion))
        return false;
    append(type, former);
    if (companion)
        append(companion, of_companion);
    schema->renamed = true;
    return true;
}
