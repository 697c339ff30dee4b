// The functions that a game offers to its scripts. The world only keeps them: they end with the code that
// declared it.
#pragma once

#include "tandem/offer.h"

typedef struct Offer {
    td_Offer def;
    bool view_only;
} Offer;

// One for the view replaces an earlier one for the view, since a view may open more than once.
bool tdi_offer(td_World *world, const char *function, const td_Offer *offer, bool view_only);
