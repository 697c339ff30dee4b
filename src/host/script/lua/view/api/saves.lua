-- Save slots and settings, as the view sees them.
local arguments = require "arguments"
local c = require "generated.c"
local calls = require "view.calls"
local ffi = require "ffi"
local native = require "native"
local saves = require "view.saves"
local td = require "td"

assert(c.td_SaveInfo and c.td_SaveOutcome) -- declares them

---@type any
local count = ffi.new("int[1]")

local WHAT = { [c.TD_SAVED] = "save", [c.TD_LOADED] = "load", [c.TD_SAVE_DELETED] = "delete" }

---@param text any
---@return string?
local function unless_empty(text)
    return text[0] ~= 0 and ffi.string(text) or nil
end

--- What a save's header says.
---@class td.SaveInfo
---@field slot string
---@field note string
---@field time number On the game clock, in seconds.
---@field date number Seconds since 1970.
---@field date_text string In local time: "2031-05-17 21:04".
---@field failure? string Why it cannot be loaded, as far as its header shows.

--- The slots that have been written, the newest first. It is cheap enough for every frame.
---@return td.SaveInfo[]
function td.saves()
    local slots, list = native.tdi_view_slots(saves.handle("td.saves"), count), {}
    for i = 1, count[0] do
        local info = slots[i - 1]
        list[i] = { slot = ffi.string(info.slot), note = ffi.string(info.note), time = info.time,
            date = info.date, date_text = ffi.string(info.date_text), failure = unless_empty(info.failure) }
    end
    return list
end

--- How a save, load or deletion has ended.
---@class td.SaveOutcome
---@field what "save"|"load"|"delete"
---@field slot string
---@field failure? string

--- The saves, loads and deletions that have ended since the last frame, whoever asked for them.
---@return td.SaveOutcome[]
function td.save_outcomes()
    local outcomes, list = native.tdi_view_outcomes(saves.handle("td.save_outcomes"), count), {}
    for i = 1, count[0] do
        local outcome = outcomes[i - 1]
        list[i] = { what = WHAT[outcome.what], slot = ffi.string(outcome.slot),
            failure = unless_empty(outcome.failure) }
    end
    return list
end

--- One of the player's settings, or the default if it has no value of the default's type.
---@generic T: boolean|number|string
---@param name string letters, digits, "_", "-" and "."
---@param default T
---@return T
function td.setting(name, default)
    local where, value = "td.setting", nil
    local handle = saves.handle(where)
    arguments.c_text(name, where, "name")
    native.td_error_clear()
    if type(default) == "boolean" then
        value = native.td_setting_bool(handle, name, default)
    elseif type(default) == "number" then
        value = native.td_setting_number(handle, name, arguments.number(default, where, "default"))
    elseif type(default) == "string" then
        value = ffi.string(native.td_setting_text(handle, name, arguments.c_text(default, where, "default")))
    else
        arguments.refuse(default, where, "default", "a boolean, a number or a string")
    end
    if native.td_error()[0] ~= 0 then calls.refuse(where) end
    return value
end

--- Changes a setting, for this run and later ones.
---@param name string
---@param value boolean|number|string|nil nil goes back to the default
function td.set_setting(name, value)
    local where, ok = "td.set_setting", false
    local handle = saves.handle(where)
    arguments.c_text(name, where, "name")
    if value == nil then
        ok = native.td_setting_reset(handle, name)
    elseif type(value) == "boolean" then
        ok = native.td_setting_set_bool(handle, name, value)
    elseif type(value) == "number" then
        ok = native.td_setting_set_number(handle, name, value)
    elseif type(value) == "string" then
        ok = native.td_setting_set_text(handle, name, arguments.c_text(value, where, "value"))
    else
        arguments.refuse(value, where, "value", "a boolean, a number, a string or nil")
    end
    if not ok then calls.refuse(where) end
end
