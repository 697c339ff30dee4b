// Values of any type from data in the shape of JSON. docs/tables.md gives the forms.
#pragma once

#include "base/assets/kinds/tree.h"
#include "sim/types/schema.h"

typedef struct tdi_DataReader {
    td_Allocator *allocator;
    // These are given any value but null, and leave a message without a place when they fail.
    bool (*asset)(const td_Data *data, td_Asset *asset, void *user);
    bool (*entity)(const td_Data *data, td_Entity *entity, void *user); // null where there can be none
    void *user;
} tdi_DataReader;

// Reads over an initialised value: the fields of a record that the data leaves out stay as they are. A
// failure leaves it valid and partly read: "level.scene.json:14: Body.density is -2; expected 0 or more".
bool tdi_value_from_data(const tdi_DataReader *reader, const TypeInfo *type, const td_Data *data,
                         void *value);

// The same for one field of a record, such as "position.x", or with "" for all of it. A failure changes
// nothing.
bool tdi_field_from_data(const tdi_DataReader *reader, const TypeInfo *type, const char *path,
                         const td_Data *data, void *value);
