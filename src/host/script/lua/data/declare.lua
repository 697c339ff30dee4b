-- Works out types from the examples that a script gives, and declares them.
local c = require "generated.c"
local defs = require "data.defs"
local ffi = require "ffi"
local ids = require "data.ids"
local native = require "native"
local slots = require "data.slots"
local types = require "data.types"
local values = require "data.values"
local vm = require "vm"

local format = string.format
local field_defs, record_def = ffi.typeof("$[?]", c.td_Field), c.td_TypeDef

local MAX_NAME, MAX_NESTING = 63, 16

local declare = {}

--- Where an example stands.
---@class tdi.Site
---@field name string for a record that is declared there: "Hero__stats"
---@field label string for messages: "Hero.stats"
---@field depth integer
---@field held boolean? in a list or map
---@field is_key boolean?

--- What an example comes to.
---@class tdi.Resolved
---@field info tdi.TypeInfo
---@field range tdi.Range?
---@field text string? the default, in text form

---@alias tdi.Resolver fun(site: tdi.Site): tdi.Resolved

---@type table<any, { resolve: tdi.Resolver, initial: any }>
local stated = setmetatable({}, { __mode = "k" })

--- The functions that stand for their own result, as in td.list_of(td.i32).
---@type table<function, boolean>
declare.constructors = {}

local prototype = newproxy(true)
local kind = { name = "field type", lua_type = "userdata" }
getmetatable(prototype).__index = function(_, key)
    return key == "hidden_kind" and kind
        or vm.fail("this is no value; it describes a field for td.component(), td.state() and the like")
end
getmetatable(prototype).__tostring = function()
    return kind.name
end

--- What td.i32() and the like return. Only the first VM ever resolves it.
---@param resolve tdi.Resolver
---@param initial any its default, where a plain value can say that
---@return td.FieldType
function declare.field_type(resolve, initial)
    local field_type = newproxy(prototype)
    stated[field_type] = { resolve = resolve, initial = initial }
    return field_type --[[@as td.FieldType]]
end

---@type table<string, tdi.TypeInfo>
local simple_types = setmetatable({}, {
    __index = function(known, name)
        known[name] = types.find(name)
        return known[name]
    end,
})
declare.simple_types = simple_types

--- The type that a call to C has made.
---@param id integer
---@param site tdi.Site?
---@return tdi.TypeInfo
function declare.made(id, site)
    if id == 0 then
        local message = vm.message()
        vm.fail("%s", site and site.label .. ": " .. string.gsub(message, "^td%.[%w_]+: ", "") or message)
    end
    return (types.by_id(id))
end

--- The text form of the most common defaults, which need no code to check them.
---@param name string of the type
---@param initial any
---@return string?
local function plain_text(name, initial)
    if type(initial) == "number" then
        local fits = name == "f64" and initial - initial == 0
            or name == "i32" and math.abs(initial) < 2 ^ 31 and math.floor(initial) == initial
        return fits and format("%.17g", initial + 0) or nil
    elseif type(initial) == "string" then
        return name == "text" and not string.find(initial, '[%z"\\]') and '"' .. initial .. '"' or nil
    end
    return name == "bool" and type(initial) == "boolean" and tostring(initial) or nil
end

--- Checks a default, and puts it into words.
---@param site tdi.Site
---@param info tdi.TypeInfo
---@param range tdi.Range?
---@param initial any nil for the type's own
---@return tdi.Resolved
function declare.with_default(site, info, range, initial)
    local text = not range and plain_text(info.name, initial) or nil
    if type(initial) ~= "nil" and not text then
        text = values.format_value(slots.new(info, range, "the default of " .. site.label), initial)
    end
    return { info = info, range = range, text = text }
end

---@param info tdi.TypeInfo
---@return string
function declare.default_text(info)
    local address = values.borrow(info)
    local text = values.format(info, address)
    values.give_back(info, address)
    return text
end

---@param info tdi.TypeInfo
---@param initial any
---@param range tdi.Range?
---@return td.FieldType
function declare.stated(info, initial, range)
    return (declare.field_type(function(site)
        return (declare.with_default(site, info, range, initial))
    end, initial))
end

--- A name that is too long for C ends in a hash of the whole.
---@param name string
---@return string
function declare.shorten(name)
    return #name <= MAX_NAME and name
        or format("%s_%014x", string.sub(name, 1, MAX_NAME - 15), ids.number_of(name))
end

--- The site of a collection's elements, or with `is_key` of its keys.
---@param site tdi.Site
---@param held boolean?
---@param is_key boolean?
---@return tdi.Site
function declare.within(site, held, is_key)
    return { name = site.name .. (is_key and "__key" or ""), label = site.label, depth = site.depth + 1,
        held = held, is_key = is_key or site.is_key }
end

---@param range tdi.Range
---@return string
local function range_text(range)
    return (range.least > -math.huge and format("%.17g", range.least) or "") .. ".."
        .. (range.most < math.huge and format("%.17g", range.most) or "")
end

--- The fields in the order of their names, and then from wide to narrow, which leaves no gaps.
---@param site tdi.Site
---@param examples table
---@return (tdi.Resolved|{ name: string })[]
local function resolve_fields(site, examples)
    local names, fields = {}, {}
    for name in next, examples do
        if type(name) ~= "string" then
            vm.fail("%s has a key that is no name; expected fields, such as { hp = 3 }", site.label)
        end
        names[#names + 1] = name
    end
    table.sort(names)
    for i, name in ipairs(names) do
        if not string.find(name, "^[%a_][%w_]*$") or string.sub(name, 1, 2) == "__" then
            vm.fail("%s has a field named %s; expected letters, digits and '_', and neither a digit nor "
                .. "'__' first", site.label, vm.show(name))
        end
        fields[i] = declare.resolve(examples[name], { name = site.name .. "__" .. name,
            label = site.label .. "." .. name, depth = site.depth + 1, is_key = site.is_key })
        fields[i].name = name
    end
    table.sort(fields, function(a, b)
        if a.info.alignment ~= b.info.alignment then
            return a.info.alignment > b.info.alignment
        end
        return a.name < b.name
    end)
    return fields
end

---@param role string
---@param name string
---@param fields table[]
---@param options tdi.DeclareOptions
---@return integer id 0 on failure
local function declare_fields(role, name, fields, options)
    local array = field_defs(#fields + 1)
    for i, field in ipairs(fields) do
        field.range_text = field.range and range_text(field.range)
        local def = array[i - 1]
        def.name, def.type, def.initial, def.range = field.name, field.info.id, field.text, field.range_text
    end
    local def = record_def(name, 0, array, options.track_changes or false, options.persistent or false)
    local id = options.declare and options.declare(def)
        or native[role == "value" and "td_record" or "td_" .. role](vm.owner, def)
    fields[0] = { array, def } -- they and the strings must outlive the call
    return id
end

---@return tdi.TypeInfo
function declare.any_type()
    local field = { name = "text", info = simple_types.text, text = '"{}"' }
    return types.find(types.ANY) or declare.made(declare_fields("value", types.ANY, { field }, {}))
end

---@param name string
---@param names string[]
---@param site tdi.Site?
---@return tdi.TypeInfo
function declare.enum(name, names, site)
    local array = ffi.new("const char *[?]", #names + 1)
    for i, value in ipairs(names) do
        if type(value) ~= "string" or string.find(value, "%z") then
            vm.fail("%s has the value %s; expected a name", name, vm.show(value))
        end
        array[i - 1] = value
    end
    return (declare.made(native.td_enum(vm.owner, name, array), site))
end

--- A reference to one of td.defs: an enum of their names, which is optional where nil can stand.
---@param site tdi.Site
---@param entries table
---@param initial any
---@return tdi.Resolved
function declare.ref(site, entries, initial)
    local name = defs.names[entries]
    local info = types.find(name) or declare.enum(name, vm.names(entries), site)
    if info.kind ~= "enum" or not defs.texts[info.values[0]] then
        vm.fail("%s: the definitions named %s share their name with a type; rename one", site.label,
            vm.show(name))
    end
    if not (site.held or site.is_key) then
        info = declare.made(native.td_optional_of(vm.owner, info.id), site)
    end
    return (declare.with_default(site, info, nil, initial))
end

--- An example as a plain value.
---@param example any
---@param depth integer
---@return any
local function value_of(example, depth)
    if stated[example] then
        return stated[example].initial
    elseif types.of(example) or type(example) == "function" or defs.names[example] then
        return nil
    elseif type(example) ~= "table" or defs.texts[example] or depth > MAX_NESTING then
        return example
    end
    local value = {}
    for key, part in next, example do
        value[key] = value_of(part, depth + 1)
    end
    return value
end

---@param example table
---@param site tdi.Site
---@return tdi.Resolved
local function resolve_table(example, site)
    if defs.texts[example] then
        return (declare.ref(site, defs.by_name[string.match(defs.texts[example], "^[^.]*")], example))
    elseif defs.names[example] then
        return (declare.ref(site, example))
    elseif next(example) == nil then
        vm.fail("%s is {}, which does not say what it will hold; use td.list_of(example), "
            .. "td.map_of(key, value), td.set_of(key), or td.any() for any table", site.label)
    elseif type(rawget(example, 1)) == "nil" then
        local name = declare.shorten(site.name)
        return { info = declare.made(declare_fields("value", name, resolve_fields(site, example), {}), site) }
    end
    local element = declare.resolve(example[1], declare.within(site, true))
    local info = declare.made(native.td_list_of(vm.owner, element.info.id), site)
    return (declare.with_default(site, info, element.range, value_of(example, 0)))
end

local VECTORS = { "vec2", "vec3", "vec4", "quat", "colour" }
local BY_LUA_TYPE = { number = "f64", boolean = "bool", string = "text" }

--- The name of the simple type of an example.
---@param example any
---@param site tdi.Site
---@return string?
local function simple_name(example, site)
    local example_kind = vm.kind_of(example)
    if not example_kind then
        return type(example) == "number" and site.is_key and "i64" or BY_LUA_TYPE[type(example)]
    end
    return example_kind.is_vector and example_kind.name or example_kind.stream and "random"
        or ids.is_id(example) and "string_id" or nil
end

---@param example any
---@param site tdi.Site
---@return tdi.Resolved
function declare.resolve(example, site)
    if site.depth > MAX_NESTING then
        vm.fail("%s nests more than %d deep", site.label, MAX_NESTING)
    elseif declare.constructors[example] then
        example = example()
    end
    if stated[example] then
        return (stated[example].resolve(site))
    elseif types.of(example) then
        return { info = types.of(example) }
    elseif type(example) == "table" then
        return (resolve_table(example, site))
    end
    local name = simple_name(example, site)
    if name then
        return (declare.with_default(site, simple_types[name], nil, example))
    end
    for _, vector in ipairs(VECTORS) do
        if rawequal(example, require("td")[vector]) then
            return { info = simple_types[vector] }
        end
    end
    vm.fail("%s is %s; expected a number, boolean, string, vector or table, or a type such as td.i32()%s",
        site.label, vm.show(example), type(example) == "function" and ". Functions belong in td.defs()" or "")
    return {}
end

---@type table<string, boolean>
local declared = {}

--- What all declarations begin with. The other VMs get the type that the first has declared.
---@param caller string
---@param name any
---@return tdi.TypeInfo? found nil in the first VM
function declare.begin(caller, name)
    if vm.deterministic then
        vm.require_loading(caller)
    end
    if type(name) ~= "string" or not string.find(name, "^[%a_][%w_]*$") or #name > MAX_NAME then
        vm.fail("%s: the name is %s; expected up to %d letters, digits and '_', and no digit first", caller,
            vm.show(name), MAX_NAME)
    end
    local found = types.find(name)
    if vm.owner and found then
        vm.fail("%s: there is already a type named '%s'%s", caller, name, declared[name] and ""
            or format("; to use that one, call td.type_find('%s')", name))
    elseif vm.owner and types.taken_as_builtin[name] then
        vm.fail("%s: further up, '%s' has meant the engine's td.%s; declare the game's own before that",
            caller, name, name)
    elseif not vm.owner and not found then
        vm.fail("%s: sim.lua has not declared this. State and types belong to the simulation, so declare "
            .. "them there, or in a module that both halves require%s", caller,
            vm.role == "view" and "; the view keeps its own state in plain variables" or "")
    end
    declared[name] = true
    return found
end

---@param role string
---@param name any
---@param examples any
---@param options tdi.DeclareOptions
---@return tdi.TypeInfo
function declare.record(role, name, examples, options)
    local caller = options.caller or ("td." .. (role == "value" and "record" or role))
    local found = declare.begin(caller, name)
    if found then
        if found.role ~= role or found.kind ~= "record" then
            vm.fail("%s: sim.lua has declared '%s' as something else", caller, name)
        end
        return found
    elseif type(examples) ~= "table" and type(examples) ~= "nil" then
        vm.fail("%s: the fields of %s are %s; expected a table, such as { hp = 3 }", caller, name,
            vm.show(examples))
    end
    local fields = resolve_fields({ name = name, label = string.gsub(name, "(%w)__", "%1."), depth = 0 },
        examples or {})
    if options.private then
        table.insert(fields, 1, { name = "__progress", info = { id = options.private } })
    end
    return (declare.made(declare_fields(role, name, fields, options)))
end

return declare
