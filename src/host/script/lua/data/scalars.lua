-- The code that reads, checks and stores what scripts get as values: numbers, booleans, entities, enums,
-- assets, string ids, text, vectors, and optionals of those.
--
-- It works on the address `a`. A check takes the value `v`, and leaves what is to be stored in the locals of
-- scalars.LOCALS, so that nothing is changed until all is known to be right.
local bit = require "bit"
local code = require "data.code"
local ffi = require "ffi"

local format, number = string.format, code.number

local scalars = { LOCALS = "local x, y, z, w, present " }

local PARTS = { "x", "y", "z", "w" }
-- The least that rounds to infinity as an f32.
local F32_LIMIT = 0x1.ffffffp127

--- A 64-bit integer as a number if that is exact, and else as "0x" and 16 digits.
---@param integer any
---@param signed boolean
---@return number|string
function code.helpers.read_wide(integer, signed)
    if integer <= 0x1p53 and (not signed or integer >= -0x1p53) then
        return (tonumber(integer)) --[[@as number]]
    end
    return "0x" .. bit.tohex(integer, 16)
end

---@param text any
---@param signed boolean
---@return any integer nil unless the text is as `read_wide` gives it
function code.helpers.parse_wide(text, signed)
    if type(text) == "string" and #text == 18 and string.find(text, "^0x%x+$") then
        local high, low = tonumber(string.sub(text, 3, 10), 16), tonumber(string.sub(text, 11), 16)
        return ffi.cast(signed and "int64_t" or "uint64_t", ffi.cast("uint64_t", high) * 0x1p32 + low)
    end
end

---@param info tdi.TypeInfo
---@return string
local function c_type(info)
    if info.kind == "float" then
        return info.size == 4 and "float" or "double"
    end
    local unsigned = info.kind == "unsigned" or info.kind == "bool" or info.kind == "asset"
    return format("%sint%d_t", unsigned and "u" or "", info.size * 8)
end

---@param info tdi.TypeInfo
---@param offset integer
---@return string
local function cell(info, offset)
    return format("$cast($%s_at, a)[%d]", c_type(info), offset / info.size)
end

--- Statements that return the value.
---@param unit tdi.Unit
---@param slot tdi.Slot
---@param offset integer
---@return string
function scalars.read(unit, slot, offset)
    local info, kind = slot.info, slot.info.kind
    if kind == "optional" then
        return format("if a[%d] == 0 then return nil end ", offset + info.element.size)
            .. scalars.read(unit, slot.element, offset)
    elseif kind == "vector" then
        local parts = {}
        for i = 1, info.count do
            parts[i] = format("parts[%d]", offset / 4 + i - 1)
        end
        return format("local parts = $cast($float_at, a) return ($%s(%s))", info.name,
            table.concat(parts, ", "))
    elseif kind == "text" then
        return format("local text = $cast($tdi_Sequence_at, a + %d) ", offset)
            .. "return ($string_at_address(text.items, text.count))"
    end
    local value = cell(info, offset)
    if kind == "bool" then
        return format("return %s ~= 0", value)
    elseif kind == "enum" then
        return format("return %s[%s]", unit:constant(info.values), value)
    elseif kind == "string_id" then
        return format("return ($id_of_number($tonumber(%s)))", value)
    elseif kind == "entity" and not slot.held then
        return format("return ($living($tonumber(%s)))", value)
    elseif kind == "asset" then
        return format("return (%s(%s))", unit:constant(require("data.assets").path_of), value)
    elseif kind == "entity" then
        return format("local id = $read_wide(%s, false) return id ~= 0 and id or nil", value)
    elseif kind ~= "float" and info.size == 8 then
        return format("return ($read_wide(%s, %s))", value, tostring(kind == "signed"))
    end
    return "return " .. value
end

local narrow = ffi.new("float[2]")

--- The condition on a number. An f32 that holds 0.1 is a little more than 0.1, yet may be stored again.
---@param name string
---@param info tdi.TypeInfo
---@param range tdi.Range?
---@return string
local function within(name, info, range)
    local least, most = range and range.least or -math.huge, range and range.most or math.huge
    if info.kind ~= "float" then
        local span = 256 ^ info.size
        local lowest = info.kind == "signed" and -span / 2 or 0
        local beyond = lowest + span
        return format("%s >= %s and %s %s and $floor(%s) == %s", name, number(math.max(least, lowest)), name,
            most < beyond and "<= " .. number(most) or "< " .. number(beyond), name, name)
    end
    local finite = format("$abs(%s) < %s", name, number(info.size == 4 and F32_LIMIT or math.huge))
    if info.size == 4 then
        narrow[0], narrow[1] = least, most
        least, most = math.min(least, narrow[0]), math.max(most, narrow[1])
    end
    return finite .. (least > -math.huge and format(" and %s >= %s", name, number(least)) or "")
        .. (most < math.huge and format(" and %s <= %s", name, number(most)) or "")
end

--- The condition on `v` for 64 bits, where a provisional handle would fit, and never be replaced.
---@param info tdi.TypeInfo
---@param range tdi.Range?
---@return string
local function without_new_entities(info, range)
    local fits, is_honest = within("v", info, range), "not $tdi_lua_has_spawned($handle, v)"
    if info.kind == "float" and not range then
        return format("($abs(v) < 0x1p52 or %s and %s)", fits, is_honest)
    end
    return format("%s and (v < 0x1p52 or %s)", fits, is_honest)
end

--- A vector from the like of { x = 1, y = 2 }, which has all of its parts and nothing else.
---@param new any the vector's ctype
---@param source any
---@return any vector or nil
function code.helpers.from_parts(new, source)
    if type(source) ~= "table" then
        return nil
    end
    local names, numbers, key = new().hidden_kind.parts, {}, nil
    for i = 1, #names do
        numbers[i] = rawget(source, names[i])
        if type(numbers[i]) ~= "number" then
            return nil
        end
        key = next(source, key)
    end
    return type((next(source, key))) == "nil" and new(unpack(numbers)) or nil
end

---@param slot tdi.Slot
---@param refuse string
---@return string
local function check_vector(slot, refuse)
    local info, sizes, each = slot.info, {}, {}
    local source = info.name == "colour" and "$to_colour(v)" or "v"
    local text = format("do local vector = %s if not $istype($%s, vector) then vector = $from_parts($%s, v) "
        .. "if not vector then %s end end ", source, info.name, info.name, refuse)
    for i, field in ipairs(info.fields) do
        text = text .. format("%s = vector.hidden_%s ", PARTS[i], field.name)
        sizes[i], each[i] = format("$abs(%s)", PARTS[i]), within(PARTS[i], field.type, slot.range)
    end
    -- One test passes nearly every vector.
    local quick = slot.range and "" or format("%s < %s or ", table.concat(sizes, " + "), number(F32_LIMIT))
    return text .. format("if not (%s%s) then %s end end ", quick, table.concat(each, " and "), refuse)
end

--- Statements that check `v`, and run `refuse` if it is wrong.
---@param unit tdi.Unit
---@param slot tdi.Slot
---@param refuse string a statement that does not come back
---@return string
function scalars.check(unit, slot, refuse)
    local info, kind = slot.info, slot.info.kind
    local unless = "if not (%s) then " .. refuse .. " end "
    if kind == "optional" then
        return format('present = $type(v) ~= "nil" if present then %s end ',
            scalars.check(unit, slot.element, refuse))
    elseif kind == "vector" then
        return check_vector(slot, refuse)
    elseif kind == "bool" or kind == "text" then
        return format(unless, format('$type(v) == "%s"', kind == "bool" and "boolean" or "string"))
            .. "x = v "
    elseif kind == "enum" then
        return format("x = %s[v] ", unit:constant(info.numbers)) .. format(unless, "x")
    elseif kind == "string_id" then
        return "x = $number_of_id(v) " .. format(unless, "x")
    elseif kind == "asset" then
        local assets, range = require "data.assets", slot.range
        local fits = range
            and format(" and %s(x, %d, %d)", unit:constant(assets.fits), range.least, range.most)
        return format("x = %s%s(v) ", slot.held and "" or '$type(v) == "nil" and 0 or ',
            unit:constant(assets.id_of)) .. format(unless, "x" .. (fits or ""))
    end
    local null = kind == "entity" and not slot.held and 'elseif $type(v) == "nil" then x = 0 ' or ""
    local condition = kind == "entity" and "v >= 0x1p32 and v < 0x1p53 and $floor(v) == v"
        or info.size == 8 and without_new_entities(info, slot.range) or within("v", info, slot.range)
    local other = refuse
    if info.size == 8 and kind ~= "float" and kind ~= "entity" then
        other = format("x = $parse_wide(v, %s) ", tostring(kind == "signed"))
            .. format(unless, slot.range and "x and " .. within("$tonumber(x)", info, slot.range) or "x")
    end
    return format('if $type(v) == "number" and %s then x = v + 0 %selse %s end ', condition, null, other)
end

--- Statements that store what a check has left.
---@param slot tdi.Slot
---@param offset integer
---@return string
function scalars.put(slot, offset)
    local info, kind = slot.info, slot.info.kind
    if kind == "optional" then
        local flag = offset + info.element.size
        return format("if present then %s a[%d] = 1 else a[%d] = 0 end ", scalars.put(slot.element, offset),
            flag, flag)
    elseif kind == "vector" then
        local text = "do local parts = $cast($float_at, a) "
        for i = 1, info.count do
            text = text .. format("parts[%d] = %s + 0 ", offset / 4 + i - 1, PARTS[i])
        end
        return text .. "end "
    elseif kind == "text" then
        return format("if not $tdi_data_set_text($handle, a + %d, x, #x) then $raise() end ", offset)
    end
    return format("%s = %s ", cell(info, offset), kind == "bool" and "x and 1 or 0" or "x")
end

---@param slot tdi.Slot
---@return fun(address: any): any
function scalars.make_read(slot)
    local unit = code.unit()
    return (unit:run("return function(a) " .. scalars.read(unit, slot, 0) .. " end", "read"))
end

return scalars
