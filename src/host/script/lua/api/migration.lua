-- Carrying old saves, and the state of a running game, into changed code.
local arguments = require "arguments"
local declare = require "data.declare"
local defs = require "data.defs"
local native = require "native"
local td = require "td"
local types = require "data.types"
local vm = require "vm"

--- The state as it was, with all that the game no longer declares. A type is given as itself or by a name
--- that it has had; a `td.state` is named like "sim.G". Values are plain tables, or nil where the save has
--- none.
---@class td.Old
---@field version integer the data version of the save
---@field get fun(entity: td.Entity, component: any): table?
---@field singleton fun(singleton: any): table?
---@field each fun(component: any): (fun(): td.Entity, table) the entities that had it, with their values

---@param formers any a name, or an array of them
---@return string[]
local function names_of(formers)
    local names = type(formers) == "table" and formers or { formers }
    for i = 1, math.max(#names, 1) do
        if type(names[i]) ~= "string" or string.find(names[i], "%z") then
            vm.fail("td.renamed: a former name is %s; expected a string, or an array of strings",
                vm.show(names[i]))
        end
    end
    return names
end

---@param info tdi.TypeInfo
---@param member string?
---@param former string
local function state_name(info, member, former)
    if vm.owner and not native.td_renamed(vm.owner, info.id, member, former) then
        vm.fail("%s", vm.message())
    end
end

---@param info tdi.TypeInfo
---@param former string
local function rename_type(info, former)
    local name = require("data.old").stored_name(former)
    -- A td.state may give just the former name of its variable.
    local module = info.role == "singleton" and name == former and string.match(info.name, "^(.+)__")
    if module then
        state_name(info, nil, declare.shorten(module .. "__" .. former))
    end
    if not (module and types.find(name)) then
        state_name(info, nil, name)
    end
    local progress = package.loaded["machine.progress"]
    if progress and progress.by_info[info] then
        progress.note_former_name(progress.by_info[info], name)
    end
    for key, entry in pairs(defs.by_name[info.name] or {}) do
        defs.entries[name .. "." .. key] = entry
    end
end

--- `path` is a field or an enum's value, or leads to one through records and collections: "stats.hp".
---@param info tdi.TypeInfo
---@param path string
---@param former string
local function rename_member(info, path, former)
    for name in string.gmatch(path, "([^.]*)%.") do
        local field = info.kind == "record" and info.fields[name]
            or vm.fail("td.renamed: %s has no field %s", info.label, vm.show(name))
        info = field.type
        while info.element or info.key do
            info = info.element or info.key
        end
    end
    local member = string.match(path, "[^.]*$")
    state_name(info, member, former)
    if defs.by_name[info.name] then
        defs.entries[info.name .. "." .. former] = defs.by_name[info.name][member]
    end
end

--- Says what a type was called before, as in `td.renamed(Health, "Life")`, or what its fields or values were:
--- `td.renamed(Health, { hp = "points", ["armour.left"] = { "plates", "layers" } })`.
---@param what any a component, singleton, `td.state`, message, script, record, enum or `td.defs`
---@param formers string|string[]|table<string, string|string[]>
function td.renamed(what, formers)
    vm.require_loading("td.renamed")
    local name = defs.names[what]
    local info = name and (types.find(name) or declare.enum(name, vm.names(what))) or types.of(what)
        or vm.fail("td.renamed: the type is %s; expected a type, or what td.defs() returned", vm.show(what))
    local members = type(formers) == "table" and vm.names(formers) or {}
    if #members == 0 or type(formers[1]) ~= "nil" then
        for _, former in ipairs(names_of(formers)) do
            rename_type(info, former)
        end
    end
    for _, path in ipairs(members) do
        for _, former in ipairs(names_of(formers[path])) do
            rename_member(info, path, former)
        end
    end
end

--- Has the function mend state whose data version is below `version`, once that has been loaded by name. It
--- may do all that `td.start` may. Migrations run in the order of their versions, and the game's data version
--- is the highest of them, or 1. An error fails the load, which then changes nothing.
---@param version integer 2 or more
---@param fn? fun(old: td.Old)
function td.migration(version, fn)
    vm.require_loading("td.migration")
    arguments.integer(version, "td.migration", "version", 2, 2 ^ 31 - 1)
    if type(fn) ~= "function" and type(fn) ~= "nil" then
        arguments.refuse(fn, "td.migration", "function", "a function")
    end
    local migrations = require("data.old").migrations
    if vm.owner and not native.tdi_data_migration(vm.handle, version, fn ~= nil) then
        vm.fail("%s", vm.message())
    end
    migrations[version] = vm.keep(fn)
end
