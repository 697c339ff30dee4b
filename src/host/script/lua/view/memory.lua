-- What the view remembers from frame to frame on behalf of scripts.
local native = require "native"
local vm = require "vm"

local handle, alive = vm.handle, native.tdi_view_alive

local memory = {}

---@type table<integer, table>
local states = {}
--- The keys of `states`.
---@type integer[]
local owners = {}
--- Commands, oldest first. `due` is the tick that takes one, and is known from the frame after its sending.
---@type { id: integer, value: table, player: integer?, due: number? }[]
local commands = {}

---@param entity integer
---@return table
function memory.state_of(entity)
    local state = states[entity]
    if not state then
        state = {}
        states[entity], owners[#owners + 1] = state, entity
    end
    return state
end

function memory.forget_the_dead()
    for i = #owners, 1, -1 do
        if not alive(handle, owners[i]) then
            states[owners[i]], owners[i] = nil, owners[#owners]
            owners[#owners] = nil
        end
    end
end

---@param id integer
---@param value table
---@param player integer?
function memory.add_command(id, value, player)
    commands[#commands + 1] = { id = id, value = value, player = player }
end

---@param id integer
---@param player integer? nil for all
---@return table[]
function memory.commands_of(id, player)
    local values = {}
    for _, command in ipairs(commands) do
        if command.id == id and (player == nil or command.player == player) then
            values[#values + 1] = command.value
        end
    end
    return values
end

--- A frame's commands are queued when its ticks have run, and those ticks are what the next frame shows.
---@param tick number the one that this frame shows
function memory.forget_landed_commands(tick)
    local kept = 0
    for i = 1, #commands do
        local command = commands[i]
        command.due, commands[i] = command.due or tick + 1, nil
        if command.due > tick then
            kept = kept + 1
            commands[kept] = command
        end
    end
end

function memory.forget_all()
    states, owners, commands = {}, {}, {}
end

return memory
