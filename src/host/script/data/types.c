// The world's types, as Lua declares them and learns of them.
#include "host/script/vm/natives.h"

// lua/data/types.lua repeats these two.
typedef struct tdi_TypeFacts {
    const char *name;
    const char *const *names; // of an enum's values
    int32_t kind, role, count;
    uint32_t size, alignment;
    td_Type key, element;
    bool tuple, owns, managed, tracked;
} tdi_TypeFacts;

typedef struct tdi_FieldFacts {
    const char *name;
    double least, most;
    td_Type type;
    uint32_t offset;
    bool limited;
} tdi_FieldFacts;

// False for a type that games cannot see.
static bool tdi_data_describe(tdi_Vm *vm, td_Type id, tdi_TypeFacts *facts) {
    const TypeInfo *type = tdi_type(&vm->world, id);
    if (!type || type->hidden)
        return false;
    *facts = (tdi_TypeFacts){
        .name = type->name,
        .names = type->names,
        .kind = type->kind,
        .role = type->role,
        .count = type->count,
        .size = type->size,
        .alignment = type->alignment,
        .key = type->key ? type->key->id : 0,
        .element = type->element ? type->element->id : 0,
        .tuple = type->tuple,
        .owns = type->owns,
        .managed = type->managed,
        .tracked = type->marks != NULL,
    };
    return true;
}

static void tdi_data_describe_field(tdi_Vm *vm, td_Type record, int index, tdi_FieldFacts *facts) {
    const Field *field = &tdi_type(&vm->world, record)->fields[index];
    *facts = (tdi_FieldFacts){field->name,     field->range.least, field->range.most,
                              field->type->id, field->offset,      field->range.limited};
}

// Unlike td_type_find(), it does not look for what may have been meant.
static td_Type tdi_data_type_named(tdi_Vm *vm, const char *name) {
    const TypeInfo *type = tdi_schema_find(&vm->world.foundation->schema, name);
    return type && !type->hidden ? type->id : 0;
}

TDI_NATIVES(data_types) = {
    TDI_NATIVE(bool, tdi_data_describe, tdi_Vm *, td_Type, tdi_TypeFacts *),
    TDI_NATIVE(void, tdi_data_describe_field, tdi_Vm *, td_Type, int, tdi_FieldFacts *),
    TDI_NATIVE(td_Type, tdi_data_type_named, tdi_Vm *, const char *),
    TDI_NATIVE(td_Type, td_type_find, const td_World *, const char *),
    TDI_NATIVE(td_Type, td_component, td_World *, const td_TypeDef *),
    TDI_NATIVE(td_Type, td_singleton, td_World *, const td_TypeDef *),
    TDI_NATIVE(td_Type, td_message, td_World *, const td_TypeDef *),
    TDI_NATIVE(td_Type, td_event, td_World *, const td_TypeDef *),
    TDI_NATIVE(td_Type, td_command, td_World *, const td_TypeDef *),
    TDI_NATIVE(td_Type, td_record, td_World *, const td_TypeDef *),
    TDI_NATIVE(td_Type, td_enum, td_World *, const char *, const char *const *),
    TDI_NATIVE(td_Type, td_optional_of, td_World *, td_Type),
    TDI_NATIVE(td_Type, td_array_of, td_World *, td_Type, int),
    TDI_NATIVE(td_Type, td_list_of, td_World *, td_Type),
    TDI_NATIVE(td_Type, td_grid_of, td_World *, td_Type),
    TDI_NATIVE(td_Type, td_set_of, td_World *, td_Type),
    TDI_NATIVE(td_Type, td_map_of, td_World *, td_Type, td_Type),
    {0},
};
