-- Going back in time.
local arguments = require "arguments"
local calls = require "view.calls"
local ffi = require "ffi"
local native = require "native"
local td = require "td"
local vm = require "vm"

local handle, refuse, engine = vm.handle, calls.refuse, native.tdi_view_engine

local MAX_INT = 2 ^ 31 - 1

---@type any
local range = ffi.new("double[4]")

--- Has the next frame show the world of that much earlier, or as early as is kept, and run no ticks. Ask in
--- every frame to go back smoothly; play goes on once the view stops asking.
---@param seconds number below 0 goes forward again, until a tick has run
function td.rewind(seconds)
    local where = "td.rewind"
    if not native.td_engine_rewind(engine(handle), arguments.number(seconds, where, "seconds")) then
        refuse(where)
    end
end

--- As `td.rewind`, in ticks.
---@param ticks integer
function td.rewind_ticks(ticks)
    local where = "td.rewind_ticks"
    ticks = arguments.integer(ticks, where, "ticks", -MAX_INT, MAX_INT)
    if not native.td_engine_rewind_ticks(engine(handle), ticks) then refuse(where) end
end

--- How far `td.rewind` can go from the world that the view sees.
---@return number back seconds
---@return number forward seconds
---@return integer ticks_back
---@return integer ticks_forward
function td.rewind_range()
    native.tdi_view_rewind_range(handle, range)
    return range[0], range[1], range[2], range[3]
end
