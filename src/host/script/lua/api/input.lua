-- What players do, as rules see it.
local arguments = require "arguments"
local c = require "generated.c"
local ffi = require "ffi"
local native = require "native"
local vectors = require "vectors"
local vm = require "vm"

---@class td
local td = require "td"

local state, vec2, is_present = vm.state, vectors.vec2, native.tdi_lua_player_present
local MAX_PLAYERS, AXIS_ONE = c.TD_MAX_PLAYERS, c.TD_AXIS_ONE
local POINTER_UNIT, HEADING_UNIT = c.TD_POINTER_UNIT, c.TD_HEADING_UNIT
assert(c.td_PlayerInput) -- declares it

--- A player's input in this tick. Each action is a field: a button is true while it is held, an axis is a
--- number from -1 to 1, and a vector such as `move` is a vec2.
---@class td.Player
---@field move td.Vec2 By default: the arrows, or W, A, S and D.
---@field confirm boolean By default: space or enter.
---@field cancel boolean By default: escape or backspace.
---@field click boolean By default: the left mouse button.
---@field pressed table<string, boolean> By action, whether it went down since the last tick.
---@field released table<string, boolean> By action, whether it went up since the last tick.
---@field pointer td.Vec2 The mouse, in the world.
---@field heading number Of the player's camera, in radians.
---@field present boolean Whether someone has joined in this slot.
---@field [string] any

---@type table<any, { number: integer, axes: integer }>
local actions = {}

---@param name any
---@param others string[] more names to suggest
---@return { number: integer, axes: integer }
local function find_action(name, others)
    for number = 0, math.huge do
        local text = native.tdi_lua_action_name(vm.handle, number)
        if text == nil then
            break
        end
        actions[ffi.string(text)] = { number = number, axes = native.tdi_lua_action_axes(vm.handle, number) }
    end
    if not actions[name] then
        local names = vm.names(actions)
        for _, other in ipairs(others) do
            names[#names + 1] = other
        end
        vm.fail("there is no action %s%s (game.json declares more)", vm.show(name), vm.choices(name, names))
    end
    return actions[name]
end

---@param slot integer from 0
---@return any td_PlayerInput
local function record_of(slot)
    local input = state.input
    if input == nil then
        vm.fail(vm.role == "view" and not vm.loading
            and "the view cannot read actions; keep what it needs in the state, or ask td.key_down()"
            or "input can be read only in a system")
    end
    return input[slot]
end

---@param name string
---@param index fun(self: any, key: any): any
---@return fun(slot: integer): any
local function slot_type(name, index)
    local kind = { name = name, lua_type = "userdata" }
    ffi.cdef("struct td_" .. name .. " { int32_t hidden_slot; };")
    return ffi.metatype("struct td_" .. name, {
        __index = function(self, key)
            if key == "hidden_kind" then
                return kind
            end
            return (index(self, key))
        end,
        __newindex = function() vm.fail("input is read-only") end,
        __tostring = function(self) return name .. " " .. self.hidden_slot + 1 end,
    }) --[[@as fun(slot: integer): any]]
end

local NO_OTHERS, MEMBERS = {}, { "pressed", "released", "pointer", "heading", "present" }

---@param count "presses"|"releases"
---@return fun(slot: integer): any
local function edges_type(count)
    return slot_type(count, function(self, key)
        local action = actions[key] or find_action(key, NO_OTHERS)
        return record_of(self.hidden_slot).actions[action.number][count] > 0 and not state.later_substep
    end)
end

local presses, releases = edges_type("presses"), edges_type("releases")

---@param steps integer
---@return number
local function axis(steps)
    return steps < -AXIS_ONE and -1 or steps / AXIS_ONE
end

local player = slot_type("player", function(self, key)
    local slot = self.hidden_slot
    if key == "pressed" then
        return (presses(slot))
    elseif key == "released" then
        return (releases(slot))
    elseif key == "pointer" then
        local record = record_of(slot)
        return (vec2(record.pointer_x / POINTER_UNIT, record.pointer_y / POINTER_UNIT))
    elseif key == "heading" then
        return record_of(slot).heading / HEADING_UNIT
    elseif key == "present" then
        local present = is_present(vm.handle, slot)
        vm.check()
        return present
    end
    local action = actions[key] or find_action(key, MEMBERS)
    local input = record_of(slot).actions[action.number]
    if action.axes == 0 then
        return input.x ~= 0 or input.y ~= 0
    elseif action.axes == 1 then
        return (axis(input.x))
    end
    return (vec2(axis(input.x), axis(input.y)))
end)

local players = {}
for slot = 1, MAX_PLAYERS do
    players[slot] = player(slot - 1)
end

--- The input of a player slot.
---@param slot integer 1 to 8.
---@return td.Player
function td.player(slot)
    return players[arguments.integer(slot, "td.player", "slot", 1, MAX_PLAYERS)]
end

--- The same as `td.player(1)`.
---@type td.Player
td.input = players[1]
