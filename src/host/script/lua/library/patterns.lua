-- find, match, gmatch and gsub, on a matcher whose steps count towards the loop limit.
local checks = require "library.checks"
local ffi = require "ffi"
local guards = require "guards"
local vm = require "vm"

ffi.cdef [[
typedef struct tdi_PatternMatch {
    double steps;
    const char *fault;
    int32_t start, stop, capture_count;
    int32_t capture_start[32], capture_length[32];
} tdi_PatternMatch;
]]

local find_native = require("native").tdi_pattern_find
local byte, find, sub, floor, type = string.byte, string.find, string.sub, math.floor, type
local integer, check_text, spend, state = checks.integer, checks.text, guards.spend, vm.state

-- See library/pattern.h.
local SEARCH, UNANCHORED, PLAIN = 0, 1, 2
local FOUND, MALFORMED, TOO_SLOW = 1, 2, 3
local OPEN, POSITION = -1, -2

-- The engine's own uses of these functions are short, and vary between VMs, so they must cost nothing.
local FREE_STEPS, STEPS_A_TURN = 512, 8

--- The last match. Read it before calling a script's function.
---@type any
local found = ffi.new("tdi_PatternMatch")

local patterns = {}

---@param outcome integer
---@param pattern string
local function refuse(outcome, pattern)
    if outcome == MALFORMED then
        vm.fail("%s: %s", ffi.string(found.fault), vm.show(pattern))
    elseif state.fuel < vm.fuel / 100 then
        vm.out_of_fuel()
    end
    vm.fatal("matching the pattern %s has run too long; with each further '*', '+', '-' or '?' there are "
        .. "many more ways to try. Simplify it, or call td.limit_loops() first", vm.show(pattern))
end

---@param source string
---@param from integer an offset, from 0
---@param pattern string
---@param mode integer
---@return boolean
local function search(source, from, pattern, mode)
    found.steps = FREE_STEPS * 64 + (state.fuel > 0 and state.fuel or 0) * STEPS_A_TURN
    local outcome = find_native(found, source, #source, from, pattern, #pattern, mode)
    if outcome == MALFORMED or outcome == TOO_SLOW then
        refuse(outcome, pattern)
    elseif found.steps > FREE_STEPS then
        spend(floor(found.steps / STEPS_A_TURN))
    end
    return outcome == FOUND
end

--- With no captures, the first is the whole match.
---@param source string
---@param index integer from 0
---@return string|integer
local function capture(source, index)
    if found.capture_count == 0 then
        return (sub(source, found.start + 1, found.stop))
    end
    local start, length = found.capture_start[index], found.capture_length[index]
    if length == OPEN then
        vm.fail("unfinished capture in the pattern; for a bracket itself, write '%('")
    end
    return length == POSITION and start + 1 or sub(source, start + 1, start + length)
end

---@param source string
---@param index integer
---@return string|integer ...
local function captures_from(source, index)
    if index + 1 >= found.capture_count then
        return (capture(source, index))
    end
    return capture(source, index), captures_from(source, index + 1)
end

---@param source string
---@param start any
---@param name string
---@return integer
local function offset_of(source, start, name)
    if start == nil then
        return 0
    end
    local index = integer(start, 3, name)
    local offset = index < 0 and #source + index or index - 1
    return offset < 0 and 0 or offset > #source and #source or offset
end

---@param source string
---@param pattern string
---@param start? integer
---@param plain? boolean
---@return integer? first, integer? last, any ...
function patterns.find(source, pattern, start, plain)
    source, pattern = check_text(source, 1, "string.find"), check_text(pattern, 2, "string.find")
    -- As in Lua, a lone ')' or ']' is not enough to make a pattern.
    plain = plain or find(pattern, ")", 1, true) and not find(pattern, "[%^$*+?.([%%-]")
    if not search(source, offset_of(source, start, "string.find"), pattern, plain and PLAIN or SEARCH) then
        return nil
    elseif found.capture_count == 0 then
        return found.start + 1, found.stop
    end
    return found.start + 1, found.stop, captures_from(source, 0)
end

---@param source string
---@param pattern string
---@param start? integer
---@return any ...
function patterns.match(source, pattern, start)
    source, pattern = check_text(source, 1, "string.match"), check_text(pattern, 2, "string.match")
    if not search(source, offset_of(source, start, "string.match"), pattern, SEARCH) then
        return nil
    end
    return captures_from(source, 0)
end

---@param source string
---@param pattern string
---@return fun(): any ...
function patterns.gmatch(source, pattern)
    source, pattern = check_text(source, 1, "string.gmatch"), check_text(pattern, 2, "string.gmatch")
    local from, made_sealed = 0, vm.sealed
    return function()
        if vm.sealed ~= made_sealed then
            vm.fail("this gmatch iterator was made while the scripts loaded, and its position would be state "
                .. "outside the world; call gmatch here, or keep a position in td.state")
        elseif from <= #source and search(source, from, pattern, UNANCHORED) then
            from = found.stop > found.start and found.stop or found.stop + 1
            return captures_from(source, 0)
        end
    end
end

---@param source string
---@param template string with %0 to %9
---@return string
local function expand(source, template)
    local parts, from, escape = {}, 1, find(template, "%", 1, true)
    while escape do
        local letter = sub(template, escape + 1, escape + 1)
        local digit = tonumber(letter)
        if letter == "" then
            vm.fail("invalid use of '%%' at the end of the replacement %s; write '%%%%'", vm.show(template))
        elseif digit and digit > 1 and digit > found.capture_count then
            vm.fail("invalid capture index %%%d in the replacement %s", digit, vm.show(template))
        end
        parts[#parts + 1] = sub(template, from, escape - 1)
        parts[#parts + 1] = digit == 0 and sub(source, found.start + 1, found.stop)
            or digit and capture(source, digit - 1) or letter
        from = escape + 2
        escape = find(template, "%", from, true)
    end
    checks.spend_bytes(#template * 8)
    return from == 1 and template or table.concat(parts) .. sub(template, from)
end

--- What takes the place of the last match.
---@param source string
---@param replacement any
---@return string
local function replace(source, replacement)
    if type(replacement) == "string" then
        return (expand(source, replacement))
    end
    local start, stop = found.start, found.stop
    local value
    if type(replacement) == "function" then
        value = replacement(captures_from(source, 0))
    else
        value = replacement[capture(source, 0)]
    end
    if not value then
        return (sub(source, start + 1, stop))
    elseif type(value) ~= "string" and type(value) ~= "number" then
        vm.fail("invalid replacement value (%s); expected a string, a number, false or nil", vm.show(value))
    end
    return (check_text(value, 3, "string.gsub"))
end

---@param source string
---@param pattern string
---@param replacement any
---@param most? integer
---@return string result, integer count
function patterns.gsub(source, pattern, replacement, most)
    source, pattern = check_text(source, 1, "string.gsub"), check_text(pattern, 2, "string.gsub")
    most = most == nil and #source + 1 or integer(most, 4, "string.gsub")
    local kind = vm.kind_of(replacement)
    local lua_type = kind and kind.lua_type or type(replacement)
    if lua_type == "number" then
        replacement = check_text(replacement, 3, "string.gsub")
    elseif lua_type ~= "string" and lua_type ~= "table" and lua_type ~= "function" then
        checks.refuse_type(replacement, 3, "string.gsub", "string/function/table")
    end
    if byte(pattern) == byte("^") and most > 1 then
        most = 1
    end
    local parts, count, copied, from = {}, 0, 0, 0
    while count < most and from <= #source and search(source, from, pattern, SEARCH) do
        local start, stop = found.start, found.stop
        parts[2 * count + 1] = sub(source, copied + 1, start)
        parts[2 * count + 2] = replace(source, replacement)
        count, copied, from = count + 1, stop, stop > start and stop or stop + 1
        if count % 32 == 0 then
            spend(128)
        end
    end
    local result = table.concat(parts) .. sub(source, copied + 1)
    checks.spend_bytes(#result)
    return result, count
end

return patterns
