#include "host/loop/engine.h"
#include "sim/world/offers.h"

bool td_engine_offer(td_Engine *engine, const td_Offer *offer) {
    return tdi_engine_check_idle(engine, __func__) && tdi_offer(engine->world, __func__, offer, true);
}
