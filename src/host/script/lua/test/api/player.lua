-- A test's hands: the input and commands of one player.
local arguments = require "arguments"
local ffi = require "ffi"
local native = require "native"
local types = require "data.types"
local values = require "data.values"
local vm = require "vm"

local handle = vm.handle
local slot = 0 -- from 0, of the player whose function is running

local players = {
    --- The actions to let go of after the next tick, by slot * 256 + number.
    ---@type table<integer, boolean>
    pressed = {},
}

---@param name any
---@param where string
---@return integer number from 0
local function find_action(name, where)
    arguments.text(name, where, "action")
    local names = {}
    while native.tdi_test_action(handle, #names) ~= nil do
        names[#names + 1] = ffi.string(native.tdi_test_action(handle, #names))
        if names[#names] == name then
            return #names - 1
        end
    end
    vm.fail("%s: unknown action %s%s", where, vm.show(name), vm.choices(name, names))
    return -1
end

---@param name any
---@param value any
---@param where string
---@param briefly boolean
local function push(name, value, where, briefly)
    local action = find_action(name, where)
    local axes, x, y = native.tdi_test_action_axes(handle, action), 1, 0
    if axes == 2 then
        if value == nil then
            vm.fail("%s: '%s' is a vector, so it needs a direction, such as td.vec2(1, 0)", where, name)
        end
        arguments.vec2(value, where, "value")
        x, y = arguments.float(value.x, where, "value.x"), arguments.float(value.y, where, "value.y")
    elseif value ~= nil then
        x = arguments.number(value, where, "value")
        if math.abs(x) > 1 then
            arguments.refuse(value, where, "value", "from -1 to 1")
        end
    end
    native.tdi_test_push(handle, slot, action, x, y)
    players.pressed[slot * 256 + action] = briefly or nil
end

--- Ends the presses that a tick has seen.
function players.after_tick()
    for key in pairs(players.pressed) do
        native.tdi_test_push(handle, math.floor(key / 256), key % 256, 0, 0)
        players.pressed[key] = nil
    end
end

--- A player in a test. What it does reaches the rules in the next tick.
---@class td.TestPlayer
local player = {}

--- Holds an action down for the next tick only.
---@param action string
---@param value? number|td.Vec2 as for `hold`
function player.press(action, value)
    push(action, value, "t.press", true)
end

--- Holds an action down until it is released.
---@param action string
---@param value? number|td.Vec2 -1 to 1 for an axis, by default 1; a vector's direction, cut to length 1
function player.hold(action, value)
    push(action, value, "t.hold", false)
end

--- Lets go of an action.
---@param action string
function player.release(action)
    native.tdi_test_push(handle, slot, find_action(action, "t.release"), 0, 0)
end

--- Puts the pointer somewhere in the world.
---@param position td.Vec2
function player.point(position)
    arguments.vec2(position, "t.point", "position")
    native.tdi_test_point(handle, slot, position.x, position.y)
end

--- Sets the heading of the player's camera.
---@param radians number
function player.heading(radians)
    native.tdi_test_head(handle, slot, arguments.float(radians, "t.heading", "radians"))
end

--- Sends a command, as the view would.
---@param command any a type from `td.command`
---@param fields? table those that differ from the default
function player.command(command, fields)
    local info = types.of(command)
    if not info or info.role ~= "command" then
        return arguments.refuse(command, "t.command", "command", "a command's type")
    end
    local address = values.borrow(info, nil)
    if fields ~= nil then
        values.patcher(info)(address, fields)
    end
    local sent = native.tdi_test_command(handle, slot, info.id, address)
    values.give_back(info, address)
    if not sent then
        vm.raise()
    end
end

--- Joins the game. Those that game.json counts under `players` join by themselves.
function player.join()
    if not native.tdi_test_set_present(handle, slot, true) then
        vm.raise()
    end
end

--- Leaves the game.
function player.leave()
    if not native.tdi_test_set_present(handle, slot, false) then
        vm.raise()
    end
end

---@param own_slot integer from 0
---@return td.TestPlayer
function players.create(own_slot)
    local own = {}
    for name, call in pairs(player) do
        own[name] = function(...)
            slot = own_slot
            call(...)
        end
    end
    return own
end

return players
