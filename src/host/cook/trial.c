#include "host/cook/trial.h"

#include "host/cook/cooking.h"
#include "host/cook/hash.h"

typedef struct Visitor {
    tdi_TrialVisit *visit;
    void *user;
} Visitor;

tdi_Trial *tdi_trial_open(const tdi_CookOptions *options) {
    return (tdi_Trial *)tdi_cook_begin(options);
}

void tdi_trial_close(tdi_Trial *trial) {
    tdi_cook_result_free((tdi_CookResult *)trial);
}

static bool show_product(tdi_Cooking *cooking, const tdi_Product *product, tdi_Made *made) {
    const Visitor *visitor = cooking->user;
    if (!visitor->visit)
        return true;
    made->entry.size = product->size;
    made->entry.hash = tdi_cook_hash(0, product->bytes, product->size);
    const void *aligned = tdi_arena_copy(&cooking->arena, product->bytes, product->size);
    return aligned && visitor->visit(&made->entry, aligned, product->size, visitor->user);
}

bool tdi_trial_run(tdi_Trial *trial, const char *path, const tdi_Input *stand_in, tdi_TrialVisit *visit,
                   void *user) {
    tdi_Cook *cook = (tdi_Cook *)trial;
    tdi_Unit unit = {path, tdi_asset_id_for(path, 0)};
    tdi_Cooking cooking = {cook, &unit, &cook->config.profile, show_product, &(Visitor){visit, user}};
    cook->stand_in = stand_in;
    tdi_cooking_run(&cooking);
    cook->stand_in = NULL;
    const tdi_Remark *remarks = cooking.outcome.remarks.items;
    for (int i = cooking.outcome.remarks.count; i-- > 0;)
        if (!remarks[i].is_warning)
            td_error_set("%s", remarks[i].message);
    tdi_arena_free(&cooking.arena);
    return !cooking.outcome.has_failed;
}
