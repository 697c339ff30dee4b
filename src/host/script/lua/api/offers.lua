-- The functions that the game's C offers.
local ffi = require "ffi"
local native = require "native"
local refs = require "data.refs"
local types = require "data.types"
local values = require "data.values"
local vm = require "vm"

---@class td
local td = require "td"

local format, concat = string.format, table.concat
local handle, call_offer = vm.handle, native.tdi_lua_call_offer

---@param name string
---@param outcome integer
local function finish(name, outcome)
    if outcome ~= 1 then
        refs.forget_all()
    end
    vm.check()
    if outcome == 0 then
        vm.fail("td.c.%s: %s", name, ffi.string(native.td_error()))
    end
end

local TEMPLATE = [[
local name, index, parameters, result_type, list, handle, call, finish, values, fail = ...
local borrow, give_back, plain = values.borrow, values.give_back, values.plain
%s
return function(...)
    local %s = ...
    if select("#", ...) > %d then
        fail("td.c.%%s takes %%d arguments, not %%d", name, #parameters, select("#", ...))
    end
    %s
    local place = result_type and borrow(result_type)
    finish(name, call(handle, index, list, place))
    local result
    if place then
        result = plain(result_type, place)
        give_back(result_type, place)
    end
    %s
    return result
end
]]

---@param name string
---@param index integer
---@return function
local function bind(name, index)
    local parameters, locals, names, stores, ends = {}, {}, { "_" }, {}, {}
    while native.tdi_lua_offer_type(handle, index, #parameters) ~= 0 do
        local i = #parameters + 1
        local info = types.by_id(native.tdi_lua_offer_type(handle, index, i - 1))
        parameters[i] = { info, values.storer(info, nil, format("argument %d of td.c.%s", i, name)) }
        locals[i] = format("local type%d, store%d = unpack(parameters[%d])", i, i, i)
        names[i] = "given" .. i
        stores[i] = string.gsub("local at# = borrow(type#) store#(at#, given#) list[# - 1] = at#", "#", i)
        table.insert(ends, 1, format("give_back(type%d, at%d)", i, i))
    end
    local result = native.tdi_lua_offer_type(handle, index, -1)
    local text = format(TEMPLATE, concat(locals, "\n"), concat(names, ", "), #parameters,
        concat(stores, "\n"),
        concat(ends, "\n"))
    return vm.compile(text, "offer", name, index, parameters, result ~= 0 and types.by_id(result) or nil,
        ffi.new("const void *[?]", #parameters), handle, call_offer, finish, values, vm.fail)
end

---@param name any
---@return function?
local function find(name)
    local names = {}
    for index = 0, math.huge do
        local text = native.tdi_lua_offer_name(handle, index)
        if text == nil then
            break
        end
        if vm.role == "view" and not vm.loading or not native.tdi_lua_offer_is_for_view(handle, index) then
            names[#names + 1] = ffi.string(text)
            if names[#names] == name then
                return bind(name, index)
            end
        end
    end
    local whom = vm.role == "view" and "" or " to the rules"
    vm.fail("the game's C offers no function %s%s%s", vm.show(name), whom, vm.choices(name, names))
end

local KIND = { name = "table of C functions", lua_type = "userdata" }
---@type table<any, any>
local bound = setmetatable({ hidden_kind = KIND }, {
    __index = function(bound, name)
        bound[name] = find(name)
        return bound[name]
    end,
})

--- The functions that the game's C has given to `td_offer`, and in the view to `td_engine_offer`, by name.
---@type table<string, function>
td.c = newproxy(true) --[[@as table]]
getmetatable(td.c).__index = bound
getmetatable(td.c).__newindex = function() vm.fail("td.c is read-only") end
getmetatable(td.c).__tostring = function() return "td.c" end
