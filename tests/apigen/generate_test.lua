local kit = dofile("tests/apigen/kit.lua")
local generate = require "apigen.generate"
local contains, equal = kit.contains, kit.equal

local LUA = "src/host/script/lua/"

local HEADER = [[
// Boats.
#pragma once

#define TD_MAX_PLAYERS 4

typedef uint64_t td_Entity;

typedef enum td_Sail {
    TD_SAIL_UP,
    TD_SAIL_DOWN = 7, ///< for storms
} td_Sail;

/// Null if TD_MAX_PLAYERS have it TD_SAIL_UP, as with td_dock().
TD_API td_Entity td_hoist(td_World *world, int player, td_Sail sail);
TD_API td_Sail td_sail(const td_World *world, td_Entity boat);
/// From <0, 0> | on.
TD_API bool td_dock(td_World *world, void *quay);
TD_API void td_draw_wake(void);
TD_API void td_row(void);
TD_API void td_bail(void);
]]

local SCRIPT = [[
---A place to stop.
---@class td.Quay
---@field length number metres
---@field hidden_address any
local Quay = {}

--- Ties up.
---@param sail? td.Sail what to do meanwhile
---@return boolean
function Quay:moor(sail) end

---Docks.
---@param quay td.Quay
---@param done fun(a: number, b: number): boolean hears of it
function td.dock(quay,
    done)
end

---Foam.
---@param width number
td.wake = make_wake()

---@class td
---@field depth number in metres

---@class td.Private Not for games.
local function helper() end
]]

local function rules(changes)
    local all = {
        generate = "td_hoist td_sail", docs = {}, direct = {}, sections = {},
        spelt = { td_row = "td.dock(quay)" }, unused = { ["boats do not leak"] = "td_bail" },
    }
    for key, value in pairs(changes or {}) do
        all[key] = value
    end
    return all
end

local function run(changes, header, script)
    local sources = { ["include/tandem/boat.h"] = header or HEADER, [LUA .. "view/api/boats.lua"] = script
        or SCRIPT }
    return generate.files(sources, rules(changes))
end

kit.test("a wrapper converts its arguments and results, and raises what C refuses", function()
    local files, td, given = run(), {}, nil
    local vm = { state = { world = "world", epoch = 0 }, check = function() end }
    vm.raise = function() error("refused", 0) end
    local modules = {
        lazy = { td = td },
        vm = vm,
        ["generated.c"] = { new = function() return {} end },
        marshal = { get_entity = function(entity) return "entity " .. entity end },
        arguments = {
            integer = function(value, _, _, low, high) return ("%d of %d to %d"):format(value, low, high) end,
            entity = function(value) return value end,
            choice = function(value, _, _, numbers) return numbers[value] end,
        },
        native = {
            flat_hoist = function(world, player, sail, result)
                given, result[0] = table.concat({ world, player, sail }, "; "), 12
                return true
            end,
            flat_sail = function(_, boat, result)
                result[0] = 7
                return boat == 12
            end,
        },
    }
    local chunk = assert(loadstring(files[LUA .. "generated/boat.lua"]))
    setfenv(chunk, { require = function(name) return assert(modules[name], name) end })()

    equal(td.hoist(2, "down"), "entity 12")
    equal(given, "world; 2 of 1 to 4; 7")
    equal(vm.state.epoch, 1)
    equal(td.sail(12), "down")
    equal(vm.state.epoch, 1)
    equal(select(2, pcall(td.sail, 13)), "refused")
    contains(files[LUA .. "api/generated/index.lua"], 'hoist = "generated.boat",')
    contains(files["src/host/script/generated/natives.c"], "*result = td_hoist(world, player - 1, sail);")
end)

kit.test("annotations hold what games see, and no more", function()
    local meta = run()["src/host/script/editor/td.lua"]
    assert(loadstring(meta))
    contains(meta, "---@class td.Quay\n---@field length number metres\nlocal Quay = {}")
    contains(meta, "---@return boolean\nfunction Quay:moor(sail) end")
    contains(meta, "function td.dock(quay, done) end")
    contains(meta, "function td.wake(width) end")
    contains(meta, "---in metres\n---@type number\ntd.depth = nil")
    contains(meta, '---@alias td.Sail\n---| "up"\n---| "down" # for storms')
    contains(meta, '---Nil if 4 have it "up", as with `td.dock`.')
    contains(meta, "---@return td.Entity?\nfunction td.hoist(player, sail) end")
    assert(not meta:find("hidden_") and not meta:find("Not for games"))
end)

kit.test("the references give each function in both languages", function()
    local files = run()
    local c, lua = files["docs/reference/c.md"], files["docs/reference/lua.md"]
    contains(c, "| `bool td_dock(td_World *world, void *quay)` | From \\<0, 0> \\| on. | `td.dock` |")
    contains(c, "| `void td_draw_wake(void)` | | `td.wake` |")
    contains(c, "| `void td_row(void)` | | `td.dock(quay)` |")
    contains(c, "| `void td_bail(void)` | | no: boats do not leak |")
    contains(lua, "- `td.dock(quay: Quay, done: fun(a: number, b: number): boolean)`\\\n  Docks.\n"
        .. "  - `done`: hears of it")
    contains(lua, "- `Quay:moor(sail?: Sail): boolean`")
end)

kit.test("every C function needs a decision, and every decision a function", function()
    kit.refuses("td_new (include/tandem/boat.h:21) is neither listed nor written by hand as td.new", run, {},
        HEADER .. "TD_API void td_new(void);\n")
    kit.refuses("td_gone is listed, but no public header has it", run,
        { generate = "td_hoist td_sail td_gone" })
    kit.refuses("td_gone is listed, but", run, { docs = { td_gone = "" } })
    kit.refuses("td_bail is listed twice", run, { generate = "td_hoist td_sail td_bail" })
    kit.refuses("td_dock is listed to be generated, but written", run,
        { generate = "td_hoist td_sail td_dock" })
    kit.refuses("td_row is spelt with td.paddle, which Lua lacks", run,
        { spelt = { td_row = "td.paddle()" } })
    contains(run({ unused = { ["dry land"] = "boat.h" } })["docs/reference/c.md"],
        "td_bail(void)` | | no: dry land")
end)

kit.test("what cannot be bound or described is refused", function()
    local with_new = { generate = "td_hoist td_sail td_new" }
    kit.refuses("boat.h:21: cannot bind 'void *user' of td_new", run, with_new,
        HEADER .. "TD_API void td_new(void *user);\n")
    kit.refuses("cannot bind the result 'void *' of td_new", run, with_new, HEADER
        .. "TD_API void *td_new(void);\n")
    kit.refuses("boats.lua:28: td.bare needs a --- comment", run, {}, nil, SCRIPT
        .. "function td.bare() end\n")
    kit.refuses("boats.lua:28: there is no type td.Pier", run, {}, nil, SCRIPT
        .. "---@type td.Pier\nlocal x\n")
end)

kit.test("--check finds files that are missing, changed or left over, and changes nothing", function()
    kit.in_scratch(function(folder)
        local main = select(2, kit.shell("pwd")):gsub("\n$", "/tools/apigen/main.lua")
        local function expect(flag, status, part)
            local found, output = kit.shell(("cd %s && %s %s %s"):format(kit.quote(folder),
                kit.quote(arg[-1]),
                kit.quote(main), flag))
            equal(found, status)
            if part then contains(output, part) else equal(output, "") end
        end
        kit.shell("cd " .. kit.quote(folder) .. " && mkdir -p include/tandem tools/apigen " .. LUA)
        kit.write(folder .. "/tools/apigen/rules.lua",
            'return { generate = "td_a", docs = {}, direct = {}, spelt = {}, unused = {}, sections = {} }')
        kit.write(folder .. "/include/tandem/a.h", "TD_API int td_a(void);\n")

        expect("--check", 1, "stale; run ./dev apigen:\n  docs/reference/c.md")
        expect("", 0, "wrote docs/reference/c.md")
        expect("--check", 0)
        expect("", 0)

        kit.write(folder .. "/include/tandem/a.h", "/// New words.\nTD_API int td_a(void);\n")
        kit.write(folder .. "/docs/reference/old.md", "")
        expect("--check", 1, LUA .. "generated/a.lua")
        expect("--check", 1, "docs/reference/old.md")
        expect("", 0, "removed docs/reference/old.md")
        expect("--check", 0)

        kit.write(folder .. "/include/tandem/a.h", "int a;\n")
        expect("", 1, "apigen: include/tandem/a.h:1: cannot read 'int a;'")
        expect("--wrong", 2, "Usage")
    end)
end)

kit.finish()
