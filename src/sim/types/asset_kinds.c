// The kinds of asset that a field takes.
#include "base/assets/manager.h"
#include "sim/types/range.h"

#include <stdio.h>
#include <string.h>

void tdi_field_expect_kinds(const TypeInfo *record, const char *field, td_AssetKind least,
                            td_AssetKind most) {
    ((Field *)tdi_record_field(record, field, strlen(field)))->range = (Range){true, least, most};
    ((TypeInfo *)record)->has_limits = true;
}

bool tdi_asset_check_kind(const td_Assets *assets, td_Asset asset, Range range) {
    const tdi_AssetEntry *entry = range.limited && asset ? tdi_assets_entry(assets, asset) : NULL;
    if (!entry || (entry->kind >= range.least && entry->kind <= range.most))
        return true;
    char kinds[100] = "";
    for (int kind = (int)range.least; kind <= (int)range.most; kind++) {
        size_t used = strlen(kinds);
        const char *joint = kind == (int)range.most ? " or " : ", ";
        snprintf(kinds + used, sizeof kinds - used, "%sa %s", used ? joint : "",
                 tdi_asset_loader((td_AssetKind)kind)->name);
    }
    return td_error_set(" is \"%s\", a %s; expected %s", entry->path, tdi_asset_loader(entry->kind)->name,
                        kinds);
}
