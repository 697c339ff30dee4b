-- Reads the options of td.system() into a td_SystemDef.
local arguments = require "arguments"
local c = require "generated.c"
local expect = require "systems.expect"
local terms = require "systems.terms"
local vm = require "vm"

local STAGES = { update = 0, pre_update = 1, physics = 2, post_update = 3 }
local FOLD_KINDS = { sum = 0, min = 1, max = 2 }
local MAX_DECLARED, MAX_FOLDS = c.TD_MAX_DECLARED, c.TD_MAX_FOLDS

---@class tdi.System
---@field name string
---@field where string the line that declares it
---@field entry integer see tdi_vm_enter()
---@field def any td_SystemDef
---@field strings string[] keeps the text that `def` points to alive
---@field terms tdi.Term[]
---@field on tdi.TypeInfo?
---@field when function?
---@field alone boolean
---@field script? tdi.Script|false of which it is the main system; false for the others that drive scripts
---@field next_row? fun(row: integer): integer the first row of the batch from `row` that needs a call
---@field folds table<any, table<string, integer>> by singleton and field, the number of the fold
---@field staged table<table, boolean> the effects that it is known to be allowed to hold back

--- One item may stand for a list of one. A hole is most likely a misspelt name, so it is an item too.
---@param value any
---@param where string
---@param most integer
---@return any[] items
---@return integer count
local function list_of(value, where, most)
    if type(value) ~= "table" then
        return { value }, 1
    end
    local count = 0
    for key in pairs(value) do
        if type(key) ~= "number" or key < 1 then
            vm.fail("%s must be a list, but has the key %s", where, vm.show(key))
        end
        count = key > count and key or count
    end
    if count > most then
        vm.fail("%s has %d items; expected at most %d", where, count, most)
    end
    return value, count
end

---@param system tdi.System
---@param value any
---@param where string
---@return string
local function keep_text(system, value, where)
    if type(value) ~= "string" or value:find("%z") then
        vm.fail("%s must be a name in quotes, not %s", where, vm.show(value))
    end
    system.strings[#system.strings + 1] = value
    return value
end

---@type table<string, fun(system: tdi.System, value: any, where: string, key: string)>
local readers = {}

function readers.each(system, value, where)
    local items, count = list_of(value, where, terms.MAX)
    if count == 0 then
        vm.fail("%s is empty (is a name misspelt, or declared further down?)", where)
    end
    for i = 1, count do
        local term = terms.of(items[i], where)
        system.terms[i] = term
        system.def.each[i - 1] = { term.info.id, terms.ACCESS[term.access], term.optional }
    end
end

function readers.reads(system, value, where, key)
    local items, count = list_of(value, where, MAX_DECLARED)
    for i = 1, count do
        system.def[key][i - 1] = key == "sends" and expect.type(items[i], where, "message").id
            or expect.type(items[i], where, "component", "singleton").id
    end
end
readers.writes, readers.sends = readers.reads, readers.reads

function readers.folds(system, value, where)
    local items, count = list_of(value, where, MAX_FOLDS)
    for i = 1, count do
        local fold = (vm.kind_of(items[i]) or {}).fold
        if not fold then
            vm.fail("%s: expected td.sum(), td.min() or td.max(), not %s", where, vm.show(items[i]))
        end
        local fields = system.folds[fold.singleton] or {}
        if fields[fold.field] then
            vm.fail("%s has %s.%s twice", where, fold.info.name, fold.field)
        end
        system.folds[fold.singleton], fields[fold.field] = fields, i - 1
        system.def.folds[i - 1] = { FOLD_KINDS[fold.kind], fold.info.id,
            keep_text(system, fold.field, where) }
    end
end

function readers.before(system, value, where, key)
    local items, count = list_of(value, where, MAX_DECLARED)
    for i = 1, count do
        system.def[key][i - 1] = keep_text(system, items[i], where)
    end
end
readers.after = readers.before

function readers.on(system, value, where)
    system.on = expect.type(value, where, "message", "command")
    system.def.on = system.on.id
end

function readers.when(system, value, where)
    system.when = expect.callback(value, where, "it")
end

function readers.stage(system, value)
    system.def.stage = arguments.choice(value, "td.system", "stage", STAGES)
end

function readers.alone(system, value, _, key)
    system.def[key] = arguments.boolean(value, "td.system", key)
end
readers.real_clock = readers.alone

function readers.every(system, value, _, key)
    system.def[key] = arguments.integer(value, "td.system", key, 1, 2 ^ 30)
end
readers.substeps, readers.batch_rows = readers.every, readers.every

function readers.group(system, value, where, key)
    system.def[key] = keep_text(system, value, where)
end
readers.subsystem = readers.group

---@param name any
---@param options table
---@return tdi.System
return function(name, options)
    ---@type tdi.System
    local system = { name = name, where = vm.where() or "", entry = 0, def = c.td_SystemDef(),
        strings = {}, terms = {}, alone = true, folds = {}, staged = {} }
    local def = system.def
    def.name = keep_text(system, name, "td.system: the first argument")
    if options[1] ~= nil then
        vm.fail("system '%s': its options need names, as in { each = { Health } }", name)
    end
    for _, key in ipairs(vm.names(options)) do
        if not readers[key] then
            vm.fail("system '%s': unknown option '%s'%s", name, key, vm.choices(key, vm.names(readers)))
        end
        readers[key](system, options[key], "system '" .. name .. "': `" .. key .. "`", key)
    end
    local declares = def.reads[0] ~= 0 or def.writes[0] ~= 0 or def.sends[0] ~= 0 or next(system.folds)
    system.alone = def.alone or not (system.terms[1] or declares)
    return system
end
