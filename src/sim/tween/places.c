// The numbers that tweens can move, and their paths.
#include "base/core/bits.h"
#include "sim/tween/path.h"
#include "sim/tween/tweens.h"
#include "sim/types/encode.h"

uint64_t tdi_path_extend(uint64_t path, const char *name) {
    return tdi_mix64(path) + tdi_hash_bytes(name, strlen(name));
}

Place tdi_place_of(const TypeInfo *owner) {
    return (Place){owner, owner, tdi_path_extend(0, owner->name)};
}

Place tdi_place_within(const Place *record, const Field *field) {
    return (Place){record->owner, field->type, tdi_path_extend(record->path, field->name),
                   record->offset + field->offset, record->type->tuple ? record->range : field->range};
}

bool tdi_place_visit(const Place *place, PlaceVisitor *visit, void *user) {
    const TypeInfo *type = place->type;
    if (tdi_kind_is_number(type->kind))
        return visit(place, user);
    for (int i = 0; type->kind == KIND_RECORD && i < type->count; i++) {
        Place part = tdi_place_within(place, &type->fields[i]);
        if (!tdi_place_visit(&part, visit, user))
            return false;
    }
    return true;
}
