// Functions that a game's C offers to its scripts, which call them as td.c.NAME(...).
#pragma once

#include "tandem/types.h"

#define TD_MAX_PARAMETERS 8
#define TD_MAX_OFFERS 1024

/// `arguments` point to one value of each parameter's type, and `result` to the default of its own; all last
/// for the call. `world` is the caller's: a system's, with that system's declaration, or in the view the
/// past. Returning false, as with `return td_error_set(...)`, raises the message at the script's line.
typedef bool td_OfferFunction(td_World *world, const void *const *arguments, void *result, void *user);

/// Zero is the default of every member. The name is copied.
typedef struct td_Offer {
    const char *name;
    td_OfferFunction *run;
    td_Type parameters[TD_MAX_PARAMETERS]; ///< up to the first zero
    td_Type result;                        ///< 0 for none
    void *user;
} td_Offer;

/// Offers a function to the rules and the view, outside a tick. It is a rule itself: it runs on any thread,
/// and must give the same result on every machine. For anything else, see td_engine_offer().
TD_API bool td_offer(td_World *world, const td_Offer *offer);
