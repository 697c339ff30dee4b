-- What every VM has of the view: the hooks, which only the view's VM calls, and the names of the rest.
local arguments = require "arguments"
local td = require "td"
local vm = require "vm"

local in_view = vm.role == "view"

---@param list string one of those in view/hooks.lua
---@param where string
---@param fn any
local function hook(list, where, fn)
    if type(fn) ~= "function" then arguments.refuse(fn, where, "fn", "a function") end
    if in_view then
        require("view.hooks").add(list, where, fn)
    else
        vm.require_loading(where)
    end
end

--- Has `fn` called for every frame, to draw over the entities that have a `td.Shape`. It runs in the view,
--- which reads the past, cannot change the world, and may keep any variables of its own. Call this at the top
--- level of sim.lua or view.lua, as often as you like: later functions draw over earlier ones.
---@param fn fun(dt: number) `dt` is the real seconds since the last frame
function td.draw(fn)
    hook("draw", "td.draw", fn)
end

--- Like `td.draw`, but `fn` runs earlier, and draws beneath the entities.
---@param fn fun(dt: number)
function td.background(fn)
    hook("background", "td.background", fn)
end

--- Has the view call `fn` before the first frame of a world that does not follow from the last one drawn.
--- Looks, view states and pending commands are gone by then.
---@param fn fun(why: "start"|"reload"|"restart"|"load"|"restore") "restore" is a snapshot, as in a rewind
function td.on_reset(fn)
    hook("reset", "td.on_reset", fn)
end

--- Has the view call `fn` for each entity that has lost `component` or was despawned with it, with the values
--- that it had at that moment. They last for this frame; `td.copy` keeps them.
---@param component any
---@param fn fun(e: td.Entity, last: any)
function td.on_removed(component, fn)
    local info = require("data.types").of(component)
    if not (info and info.role == "component") then
        arguments.refuse(component, "td.on_removed", "component", "a component")
    end
    if type(fn) ~= "function" then arguments.refuse(fn, "td.on_removed", "fn", "a function") end
    if in_view then
        require("view.hooks").add("removed", "td.on_removed", { info = info, fn = fn })
    else
        vm.require_loading("td.on_removed")
    end
end

---@param names string
---@param advice string
local function reserve(names, advice)
    for name in string.gmatch(names, "%S+") do
        td[name] = function()
            vm.fail("td.%s belongs to the view, which %s. Call it inside td.draw(function() ... end)%s", name,
                vm.deterministic and "rules cannot reach" or "a " .. vm.role .. " does not have", advice)
        end
    end
end

-- The modules of view/api/ replace these.
reserve("clear circle ring arc glow line box capsule polygon draw_physics text sprite frame",
    "; to see what a rule does, use td.debug_circle, td.debug_line, td.debug_box or td.debug_text")
reserve("key_down key_presses key_pressed pointer wheel", "; rules read actions, as in td.input.confirm")
reserve("set_paused paused single_step set_speed speed", "; rules pause and slow down by td.clock_set_scale")
reserve("setting set_setting", "; settings differ between machines, so have the view pass what rules need by "
    .. "td.send_command()")
reserve("rewind rewind_ticks rewind_range", "; rules cannot tell that time goes back")
reserve("preload keep release asset_state loading set_asset_budget sound_data",
    "; what is loaded differs between machines, and rules need never wait for it")
reserve("saves save_outcomes", "; rules call td.list_saves(), and get answers as commands such as td.Saved")
reserve([[text_measure texture_create texture_write texture_destroy texture_size set_camera
    camera camera_scale to_screen to_world set_space set_blend screen_size screen_density draw_counts look
    view_state pose pose3 alpha previous send_command pending_commands bind unbind set_heading set_frame_cap
    set_schedule schedule tick_times ask_hash failure]], ", or in view.lua")
