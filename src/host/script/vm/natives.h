// The C functions that the engine's Lua calls through the FFI, as require("native").NAME.
//
// To be compiled by the JIT they take and return only numbers, bools and pointers. None may call into its
// own VM. A pointer to a type that Lua has not declared is taken to be opaque.
#pragma once

#include "host/script/vm/vm.h"

typedef struct tdi_Native {
    const char *name, *signature;
    void (*address)(void);
} tdi_Native;

// Does not compile unless `function` has exactly this signature. Write `void` for no parameters.
#define TDI_NATIVE(result, function, ...)                               \
    {                                                                   \
#function, #result "(*)(" #__VA_ARGS__ ")",                     \
            (void (*)(void)) _Generic(&function, result(*)(__VA_ARGS__) \
                                      : function)                       \
    }

// Defines a list, which ends with {0}, and which natives.c must name.
#define TDI_NATIVES(list)                         \
    extern const tdi_Native tdi_natives_##list[]; \
    const tdi_Native tdi_natives_##list[]

// Null if there is none of that name.
const tdi_Native *tdi_native_find(const char *name);
