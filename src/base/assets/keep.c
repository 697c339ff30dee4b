// Assets that the view keeps loaded, with all that they need.
#include "base/assets/state.h"

static void keep(td_Assets *assets, tdi_Slot *slot, td_Priority priority) {
    slot->keeps++;
    tdi_assets_enqueue(assets, slot, priority, false);
}

void tdi_assets_keep_again(td_Assets *assets) {
    const tdi_Catalogue *catalogue = assets->catalogue;
    for (int i = 0; catalogue && i < catalogue->slot_count; i++) {
        catalogue->slots[i].keeps = 0;
        tdi_assets_list(assets, &catalogue->slots[i]);
    }
    const td_Asset *ids = assets->keeps.keys.items;
    const tdi_Keep *keeps = assets->keeps.values.items;
    for (int i = 0; i < assets->keeps.keys.count; i++) {
        tdi_Slot *slot = tdi_catalogue_slot(catalogue, ids[i]);
        if (slot)
            tdi_assets_walk(assets, slot, keep, keeps[i].priority);
    }
}
