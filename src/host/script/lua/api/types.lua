-- Declaring types.
local declare = require "data.declare"
local defs = require "data.defs"
local ffi = require "ffi"
local native = require "native"
local td = require "td"
local types = require "data.types"
local vm = require "vm"

--- A record or an enum. As a field's example it stands for its default, and
--- a call gives it another: `Mood("angry")`, `Stats { hp = 5 }`.
---@class td.Type
---@overload fun(initial: any): td.FieldType

--- Fields by name. Each is an example, which is also its default: a number (an f64), a boolean, a string, a
--- vector, a table of fields (a record) or an array (a list). Or it is a type, such as `td.i32(3)`.
---@alias td.Fields table<string, any>

---@class td.ComponentOptions
---@field track_changes? boolean allows `td.changed`, for 4 bytes an entity

---@class td.SingletonOptions
---@field persistent? boolean it outlasts restarts, loads and runs, as unlocks do; it cannot hold entities

--- The value of the one option that a declaration has.
---@param caller string
---@param options any
---@param name string
---@return boolean
local function sole_option(caller, options, name)
    if type(options) ~= "table" and type(options) ~= "nil" then
        vm.fail("%s: the options are %s; expected a table", caller, vm.show(options))
    end
    for _, option in ipairs(vm.names(options or {})) do
        if option ~= name then
            vm.fail("%s has no option %s%s", caller, vm.show(option), vm.choices(option, { name }))
        end
    end
    local value = options and options[name] or false
    if type(value) ~= "boolean" then
        vm.fail("%s: %s is %s; expected true or false", caller, name, vm.show(value))
    end
    return value
end

--- Declares data of one entity. Without fields it is a tag.
---@generic T: td.Fields
---@param name string
---@param fields? T
---@param options? td.ComponentOptions
---@return T component
function td.component(name, fields, options)
    local track_changes = sole_option("td.component", options, "track_changes")
    return types.declare("component", name, fields, { track_changes = track_changes }).handle
end

--- Declares data of the whole world. The result reads and writes like a table, and is also what `reads` and
--- `writes` take.
---@generic T: td.Fields
---@param name string
---@param fields T
---@param options? td.SingletonOptions
---@return T
function td.singleton(name, fields, options)
    local persistent = sole_option("td.singleton", options, "persistent")
    return types.declare("singleton", name, fields, { persistent = persistent }).handle
end

--- Declares what is sent inside the simulation.
---@generic T: td.Fields
---@param name string
---@param fields? T
---@return T message
function td.message(name, fields)
    return types.declare("message", name, fields).handle
end

--- Declares what the simulation tells the view.
---@generic T: td.Fields
---@param name string
---@param fields? T
---@return T event
function td.event(name, fields)
    return types.declare("event", name, fields).handle
end

--- Declares what is sent into the simulation from outside.
---@generic T: td.Fields
---@param name string
---@param fields? T
---@return T command
function td.command(name, fields)
    return types.declare("command", name, fields).handle
end

--- Declares a record for use inside other types.
---@param name string
---@param fields td.Fields
---@return td.Type
function td.record(name, fields)
    return types.declare("value", name, fields).handle
end

--- The file that is calling, and the variable that its line assigns td.state() to.
---@return string module
---@return string? variable
local function state_site()
    local file, number = string.match(vm.where() or "sim.lua:0", "^(.*):(%d+)$")
    local size = ffi.new("size_t[1]")
    local start = native.tdi_lua_source_line(vm.handle, file, tonumber(number), size)
    local line = start ~= nil and ffi.string(start, size[0]) or ""
    local module = string.gsub(string.gsub(file, "%.lua$", ""), "%W", "_")
    return module, string.match(line, "([%a_][%w_]*)%s*=%s*[%w_.]*%f[%w]state%s*[{(]")
end

---@type table<string, integer>
local state_counts = {}

--- Declares a singleton without naming it. It takes the names of the file and of the variable, so
--- `local G = td.state { ... }` in sim.lua keeps its values across reloads for as long as it is called `G`.
---@generic T: td.Fields
---@param fields T
---@param options? td.SingletonOptions
---@return T
function td.state(fields, options)
    local persistent = sole_option("td.state", options, "persistent")
    local module, variable = state_site()
    local name = (string.find(module, "^%d") and "_" or "") .. module .. "__" .. (variable or "state")
    state_counts[name] = (state_counts[name] or 0) + 1
    name = declare.shorten(state_counts[name] > 1 and name .. "_" .. state_counts[name] or name)
    return types.declare("singleton", name, fields, { caller = "td.state", persistent = persistent }).handle
end

--- Declares a choice of names. A field of it reads and writes as a string, and starts as the first.
--- `Mood.angry` is "angry" with its spelling checked, `#Mood` counts them, and `Mood[1]` is the first.
---@param name string
---@param values string[]
---@return td.Type
function td.enum(name, values)
    local found = declare.begin("td.enum", name)
    if found and found.kind ~= "enum" then
        vm.fail("td.enum: sim.lua has declared '%s' as something else", name)
    elseif type(values) ~= "table" then
        vm.fail("td.enum: the values of %s are %s; expected an array of names", name, vm.show(values))
    elseif defs.by_name[name] then
        vm.fail("td.enum: there are already definitions named '%s'", name)
    end
    return (found or declare.enum(name, values)).handle
end

--- Declares constants and functions by name. A `td.ref` field holds one of the entries, which are also keys
--- for tables, sets and maps. An entry without a `name` gets its key as one.
---@generic T: table<string, table>
---@param name string
---@param entries T
---@return T
function td.defs(name, entries)
    if vm.deterministic then
        vm.require_loading("td.defs")
    end
    if type(name) ~= "string" or not string.find(name, "^[%a_][%w_]*$") then
        vm.fail("td.defs: the name is %s; expected letters, digits and '_', and no digit first",
            vm.show(name))
    elseif defs.by_name[name] or vm.owner and (types.find(name) or types.taken_as_builtin[name]) then
        vm.fail("td.defs: the name '%s' is taken", name)
    elseif type(entries) ~= "table" or defs.names[entries] then
        vm.fail("td.defs: the entries of %s are %s; expected a new table of tables", name, vm.show(entries))
    end
    for key in next, entries do
        if type(key) ~= "string" then
            vm.fail("td.defs: %s has a key that is no name; expected the like of { potion = { ... } }", name)
        end
    end
    for _, key in ipairs(vm.names(entries)) do
        local entry, text = entries[key], name .. "." .. key
        if type(entry) ~= "table" or defs.texts[entry] then
            vm.fail("td.defs: %s is %s; expected a table of its own", text, defs.texts[entry]
                or vm.show(entry))
        elseif type(rawget(entry, "name")) == "nil" then
            rawset(entry, "name", key)
        end
        defs.texts[entry], defs.entries[text] = text, entry
        require("library.order").name(entry, text)
    end
    defs.by_name[name], defs.names[entries] = entries, name
    return (vm.keep(entries))
end

--- The type of that name, such as one that the game's C has declared. For a singleton it is the value.
---@param name string
---@return any
function td.type_find(name)
    if type(name) ~= "string" then
        vm.fail("td.type_find: the name is %s; expected a string", vm.show(name))
    end
    local info = types.find_as_written(name)
    if not info then
        native.td_type_find(vm.state.world, (string.gsub(name, "%z", "?")))
        vm.fail("td.type_find: %s", vm.message())
    end
    return info and info.handle
end

--- The name of a type, or of the type of a record or collection in the world.
---@param value any
---@return string
function td.type_name(value)
    local kind = vm.kind_of(value)
    local info = types.of(value) or kind and kind.info
    return info and info.name or vm.fail("td.type_name: the type is %s; expected a type", vm.show(value))
end

table.insert(getmetatable(td).providers, {
    find = function(name)
        local info = types.builtins()[name]
        return info and info.handle
    end,
    names = function()
        return vm.names(types.builtins())
    end,
})
