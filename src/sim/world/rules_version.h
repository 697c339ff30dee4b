// The version of the simulation's rules. It rises with every change to the engine after which the same state
// and input can give another state. Saves and recordings store it.
#pragma once

#define TDI_RULES_VERSION 2
