-- Commands: the view's way to change the world.
local arguments = require "arguments"
local c = require "generated.c"
local calls = require "view.calls"
local memory = require "view.memory"
local native = require "native"
local td = require "td"
local vm = require "vm"

local MAX_PLAYERS = c.TD_MAX_PLAYERS

---@param command any
---@param where string
---@return any info
local function info_of(command, where)
    local info = require("data.types").of(command)
    if not info then
        arguments.refuse(command, where, "command", "a type that td.command() has declared")
    elseif info.role ~= "command" then
        vm.fail("%s: %s is no command; declare one with td.command(), and handle it with td.on()", where,
            info.name)
    end
    return info
end

--- Sends a command to the next tick that starts, where `td.on` or a system with `on` handles it.
---@param command any a type from `td.command`
---@param fields? table those that differ from the defaults
---@param player? integer who sends it; default 1
function td.send_command(command, fields, player)
    local where, values = "td.send_command", require "data.values"
    local info = info_of(command, where)
    player = arguments.integer(player or 1, where, "player", 1, MAX_PLAYERS)
    if native.tdi_view_frame(vm.handle) == nil then calls.refuse(where) end
    local address = values.borrow(info, nil)
    if fields ~= nil then
        values.patcher(info)(address, fields)
    end
    if not native.td_engine_command(native.tdi_view_engine(vm.handle), player - 1, info.id, address) then
        calls.refuse(where)
    end
    memory.add_command(info.id, values.plain(info, address), player)
    values.give_back(info, address)
end

--- The commands of a type that this view has sent and whose tick it has yet to see, oldest first. Draw as if
--- they had landed, and a dragged item does not snap back for a frame or two.
---@param command any
---@param player? integer default all
---@return table[]
function td.pending_commands(command, player)
    local where = "td.pending_commands"
    return (memory.commands_of(info_of(command, where).id,
        player and arguments.integer(player, where, "player", 1, MAX_PLAYERS)))
end
