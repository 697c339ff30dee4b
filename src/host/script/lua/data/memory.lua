-- Where a reference points, and how it finds its memory again. data/data.h explains the log behind it.
--
-- Every reference has these members:
--   address       right for as long as the epoch is that of `stamp`
--   stamp         the epoch in which it was last found, and half more if that was only for reading
--   root, entity  the component or (with entity 0) singleton that it lies in, or a TDI_ROOT_ number
--   offset        where in the root, or IN_COLLECTION
local bit = require "bit"
local ffi = require "ffi"
local native = require "native"
local refusals = require "data.refusals"
local vm = require "vm"

-- data/references.c checks these layouts.
ffi.cdef [[
typedef struct tdi_Sequence {
    uint8_t *items;
    int32_t count;
    td_Type type;
    int32_t width, height;
} tdi_Sequence;
typedef struct tdi_TextKey { const char *chars; int32_t count; td_Type type; } tdi_TextKey;
typedef struct tdi_Column { uint8_t *data; uint8_t between[16]; int64_t stamp; } tdi_Column;
typedef struct tdi_Table {
    uint8_t before[16];
    uint8_t *column_of;
    uint8_t between[8];
    int32_t column_of_end;
    uint8_t after[292];
    tdi_Column columns[1];
} tdi_Table;
typedef struct tdi_Store {
    struct { int32_t low, high; } *slots;
    tdi_Table **tables;
    int32_t slot_count;
    uint8_t between[52];
    int64_t clock;
} tdi_Store;
typedef struct tdi_DataShared {
    tdi_Store **store;
    double root, entity, offset;
    double relocations;
    int32_t fault;
    uint8_t *key, *value;
    uint8_t scalar[16];
    bool may_read, may_write;
} tdi_DataShared;
]]

local band, bor, lshift, rshift = bit.band, bit.bor, bit.lshift, bit.rshift
local abs, floor, min, tonumber = math.abs, math.floor, math.min, tonumber
local find, handle, state = native.tdi_data_find, vm.handle, vm.state

local opened = native.tdi_data_open(handle)
if opened == nil then
    vm.raise()
end
local shared = opened --[[@as any]]
local stores, sequence_at = shared.store, ffi.typeof("tdi_Sequence *")

--- By type, the last call that was allowed to read or write it without asking C again.
---@type table<integer, number>, table<integer, number>
local may_read, may_write = {}, {}

local memory = {
    may_read = may_read,
    may_write = may_write,
    MEMBERS = "uint8_t *hidden_address; double hidden_stamp, hidden_root, hidden_entity, hidden_offset;",
    IN_COLLECTION = -math.huge,
    WRITTEN_ROW = 0,
    READ_ROW = -1,
    MESSAGE = -2,
    OVERWRITTEN = -3,
    shared = shared,
}

--- A list, grid, set, map or text as a tdi_Sequence. Only a grid has `width` and `height`.
---@param address any
---@return any
function memory.header(address)
    return (ffi.cast(sequence_at, address))
end

--- The table and row of an entity. Any number that is no living entity is in table 0, which has no columns.
---@param store any
---@param entity number
---@return integer table
---@return integer row
local function place_of(store, entity)
    local generation = floor(entity * 0x1p-32)
    local index = entity - generation * 0x1p32
    if index < store.slot_count and floor(index) == index then
        local slot = store.slots[index]
        local low, high = slot.low, slot.high
        if rshift(high, 12) == generation then
            return bor(lshift(band(high, 0xfff), 4), rshift(low, 28)), (band(low, 0xfffffff))
        end
    end
    return 0, 0
end

--- Like tdi_store_get(), for a call that has been allowed to read the component.
---@param entity number
---@param component integer
---@return any column whose data is null if the entity is dead or lacks the component
---@return integer row
local function column_of(entity, component)
    local store = stores[0]
    local index, row = place_of(store, entity)
    local found = store.tables[index]
    return found.columns[component < found.column_of_end and found.column_of[component] or 0], row
end
memory.column_of = column_of

--- The stamp of a new reference into the column. It can be written if the call may write the component and
--- the column is marked as written already. A branch for that would double the paths through every rule.
---@param column any
---@param component integer
---@return number
function memory.stamp_in(column, component)
    local unmarked = abs(tonumber(stores[0].clock - column.stamp) or 1)
    return state.epoch + min(state.call - may_write[component] + unmarked, 0.5)
end

--- What an entity field reads as: nil if it is null or dead.
---@param entity number
---@return number?
function memory.living(entity)
    local store = stores[0]
    if entity ~= 0 and (entity >= 0x1p52 or store == nil or place_of(store, entity) ~= 0) then
        return entity
    end
    return nil
end

--- Finds a reference in the present epoch. False if it is void, and then `shared.fault` says why.
---@param ref any
---@param type_id integer
---@param writing boolean
---@return boolean
local function find_again(ref, type_id, writing)
    local address = find(handle, ref.hidden_address, type_id, floor(ref.hidden_stamp), ref.hidden_root,
        ref.hidden_entity, ref.hidden_offset, writing)
    if address == nil then
        return false
    elseif writing and shared.root > 0 and shared.may_write then
        may_write[shared.root] = state.call
    end
    -- LuaJIT forgets the members at a call into C, and would allocate the reference to read them again.
    ref.hidden_address, ref.hidden_stamp = address, state.epoch + (writing and 0 or 0.5)
    ref.hidden_root, ref.hidden_entity, ref.hidden_offset = shared.root, shared.entity, shared.offset
    return true
end
memory.find_again = find_again

--- For a reference from an earlier epoch.
---@param ref any
---@param slot tdi.Slot
function memory.find_to_read(ref, slot)
    if not find_again(ref, slot.info.id, false) then
        refusals.reference(slot, shared.fault)
    end
end

--- For a reference that has not been found for writing in this epoch.
---@param ref any
---@param slot tdi.Slot
function memory.find_to_write(ref, slot)
    local root, entity = ref.hidden_root, ref.hidden_entity
    if ref.hidden_stamp > state.epoch and root > 0 and may_write[root] == state.call then
        if entity ~= 0 then
            column_of(entity, root).stamp = stores[0].clock
        end
        -- LuaJIT allocates a loop's variable that is stored to, and a singleton's parts do as well without.
        if entity ~= 0 or root == slot.info.id then
            ref.hidden_stamp = state.epoch
        end
    elseif not find_again(ref, slot.info.id, true) then
        refusals.reference(slot, shared.fault)
    end
end

return memory
