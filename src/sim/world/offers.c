#include "sim/world/offers.h"

#include "sim/world/sim.h"

static bool check_type(const td_World *world, td_Type id) {
    const TypeInfo *type = tdi_type(world, id);
    return (type && !type->hidden && type->size) ||
           td_error_set("this world has no type %u with a value", id);
}

static bool add(Sim *sim, const td_Offer *offer, bool view_only) {
    const td_World *world = &sim->world;
    for (int i = 0; i < TD_MAX_PARAMETERS && offer->parameters[i]; i++)
        if (!check_type(world, offer->parameters[i]))
            return false;
    if (offer->result && !check_type(world, offer->result))
        return false;
    int place = 0;
    while (place < sim->offer_count && strcmp(sim->offers[place].def.name, offer->name) != 0)
        place++;
    if (place < sim->offer_count && !(view_only && sim->offers[place].view_only))
        return td_error_set("it has been offered already");
    if (place == TD_MAX_OFFERS)
        return td_error_set("a game may offer at most %d functions", TD_MAX_OFFERS);
    Offer kept = {*offer, view_only};
    kept.def.name = tdi_schema_keep_text(&world->foundation->schema, offer->name);
    if (!kept.def.name || !tdi_reserve(world->foundation->general, &sim->offers, &sim->offer_capacity,
                                       sim->offer_count, place + 1, sizeof kept))
        return false;
    sim->offers[place] = kept;
    sim->offer_count += place == sim->offer_count;
    return true;
}

bool tdi_offer(td_World *world, const char *function, const td_Offer *offer, bool view_only) {
    if (!tdi_check_owner(world, function))
        return false;
    if (!offer || !offer->run)
        return td_error_set("%s: the offer or its `run` is null", function);
    if (!tdi_check_name("a function", offer->name))
        return td_error_set("%s: %s", function, td_error());
    return add(world->sim, offer, view_only) || td_error_set("%s: %s: %s", function, offer->name, td_error());
}

bool td_offer(td_World *world, const td_Offer *offer) {
    return tdi_offer(world, __func__, offer, false);
}
