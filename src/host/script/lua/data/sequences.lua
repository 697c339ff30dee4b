-- References to what is indexed from 1: lists, arrays, grids, and the rows of grids.
local access = require "data.access"
local code = require "data.code"
local ffi = require "ffi"
local fill = require "data.fill"
local memory = require "data.memory"
local native = require "native"
local new_table = require "table.new"
local scalars = require "data.scalars"
local slots = require "data.slots"
local values = require "data.values"
local vm = require "vm"

local floor, format, type = math.floor, string.format, type
local handle, remove, header_at = vm.handle, native.tdi_data_remove, memory.header
local STAMPED = access.STAMPED

local sequences = {}

local HEADER = "$cast($tdi_Sequence_at, r.hidden_address)"

--- Expressions for the elements of the reference `r`. That to a row has its width in `extra`.
---@param info tdi.TypeInfo
---@return table<string, string>
local function layout_of(info)
    local size = tostring(info.element.size)
    local layout = { ITEMS = HEADER .. ".items", SIZE = size, OFFSET = "$IN_COLLECTION" }
    if info.kind == "list" then
        layout.COUNT = HEADER .. ".count"
    elseif info.kind == "grid" then
        layout.COUNT, layout.SIZE = HEADER .. ".height", HEADER .. ".width * " .. size
    elseif info.kind == "row" then
        layout.ITEMS, layout.COUNT = "r.hidden_address", "r.hidden_extra"
    else
        layout.ITEMS, layout.COUNT = "r.hidden_address", tostring(info.count)
        layout.OFFSET = "r.hidden_offset + (k - 1) * " .. size
    end
    layout.TO_READ, layout.TO_WRITE = STAMPED.to_read, STAMPED.to_write
    return layout
end

---@param kind table
---@param key any
---@return table? kind
function code.helpers.other_index(kind, key)
    if rawequal(key, "hidden_kind") then
        return kind
    elseif type(key) ~= "nil" and not rawequal(key, "n") then -- libraries ask for `t.n or #t`
        vm.fail("%s is indexed with %s; expected a number, since it is a %s", kind.slot.label, vm.show(key),
            kind.name)
    end
    return nil
end

local INDEX = [[
return function(r, k)
    if $type(k) ~= "number" then return ($other_index(@kind, k)) end
    TO_READ
    if k >= 1 and k <= COUNT and $floor(k) == k then
        local a = ITEMS + (k - 1) * SIZE
        READ
    end
    return nil
end]]

---@param kind table
---@return function
local function make_index(kind)
    local unit, layout = code.unit(), layout_of(kind.info)
    local members = format("%s, %s, %s", STAMPED.stamp, STAMPED.owner, layout.OFFSET)
    layout.READ = access.read(unit, kind.slot.element, 0,
        kind.info.kind == "grid" and members .. ", " .. HEADER .. ".width" or members)
    return (access.run(unit, kind, code.expand(INDEX, layout)))
end

---@param kind table
---@param index any
---@param last integer
local function check_index(kind, index, last)
    if type(index) == "number" and index >= 1 and index <= last and floor(index) == index then
        return
    end
    local hint = kind.info.kind == "list" and ""
        or kind.info.kind == "array" and "; an array has a fixed length"
        or "; td.grid_resize() changes the size of a grid"
    vm.fail("the index in %s is %s%s%s", kind.slot.label, vm.show(index),
        last == 0 and ", but it is empty" or last == 1 and "; expected 1" or "; expected 1 to " .. last, hint)
end
code.helpers.check_index = check_index

--- `list[index] = nil`. Returns whether that is to be stored like any value.
---@param kind table
---@param ref any
---@param index any
---@param count integer
---@return boolean
function code.helpers.clear_element(kind, ref, index, count)
    if index == count and count > 0 then
        if not remove(handle, kind.info.id, ref.hidden_address, count - 1, 1) then
            vm.raise()
        end
    elseif type(index) ~= "number" or index >= 1 and index < count then
        check_index(kind, index, count)
        if not slots.takes_nil(kind.slot.element) then
            vm.fail("%s[%d] is set to nil, which would leave a hole; use table.remove()", kind.slot.label,
                index)
        end
        return true
    end
    return false
end

---@param slot tdi.Slot of the row
---@param address any
---@param value any
---@param y integer
---@param width integer
function code.helpers.overwrite_row(slot, address, value, y, width)
    if not values.is_at(value, slot.info, address) then
        local cells = values.borrow(slot.info.element, nil, width)
        fill.fixed(cells, value, slot, y, width)
        native.tdi_data_overwrite(handle, slot.info.id, address, cells, 0, 0, memory.IN_COLLECTION)
        vm.check()
    end
end

local NEWINDEX = [[
return function(r, k, v)
    TO_WRITE
    local count = COUNT
    GROW
    if not ($type(k) == "number" and k >= 1 and k <= count and $floor(k) == k) then
        $check_index(@kind, k, LAST)
    end
    local a = ITEMS + (k - 1) * SIZE
    WRITE
end]]

local GROW = [[
if $type(v) == "nil" then
    if not $clear_element(@kind, r, k, count) then return end
elseif $type(k) == "number" and k == count + 1 then
    @kind.insert(r, k, v)
    return
end]]

---@param kind table
---@return function
local function make_newindex(kind)
    local unit, layout, element = code.unit(), layout_of(kind.info), kind.slot.element
    local is_list = kind.info.kind == "list"
    layout.GROW, layout.LAST = is_list and GROW or "", is_list and "count + 1" or "count"
    layout.WRITE = kind.info.kind == "grid"
        and format("$overwrite_row(@slot.element, a, v, k, %s.width)", HEADER)
        or access.write(unit, element, 0, "", "k", STAMPED.owner .. ", " .. layout.OFFSET)
    return (access.run(unit, kind, code.expand(NEWINDEX, layout)))
end

local INSERT = [[
return function(r, k, v)
    TO_WRITE
    $check_index(@kind, k, COUNT + 1)
    local list = r.hidden_address
    CHECK
    local a = $tdi_data_insert($handle, TYPE, list, k - 1, BUILT)
    if a == nil then $raise() end
    PUT
end]]

---@param kind table
---@return function
local function make_insert(kind)
    local unit, layout, element = code.unit(), layout_of(kind.info), kind.slot.element
    layout.TYPE = tostring(kind.info.id)
    if element.info.referenced then
        layout.CHECK, layout.BUILT, layout.PUT = "", "$build(@slot.element, v, k)", ""
    else
        layout.CHECK = scalars.LOCALS .. scalars.check(unit, element, "$refusals.value(@slot.element, v, k)")
        layout.BUILT, layout.PUT = "nil", scalars.put(element, 0)
    end
    return (access.run(unit, kind, code.expand(INSERT, layout)))
end

---@param kind table
---@param ref any
---@param writing boolean
---@return any items
---@return integer count
---@return integer size of each
local function elements_of(kind, ref, writing)
    local info, address = kind.info, access.address(ref, kind.slot, writing)
    if info.kind == "array" or info.kind == "row" then
        return address, info.kind == "row" and ref.hidden_extra or info.count, info.element.size
    end
    local header = header_at(address)
    if info.kind == "grid" then
        return header.items, header.height, header.width * info.element.size
    end
    return header.items, header.count, info.element.size
end

---@param kind table
---@param ref any
---@param order integer[]
local function permute(kind, ref, order)
    local items, count, size = elements_of(kind, ref, true)
    local from, taken = ffi.new("int32_t[?]", count), new_table(count, 0)
    for i = 1, count do
        local index = order[i]
        if #order ~= count or taken[index] then
            vm.fail("%s changed its length while it was being sorted", kind.slot.label)
        end
        check_index(kind, index, count)
        from[i - 1], taken[index] = index - 1, true
    end
    local offset = kind.info.kind == "array" and ref.hidden_offset or memory.IN_COLLECTION
    if count > 1 and not native.tdi_data_permute(handle, kind.slot.element.info.id, items, size, from, count,
        ref.hidden_root, ref.hidden_entity, offset) then
        vm.raise()
    end
end

---@param kind table
local function add_list_changes(kind)
    local element = kind.slot.element
    local insert
    function kind.insert(ref, index, value)
        insert = insert or make_insert(kind)
        kind.insert = insert
        insert(ref, index, value)
    end
    function kind.remove(ref, index)
        local items, count, size = elements_of(kind, ref, true)
        check_index(kind, index, count)
        local address = ref.hidden_address
        local copy = values.plain_at(element, items + (index - 1) * size)
        if not remove(handle, kind.info.id, address, index - 1, 1) then
            vm.raise()
        end
        return copy
    end
end

---@param kind table
local function add_row_copies(kind)
    function kind.plain(ref)
        local cells, count = elements_of(kind, ref, false)
        return (values.plain_elements(kind.slot.element, cells, count))
    end
    function kind.format(ref)
        local texts, cells, count, size = {}, elements_of(kind, ref, false)
        for x = 1, count do
            texts[x] = values.format(kind.info.element, cells + (x - 1) * size)
        end
        return "[" .. table.concat(texts, ", ") .. "]"
    end
end

---@param slot tdi.Slot
---@return any ctype
function sequences.define(slot)
    local info = slot.info
    local kind = access.kind(slot, info.kind == "array" and "fixed array" or info.kind)
    kind.length = access.run(code.unit(), kind, code.expand("return function(r) TO_READ return COUNT end",
        layout_of(info)))
    function kind.next(ref, index)
        if type(index) ~= "nil" and type(index) ~= "number" then
            check_index(kind, index, kind.length(ref))
        end
        local following, count = (index or 0) + 1, kind.length(ref)
        if following <= count then
            local value = ref[following]
            if type(value) ~= "nil" then
                return following, value
            elseif following < 1 then
                check_index(kind, index, count)
            end
            return kind.next(ref, following)
        end
        return nil
    end
    function kind.pairs(ref)
        return kind.next, ref, nil
    end
    function kind.permute(ref, order)
        permute(kind, ref, order)
    end
    if info.kind == "list" then
        add_list_changes(kind)
    elseif info.kind == "row" then
        add_row_copies(kind)
    end
    return (access.define(kind, memory.MEMBERS .. (info.kind == "row" and " double hidden_extra;" or ""),
        function()
            return make_index(kind)
        end, function()
            return make_newindex(kind)
        end))
end

return sequences
