// Describes the types of edits.h.
#include "sim/tilemap/edits.h"
#include "sim/tilemap/types.h"
#include "sim/world/sim.h"

static td_Type list_of(Sim *sim, const td_TypeDef *def) {
    Schema *schema = &sim->world.foundation->schema;
    const TypeInfo *record = tdi_schema_add_record(schema, def, ROLE_VALUE, true);
    const TypeInfo *list = record ? tdi_schema_add_container(schema, KIND_LIST, NULL, record, 0) : NULL;
    return list ? list->id : 0;
}

bool tdi_tilemap_declare_state(Sim *sim) {
    static const td_Field run[] = {
        TD_FIELD(tdi_TileRun, chunk_y, TD_I16), TD_FIELD(tdi_TileRun, chunk_x, TD_I16),
        TD_FIELD(tdi_TileRun, layer, TD_U32),   TD_FIELD(tdi_TileRun, first, TD_U16),
        TD_FIELD(tdi_TileRun, count, TD_U16),   TD_FIELD(tdi_TileRun, tileset, TD_U32),
        TD_FIELD(tdi_TileRun, tile, TD_U32),    {0},
    };
    static const td_Field showing[] = {
        TD_FIELD(tdi_LayerShowing, layer, TD_U32), TD_FIELD(tdi_LayerShowing, is_visible, TD_U32), {0}};
    const td_Type runs = list_of(sim, &(td_TypeDef){"td.tile_run", sizeof(tdi_TileRun), run});
    const td_Type showings =
        list_of(sim, &(td_TypeDef){"td.layer_showing", sizeof(tdi_LayerShowing), showing});
    const td_Type box = td_array_of(&sim->world, TD_I32, 4);
    const td_Field edits[] = {
        TD_FIELD(tdi_TileEdits, map, TD_ASSET),   TD_FIELD(tdi_TileEdits, print, TD_U64),
        TD_FIELD(tdi_TileEdits, runs, runs),      TD_FIELD(tdi_TileEdits, showings, showings),
        TD_FIELD(tdi_TileEdits, reach, box),      TD_FIELD(tdi_TileEdits, disturbed, box),
        TD_FIELD(tdi_TileEdits, settled, TD_U64), {0},
    };
    const TypeInfo *column =
        tdi_declare(sim, &(td_TypeDef){"td.tile_edits", sizeof(tdi_TileEdits), edits}, ROLE_COMPONENT, true);
    ((TypeInfo *)tdi_type(&sim->world, TD_TILE_MAP))->companion = column;
    return column != NULL;
}
