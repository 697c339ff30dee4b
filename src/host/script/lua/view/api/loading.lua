-- Loading assets ahead of their use.
local arguments = require "arguments"
local assets = require "data.assets"
local c = require "generated.c"
local calls = require "view.calls"
local ffi = require "ffi"
local native = require "native"
local td = require "td"
local vm = require "vm"

local PRIORITIES = { low = c.TD_PRIORITY_LOW, normal = c.TD_PRIORITY_NORMAL, high = c.TD_PRIORITY_HIGH }
local STATES = { [c.TD_ASSET_UNLOADED] = "unloaded", [c.TD_ASSET_LOADING] = "loading",
    [c.TD_ASSET_READY] = "ready", [c.TD_ASSET_FAILED] = "failed" }

local loading, sound = c.td_Loading(), c.td_SoundData()

--- What is on the screen is loaded with "high".
---@alias td.LoadPriority "low"|"normal"|"high"

---@param where string
---@return any
local function engine(where)
    local found = native.tdi_view_engine(vm.handle)
    if found == nil then
        vm.fail("%s cannot be called while sim.lua loads; call it in view.lua, or in td.draw()", where)
    end
    return found
end

---@param call function
---@param where string
---@param path any
---@param priority any
local function ask(call, where, path, priority)
    local id = assets.argument(path, where, "path")
    if not call(engine(where), id, arguments.choice(priority or "normal", where, "priority", PRIORITIES)) then
        calls.refuse(where)
    end
end

--- Starts loading an asset and all that it needs, in the background. It is a hint: what does not fit in the
--- budget is left out, and what goes unused is freed again.
---@param path string
---@param priority? td.LoadPriority "normal" by default
function td.preload(path, priority)
    ask(native.td_engine_preload, "td.preload", path, priority)
end

--- Loads an asset and all that it needs in the background, even past the budget, and keeps them until
--- `td.release` or a reload. Keeping it twice is the same as once.
---@param path string
---@param priority? td.LoadPriority "normal" by default
function td.keep(path, priority)
    ask(native.td_engine_keep, "td.keep", path, priority)
end

--- Frees what was kept for an asset, unless it is in use or kept for another.
---@param path? string nil for all that is kept
function td.release(path)
    local where = "td.release"
    native.td_engine_release(engine(where), path == nil and 0 or assets.argument(path, where, "path"))
end

--- Of an asset together with all that it needs. Asking loads nothing.
---@param path string
---@return "unloaded"|"loading"|"ready"|"failed"
function td.asset_state(path)
    local where = "td.asset_state"
    return STATES[native.tdi_view_asset_state(engine(where), assets.argument(path, where, "path"))]
end

---@class td.Loading
---@field progress number 0 to 1, by bytes, of all that was asked for since `waiting` was last 0.
---@field waiting integer Assets that are still to be loaded.
---@field loaded integer Assets in memory.
---@field used number Bytes, with `on_gpu`.
---@field on_gpu number
---@field peak number
---@field budget number

--- How far loading has come, and how much memory the assets take.
---@return td.Loading
function td.loading()
    native.tdi_view_loading(engine("td.loading"), loading)
    return { progress = loading.progress, waiting = loading.waiting, loaded = loading.loaded,
        used = tonumber(loading.used), on_gpu = tonumber(loading.on_gpu), peak = tonumber(loading.peak),
        budget = tonumber(loading.budget) }
end

--- Replaces the budget of game.json.
---@param bytes integer
function td.set_asset_budget(bytes)
    local where = "td.set_asset_budget"
    native.td_engine_set_asset_budget(engine(where), arguments.integer(bytes, where, "bytes", 1, 2 ^ 48))
end

---@class td.SoundData
---@field samples string 16 bits each, little-endian, with the channels of each frame side by side.
---@field frames integer
---@field channels integer
---@field rate integer Frames a second.
---@field is_placeholder boolean The sound is missing or damaged, and this is a short beep.

--- A copy of a sound as its profile has cooked it, or nil while it loads.
---@param path string
---@return td.SoundData?
function td.sound_data(path)
    local where = "td.sound_data"
    native.tdi_view_sound_data(engine(where), assets.argument(path, where, "path"), sound)
    if sound.samples == nil then return nil end
    return { samples = ffi.string(sound.samples, 2 * sound.frames * sound.channels), frames = sound.frames,
        channels = sound.channels, rate = sound.rate, is_placeholder = sound.is_placeholder }
end
