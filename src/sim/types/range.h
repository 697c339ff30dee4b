// Checking a part of a value by itself.
#pragma once

#include "sim/types/schema.h"

// The range of an asset field is one of td_AssetKind. This gives one to a field of a record just declared.
void tdi_field_expect_kinds(const TypeInfo *record, const char *field, td_AssetKind least, td_AssetKind most);

// Whether the asset is of such a kind, or in no pack. The message goes on from the field's name.
bool tdi_asset_check_kind(const td_Assets *assets, td_Asset asset, Range range);

// As tdi_value_check(), for the value of a field that has this range. The message begins with `name`.
bool tdi_value_check_within(const TypeInfo *type, const void *value, Range range, const char *name);
