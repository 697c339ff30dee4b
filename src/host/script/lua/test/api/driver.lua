-- The `t` that a test is given.
local arguments = require "arguments"
local compare = require "test.compare"
local ffi = require "ffi"
local members = require "test.members"
local native = require "native"
local players = require "test.api.player"
local refs = require "data.refs"
local td = require "td"
local types = require "data.types"
local values = require "data.values"
local vm = require "vm"

local MAX_PLAYERS, MAX_TICKS, MAX_SECONDS = 8, 2 ^ 31, 1e6
local handle = vm.handle

--- Drives the world of a test, and checks it. It is also the first player.
---@class td.Test: td.TestPlayer
local t = players.create(0)

local function step()
    local ok = native.tdi_test_step(handle)
    local message = not ok and ffi.string(native.td_error())
    refs.forget_all()
    players.after_tick()
    if message then
        vm.fail("tick %d failed: %s", td.tick() + 1, message)
    end
end

---@param seconds any
---@param where string
---@return integer
local function ticks_in(seconds, where)
    if not (arguments.number(seconds, where, "seconds") >= 0 and seconds <= MAX_SECONDS) then
        arguments.refuse(seconds, where, "seconds", "from 0 to a million")
    end
    return math.floor(seconds * td.tick_rate() + 0.5)
end

--- Runs ticks. One that fails is undone, and raises its error here.
---@param ticks? integer default 1
function t.step(ticks)
    for _ = 1, ticks == nil and 1 or arguments.integer(ticks, "t.step", "ticks", 0, MAX_TICKS) do
        step()
    end
end

--- Runs the number of ticks that is nearest to so much real time.
---@param seconds number
function t.step_seconds(seconds)
    for _ = 1, ticks_in(seconds, "t.step_seconds") do
        step()
    end
end

--- Runs ticks until a condition holds, which is asked before each. It is an error if time runs out first.
---@param condition fun(): any
---@param seconds? number default 60
---@return integer ticks how many were run
function t.step_until(condition, seconds)
    if type(condition) ~= "function" then
        arguments.refuse(condition, "t.step_until", "condition", "a function")
    end
    local ticks, most = 0, ticks_in(seconds == nil and 60 or seconds, "t.step_until")
    while not condition() do
        if ticks == most then
            vm.fail("t.step_until: the condition is still false after %d ticks", most)
        end
        step()
        ticks = ticks + 1
    end
    return ticks
end

--- Another player's input and commands.
---@param slot integer 1 to 8
---@return td.TestPlayer
function t.player(slot)
    arguments.integer(slot, "t.player", "slot", 1, MAX_PLAYERS)
    return members(players.create(slot - 1), "a player")
end

--- The events of a type since this was last asked for that type, as plain tables, oldest first.
---@param event any a type from `td.event`
---@return table[]
function t.events(event)
    local info, found = types.of(event), {}
    if not info or info.role ~= "event" then
        arguments.refuse(event, "t.events", "event", "an event's type")
        return found
    end
    local address = native.tdi_test_event(handle, info.id, 0)
    while address ~= nil do
        found[#found + 1] = values.plain(info, ffi.cast("uint8_t *", address))
        address = native.tdi_test_event(handle, info.id, #found)
    end
    native.tdi_test_drop_events(handle, info.id)
    return found
end

--- The lines that the game has printed since this was last asked. The test's own `print` is not among them.
---@return string[]
function t.printed()
    local size, lines = ffi.new("size_t[1]"), {}
    local text = native.tdi_test_take_output(handle, size)
    for line in string.gmatch(ffi.string(text, size[0]), "([^\n]*)\n") do
        lines[#lines + 1] = line
    end
    return lines
end

--- The world and what the players hold, at one moment of a test.
---@class td.TestSnapshot

---@type table<td.TestSnapshot, { number: integer, pressed: table<integer, boolean> }>
local snapshots = {}

---@param source table<integer, boolean>
---@return table<integer, boolean>
local function copy_set(source)
    local copy = {}
    for key in pairs(source) do
        copy[key] = true
    end
    return copy
end

--- Takes a snapshot, for `restore`.
---@return td.TestSnapshot
function t.snapshot()
    local snapshot, number = {}, native.tdi_test_snapshot(handle)
    if number < 0 then
        vm.raise()
    end
    refs.forget_all()
    snapshots[snapshot] = { number = number, pressed = copy_set(players.pressed) }
    return snapshot
end

--- Goes back to a snapshot, which may be used again.
---@param snapshot td.TestSnapshot
function t.restore(snapshot)
    local moment = snapshots[snapshot]
    if not moment then
        arguments.refuse(snapshot, "t.restore", "snapshot", "what t.snapshot() returned")
    elseif not native.tdi_test_restore(handle, moment.number) then
        vm.raise()
    end
    refs.forget_all()
    players.pressed = copy_set(moment.pressed)
end

--- Whether the rules have called `td.quit()`. The test can go on all the same.
---@return boolean
function t.has_quit()
    return (native.tdi_test_has_quit(handle))
end

--- The whole state as the bytes of a save, for `load`.
---@return string
function t.save()
    local size = ffi.new("size_t[1]")
    local bytes = native.tdi_test_save(handle, size)
    if bytes == nil then
        vm.raise()
    end
    local save = ffi.string(bytes, size[0])
    native.tdi_test_release_save(bytes, size[0])
    return save
end

--- Replaces the whole state, with renames and migrations. An error leaves it as it was.
---@param bytes string
function t.load(bytes)
    if not native.tdi_test_load(handle, arguments.text(bytes, "t.load", "bytes"), #bytes) then
        vm.fail("t.load: %s", vm.message())
    end
    refs.forget_all()
end

---@param path any
---@param caller string
---@return string
local function file_name(path, caller)
    return type(path) == "string" and not string.find(path, "%c") and path
        or arguments.refuse(path, caller, "path", "the name of a file")
end

--- Writes a save into the game's folder, to test later versions with. A file that is there already is kept.
---@param path string such as "tests/v1.save"
---@return boolean written
function t.save_file(path)
    local save = t.save()
    local written = native.tdi_test_keep_file(handle, file_name(path, "t.save_file"), save, #save)
    if written < 0 then
        vm.fail("t.save_file: %s: %s", path, vm.message())
    end
    return written > 0
end

--- As `load`, from a file in the game's folder: one from `save_file`, or a copy of a player's slot. A copy
--- of a `progress.tdsave` replaces only the persistent singletons.
---@param path string
function t.load_file(path)
    if not native.tdi_test_load_file(handle, file_name(path, "t.load_file")) then
        vm.fail("t.load_file: %s: %s", path, vm.message())
    end
    refs.forget_all()
end

--- The hash of the whole world, as `tandem run --hash` prints it.
---@return string
function t.hash()
    return ffi.string(native.tdi_test_hash(handle))
end

---@param difference string?
---@param note any
local function expect_no(difference, note)
    if difference then
        vm.fail("%s%s", note == nil and "" or vm.env.tostring(note) .. ": ", difference)
    end
end

--- Fails unless two values are equal. Tables, records and collections are compared by their contents.
---@param actual any
---@param expected any
---@param note? string goes before the message
function t.equal(actual, expected, note)
    expect_no(compare.difference(actual, expected, 0), note)
end

--- As `equal`, but each number and each part of a vector may be a little off.
---@param actual any
---@param expected any
---@param tolerance? number default 0.001
---@param note? string goes before the message
function t.near(actual, expected, tolerance, note)
    if tolerance ~= nil and arguments.number(tolerance, "t.near", "tolerance") < 0 then
        arguments.refuse(tolerance, "t.near", "tolerance", "0 or more")
    end
    expect_no(compare.difference(actual, expected, tolerance or 0.001), note)
end

--- Fails unless a function raises an error.
---@param run function
---@param text? string which the message must hold, letter for letter
---@return string message
function t.fails(run, text)
    if type(run) ~= "function" then
        arguments.refuse(run, "t.fails", "run", "a function")
    end
    local wanted = text == nil and "" or arguments.text(text, "t.fails", "text")
    local ok, raised = vm.env.pcall(run)
    local message = vm.env.tostring(raised)
    if ok then
        vm.fail("t.fails: the function raised no error")
    elseif not string.find(message, wanted, 1, true) then
        vm.fail("t.fails: the error is \"%s\"; expected one that holds \"%s\"", message, wanted)
    end
    return message
end

return members(t, "t")
