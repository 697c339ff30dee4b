// Data from files, in the shape of JSON: tables, and the properties of maps. It never changes.
//
// Null stands for a value that is absent, so calls can be chained without checks.
#pragma once

#include "tandem/core.h"

typedef struct td_Data td_Data;

typedef enum td_DataKind {
    TD_DATA_NULL,
    TD_DATA_BOOL,
    TD_DATA_INTEGER,
    TD_DATA_NUMBER,
    TD_DATA_TEXT,
    TD_DATA_LIST,
    TD_DATA_RECORD,
} td_DataKind;

TD_API td_DataKind td_data_kind(const td_Data *data);

/// The items of a list or the members of a record, in the file's order; 0 for anything else.
TD_API int td_data_count(const td_Data *data);
TD_API const td_Data *td_data_at(const td_Data *data, int index);

TD_API const td_Data *td_data_member(const td_Data *record, const char *key);
/// The name of a record's member; null for any other value.
TD_API const char *td_data_key(const td_Data *member);

// These give `otherwise` for a value of another kind. An integer is a number too.
TD_API bool td_data_bool(const td_Data *data, bool otherwise);
TD_API int64_t td_data_integer(const td_Data *data, int64_t otherwise);
TD_API double td_data_number(const td_Data *data, double otherwise);
TD_API const char *td_data_text(const td_Data *data, const char *otherwise);
