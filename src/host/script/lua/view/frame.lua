-- What view/view.c calls: loading view.lua, and one frame.
local c = require "generated.c"
local calls = require "view.calls"
local ffi = require "ffi"
local hooks = require "view.hooks"
local memory = require "view.memory"
local native = require "native"
local queue = require "view.queue"
local vm = require "vm"

ffi.cdef "struct tdi_ViewFrame { double number, dt, alpha, tick, restores; };"

local handle = vm.handle
local WORLD, OVER = c.TD_SPACE_WORLD, c.TD_BLEND_OVER

local frame = {
    ---@type any
    now = ffi.new("struct tdi_ViewFrame"),
    --- What td.set_space() last chose.
    space = WORLD,
    --- Whether the scripts read the tick before the latest.
    in_previous = false,
}

local now = frame.now
---@type string?, number?
local reason, restores

---@param why any a C string, for td.on_reset()
function frame.open(why)
    reason = ffi.string(why)
    queue.open()
    if require("sources").exists("view.lua") then
        require("library.init").require("view")
    end
    hooks.is_open = false
    for _, listener in ipairs(hooks.removed) do
        if not native.td_engine_watch_removals(native.tdi_view_engine(handle), listener.info.id) then
            calls.refuse("td.on_removed")
        end
    end
    if hooks.count > 0 then
        native.tdi_view_listen(handle)
    end
end

local function reset_canvas()
    frame.space = WORLD
    native.tdi_view_set_space(handle, WORLD)
    native.tdi_view_set_blend(handle, OVER)
end

---@param list function[]
---@param argument any
local function call_each(list, argument)
    for i = 1, #list do
        reset_canvas()
        list[i](argument)
    end
end

---@return string
local function reason_for_jump()
    local text = native.tdi_view_reset_reason(handle, now.restores)
    return text ~= nil and ffi.string(text) or "restore"
end

local function tell_of_reset()
    local why = reason or restores ~= now.restores and reason_for_jump()
    reason, restores = nil, now.restores
    if why then
        memory.forget_all()
        call_each(hooks.reset, why)
    end
end

function frame.run()
    native.tdi_view_describe_frame(handle, now)
    frame.in_previous = false
    queue.begin_frame()
    memory.forget_landed_commands(now.tick)
    native.td_canvas_set_background(native.tdi_view_canvas(handle), true)
    tell_of_reset()
    if #hooks.event + #hooks.removed > 0 then
        reset_canvas()
        require("view.events").deliver()
        require("view.events").deliver_removals()
    end
    call_each(hooks.background, now.dt)
    native.td_canvas_set_background(native.tdi_view_canvas(handle), false)
    call_each(hooks.draw, now.dt)
    memory.forget_the_dead()
end

return frame
