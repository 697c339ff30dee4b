local kit = dofile("tests/apigen/kit.lua")
local headers = require "apigen.headers"
local equal = kit.equal

local HEADER = [[
// Boats.
//
// They float.
#pragma once

#include "tandem/core.h"

#ifdef _WIN32
#define TD_BOAT_API
#endif

#define TD_MAX_OARS (1 << 3) ///< a boat
#define TD_DRAG 1e-2f
#define TD_TWICE(x) \
    ((x) * 2)
#define TDI_SECRET 1

typedef struct td_Sea td_Sea;

/// Zero is null.
typedef uint64_t td_Hull;

typedef enum td_SailState {
    TD_SAIL_UP, ///< in the wind
    TD_SAIL_HALF_UP = 5,
    /// For storms.
    TD_SAIL_DOWN,
} td_SailState;

typedef struct td_Boat {
    float x, y; ///< metres
    struct td_Boat *next, *previous;
    int oars[TD_MAX_OARS];
    void (*sink)(void *user, int depth);
    /// Private.
    struct {
        int a, b;
    } inner;
} td_Boat;

typedef void td_Hail(const char *words);

// Sailing.

/// Moves it
/// on.
TD_API const td_Boat *td_sail(td_Sea *sea,
                              const char *const *ports, ...) TD_PRINTF(2);
TD_API int td_tide(void); ///< metres

static inline float td_half(float x) {
    if (x > 0) { // not a ; or a }
        return x / 2;
    }
    return 0;
}
]]

local function summarise(variables)
    local parts = {}
    for i, variable in ipairs(variables) do
        parts[i] = variable.name .. "=" .. variable.type .. (variable.length and "#" .. variable.length or "")
    end
    return table.concat(parts, ";")
end

kit.test("every form of declaration is read", function()
    for _, source in ipairs({ HEADER, (HEADER:gsub("\n", "\r\n")) }) do
        local header = headers.parse("include/boat.h", source)
        local api, kinds = headers.index({ header }), {}
        for i, item in ipairs(header.items) do
            kinds[i] = item.kind
        end
        equal(table.concat(kinds, " "),
            "macro macro macro opaque alias enum struct callback section function function function")
        equal(header.summary, "Boats.\n\nThey float.")
        equal(api.numbers.TD_MAX_OARS, 8)
        equal(api.numbers.TD_DRAG, 0.01)
        equal(api.numbers.TD_SAIL_DOWN, 6)
        equal(api.items.TD_MAX_OARS.doc, "a boat")
        equal(api.items.TD_TWICE.source, "TD_TWICE(x)")
        equal(api.items.td_Hull.type, "uint64_t")
        equal(api.items.td_SailState.constants[3].doc, "For storms.")
        equal(table.concat(headers.enum_strings(api.items.td_SailState), " "), "up half_up down")
        equal(summarise(api.items.td_Boat.variables), "x=float;y=float;next=struct td_Boat *;"
            .. "previous=struct td_Boat *;oars=int#TD_MAX_OARS;sink=function;inner=struct")
        equal(api.items.td_Boat.variables[2].doc, "metres")
        equal(api.items.td_sail.doc, "Moves it\non.")
        equal(api.items.td_sail.type, "const td_Boat *")
        equal(api.items.td_sail.place, "include/boat.h:47")
        equal(summarise(api.items.td_sail.variables), "sea=td_Sea *;ports=const char *const *;...=...")
        equal(api.items.td_tide.doc, "metres")
        equal(#api.items.td_tide.variables, 0)
        equal(api.items.td_half.source, "float td_half(float x)")
    end
end)

kit.test("what is not understood is refused with its place", function()
    for source, message in pairs({
        ["int td_plain(void);"] = "cannot read 'int td_plain(void);'",
        ["TD_API int td_nameless(int);"] = "cannot read 'int' as a type and a name",
        ["TD_API extern int td_variable;"] = "cannot read 'TD_API extern int td_variable;'",
        ["TD_API int td_open(void)"] = "'TD_API int td_open(void)' does not end",
        ["#undef TD_API"] = "cannot read '#undef TD_API'",
        ["#define OTHER 1"] = "cannot read '#define OTHER 1'",
        ["#if A\nTD_API int td_hidden(void);\n#endif"] = "#if may hold only directives",
        ["typedef union td_U {\n    int a;\n} td_U;"] = "cannot read 'typedef union td_U {'",
        ["typedef struct td_A {\n    int a;\n} td_B;"] = "td_A must end with its name",
        ["typedef struct td_A {\n    int a : 3;\n} td_A;"] = "cannot read 'int a : 3'",
        ["enum {\n    TD_A = TD_B + 1,\n};"] = "cannot read 'TD_A = TD_B + 1' as a member of an enum",
        ["enum {\n    TD_A\n};"] = "'TD_A' must end with ','",
    }) do
        kit.refuses("bad.h:2: " .. message, headers.parse, "bad.h", "#pragma once\n" .. source .. "\n")
    end
    kit.refuses("a /// comment needs a declaration", headers.parse, "bad.h", "/// Of nothing.\n\n")
end)

kit.test("the FFI lays out every public type as the C compiler does", function()
    local ffi = require "ffi"
    local parsed = {}
    for path in select(2, kit.shell("ls include/tandem/*.h")):gmatch("[^\n]+") do
        parsed[#parsed + 1] = headers.parse(path, kit.read(path))
    end
    local api = headers.index(parsed)
    package.loaded.cdefs = dofile("src/host/script/lua/cdefs.lua")
    local c = assert(loadstring(require("apigen.cdefs")(api)))()

    local checks = { '#include "tandem/tandem.h"' }
    local function expect(expression, value)
        checks[#checks + 1] = ('_Static_assert(%s == %d, "");'):format(expression, value)
    end
    for name, item in pairs(api.items) do
        if item.kind == "struct" or item.kind == "enum" or item.kind == "alias" then
            expect("sizeof(" .. name .. ")", ffi.sizeof(c[name]))
            for _, member in ipairs(item.variables) do
                expect(("offsetof(%s, %s)"):format(name, member.name), ffi.offsetof(c[name], member.name))
            end
        end
    end
    for name, value in pairs(api.numbers) do
        if value == math.floor(value) and not (api.items[name] and api.items[name].source:find("f$")) then
            expect(name, c[name])
        end
    end
    assert(#checks > 400)
    kit.in_scratch(function(folder)
        kit.write(folder .. "/layout.c", table.concat(checks, "\n") .. "\n")
        local status, output = kit.shell(kit.quote(arg[1] or "cc") .. " -Iinclude -fsyntax-only "
            .. kit.quote(folder .. "/layout.c"))
        assert(status == 0, output)
    end)
end)

kit.finish()
