-- Reading and editing tile maps. Each call takes an entity with a `td.TileMap`, which a system that declares
-- its access needs in `reads`, or to edit in `writes`.
local arguments = require "arguments"
local c = require "generated.c"
local ffi = require "ffi"
local guards = require "guards"
local marshal = require "marshal"
local native = require "native"
local observe = require "systems.observe"
local targets = require "tween_targets"
local trees = require "data.trees"
local types = require "data.types"
local vm = require "vm"

---@class td
local td = require "td"

local state, text, type = vm.state, ffi.string, type
local TILE_MAP, TRANSFORM = assert(types.find("td.TileMap")).id, assert(types.find("td.Transform")).id
local FARTHEST, TILES = 2 ^ 30, 2 ^ 28
local MOST_FOUND = 2 ^ 20
--- So that an endless loop of searches or fills ends in good time.
local BULK_FUEL = 100
local SEARCH_KEYS = { layer = 1, kind = 1, property = 1, x = 1, y = 1, width = 1, height = 1 }

--- Flips as text by a cell's top four bits, and the other way.
local FLIP_NAMES, FLIP_BITS = {}, {}
for bits = 0, 15 do
    local name = (bits >= 8 and "x" or "") .. (bits % 8 >= 4 and "y" or "") .. (bits % 4 >= 2 and "d" or "")
        .. (bits % 2 == 1 and "t" or "")
    FLIP_NAMES[bits], FLIP_BITS[name] = name, bits
end

local map_info, layer_info, tile_info = c.td_TileMapInfo(), c.td_MapLayerInfo(), c.td_MapTileInfo()
local rectangle, search, point_out = c.td_CellRect(), c.td_CellSearch(), c.td_Vec2()
---@type any, any
local cell_out, key_out = ffi.new("int[2]"), ffi.new("char[40]")
local found_cells = ffi.typeof("$[?]", c.td_FoundCell)

---@param done boolean
local function check(done)
    if not done then vm.raise() end
    vm.check()
end

---@param map any
---@param where string
---@param access? string
---@return integer
local function map_of(map, where, access)
    if observe.enabled then observe.note(access or "read", TILE_MAP) end
    map = arguments.entity(map, where, "map")
    if not td.alive(map) then vm.fail("%s: the map is nil or dead; expected one with a TileMap", where) end
    return map
end

--- Comes before looking anything up, so that a mistake in the map is blamed on the call that was made.
---@param map integer
---@param where string
---@return integer layer_count
local function open(map, where)
    local count = native.tdi_lua_tilemap_layer_count(state.world, where, map)
    check(count >= 0)
    return count
end

---@param map integer
---@param layer any
---@param where string
---@return integer index from 0
local function layer_of(map, layer, where)
    local count = open(map, where)
    if type(layer) == "string" then
        local index = native.td_tilemap_layer(state.world, map, arguments.c_text(layer, where, "layer"))
        check(index >= 0)
        return index
    end
    if type(layer) ~= "number" then arguments.refuse(layer, where, "layer", "a layer's name or number") end
    return arguments.integer(layer, where, "layer", 1, count) - 1
end

---@param value any
---@param where string
---@param name string
---@return integer
local function whole(value, where, name)
    return (arguments.integer(value, where, name, -FARTHEST, FARTHEST))
end

---@param map integer
---@param tile any
---@param flips any
---@param where string
---@return integer
local function cell_of(map, tile, flips, where)
    if type(tile) == "string" then
        open(map, where)
        tile = native.td_tilemap_tile_of_kind(state.world, map, arguments.c_text(tile, where, "tile"))
        check(tile ~= 0)
    end
    local bits = FLIP_BITS[flips == nil and "" or flips]
    if not bits then arguments.refuse(flips, where, "flips", 'some of the letters "xydt", in that order') end
    return (tile == nil and 0 or arguments.integer(tile, where, "tile", 0, TILES - 1)) + bits * TILES
end

local NO_PROPERTIES = guards.protect({}, "data from a file")

---@param map integer
---@param data ffi.cdata*
---@return table<string, any>
local function properties_of(map, data)
    if data == nil then return NO_PROPERTIES end
    native.tdi_lua_tilemap_key(state.world, map, data, key_out)
    return (trees.read(data, text(key_out)))
end

---@class td.MapDescription
---@field orientation "orthogonal"|"isometric"|"staggered"|"hexagonal"
---@field kind string Its class, or "".
---@field properties table<string, any> Read-only.
---@field x integer The leftmost column. An infinite map's cells grow with its edits.
---@field y integer The top row.
---@field width integer In cells.
---@field height integer
---@field cell_size td.Vec2 In metres.
---@field low td.Vec2 The bottom left corner of its bounds, in metres from the entity.
---@field high td.Vec2 The top right corner.
---@field layer_count integer
---@field is_infinite boolean

---@param map td.Entity
---@return td.MapDescription
function td.tilemap_info(map)
    map = map_of(map, "td.tilemap_info")
    check(native.td_tilemap_info(state.world, map, map_info))
    local cells = map_info.cells
    return {
        orientation = text(map_info.orientation), kind = text(map_info.kind),
        properties = properties_of(map, map_info.properties),
        x = cells.x, y = cells.y, width = cells.width, height = cells.height,
        cell_size = marshal.get_vec2(map_info.cell_size),
        low = marshal.get_vec2(map_info.low), high = marshal.get_vec2(map_info.high),
        layer_count = map_info.layer_count, is_infinite = map_info.is_infinite,
    }
end

--- The number, from 1, of the first layer of that name, with or without its groups; or nil.
---@param map td.Entity
---@param name string
---@return integer?
function td.tilemap_layer(map, name)
    local where = "td.tilemap_layer"
    map, name = map_of(map, where), arguments.c_text(name, where, "name")
    local index = native.td_tilemap_layer(state.world, map, name)
    vm.check()
    return index >= 0 and index + 1 or nil
end

---@class td.LayerDescription
---@field name string After those of its groups, as in "far/hills".
---@field kind string Its class, or "".
---@field properties table<string, any> Read-only.
---@field depth integer Among the layers of sprites and shapes.
---@field has_cells boolean False for a layer of objects or an image.
---@field is_visible boolean

---@param map td.Entity
---@param layer string|integer Its name, or its number from 1.
---@return td.LayerDescription
function td.tilemap_layer_info(map, layer)
    local where = "td.tilemap_layer_info"
    map = map_of(map, where)
    check(native.td_tilemap_layer_info(state.world, map, layer_of(map, layer, where), layer_info))
    return {
        name = text(layer_info.name), kind = text(layer_info.kind),
        properties = properties_of(map, layer_info.properties),
        depth = layer_info.depth, has_cells = layer_info.has_cells, is_visible = layer_info.is_visible,
    }
end

--- Shows or hides a layer of tiles or an image. It stays as solid as it was.
---@param map td.Entity
---@param layer string|integer
---@param visible boolean
function td.tilemap_show(map, layer, visible)
    local where = "td.tilemap_show"
    map = map_of(map, where, "write")
    check(native.td_tilemap_show(state.world, map, layer_of(map, layer, where),
        arguments.boolean(visible, where, "visible")))
end

---@class td.TileDescription
---@field tileset string
---@field id integer In its tileset, as Tiled shows it.
---@field kind string Its class, or "".
---@field properties table<string, any> Read-only.

--- Nil for an empty cell, and for a tile that the map lacks.
---@param map td.Entity
---@param tile integer|string|nil Its number, or a class for the first tile of that.
---@return td.TileDescription?
function td.tilemap_tile_info(map, tile)
    local where = "td.tilemap_tile_info"
    map = map_of(map, where)
    local found = native.td_tilemap_tile_info(state.world, map, cell_of(map, tile, nil, where), tile_info)
    vm.check()
    return found and {
        tileset = text(tile_info.tileset), id = tile_info.id, kind = text(tile_info.kind),
        properties = properties_of(map, tile_info.properties),
    } or nil
end

--- The number of a tile, by its tileset's name and its id there, or by its class. It changes when an earlier
--- tileset grows: ask for it, and do not keep it.
---@param map td.Entity
---@param name string Of the tileset, or without `id` of the class.
---@param id? integer
---@return integer
function td.tilemap_tile(map, name, id)
    local where = "td.tilemap_tile"
    map, name = map_of(map, where), arguments.c_text(name, where, "name")
    if id == nil then return (cell_of(map, name, nil, where)) end
    local tile = native.td_tilemap_tile(state.world, map, name, whole(id, where, "id"))
    check(tile ~= 0)
    return tile
end

--- What a cell holds. As in Tiled, `x` runs right and `y` down, from 0.
---@param map td.Entity
---@param layer string|integer
---@param x integer
---@param y integer
---@return integer? tile Nil for an empty cell, and outside the map.
---@return string flips Those of "x", "y", "d" (diagonal) and "t" (a hexagon's turn) that it has.
function td.tilemap_get(map, layer, x, y)
    local where = "td.tilemap_get"
    map = map_of(map, where)
    local cell = native.td_tilemap_get(state.world, map, layer_of(map, layer, where), whole(x, where, "x"),
        whole(y, where, "y"))
    vm.check()
    local tile = cell % TILES
    return tile ~= 0 and tile or nil, FLIP_NAMES[(cell - tile) / TILES]
end

--- Changes a cell. One outside the map is left out.
---@param map td.Entity
---@param layer string|integer
---@param x integer
---@param y integer
---@param tile integer|string|nil Its number, or a class for the first tile of that. Nil empties the cell.
---@param flips? string As `td.tilemap_get` gives them.
function td.tilemap_set(map, layer, x, y, tile, flips)
    local where = "td.tilemap_set"
    map = map_of(map, where, "write")
    check(native.td_tilemap_set(state.world, map, layer_of(map, layer, where), whole(x, where, "x"),
        whole(y, where, "y"), cell_of(map, tile, flips, where)))
end

---@param out any a td_CellRect
---@param where string
local function put_rectangle(out, where, x, y, width, height)
    out.x, out.y = whole(x, where, "x"), whole(y, where, "y")
    out.width = arguments.integer(width, where, "width", 0, FARTHEST)
    out.height = arguments.integer(height, where, "height", 0, FARTHEST)
end

--- As `td.tilemap_set`, for a rectangle of cells.
---@param map td.Entity
---@param layer string|integer
---@param x integer
---@param y integer
---@param width integer
---@param height integer
---@param tile integer|string|nil
---@param flips? string
function td.tilemap_fill(map, layer, x, y, width, height, tile, flips)
    local where = "td.tilemap_fill"
    map = map_of(map, where, "write")
    put_rectangle(rectangle, where, x, y, width, height)
    check(native.tdi_lua_tilemap_fill(state.world, map, layer_of(map, layer, where), rectangle,
        cell_of(map, tile, flips, where)))
    guards.spend(BULK_FUEL)
end

--- Takes back all edits, and shows and hides layers as the file does.
---@param map td.Entity
function td.tilemap_reset(map)
    check(native.td_tilemap_reset(state.world, map_of(map, "td.tilemap_reset", "write")))
end

--- The cell at a point in the world. It reads `td.Transform` too, as does the next.
---@param map td.Entity
---@param point td.Vec2
---@param layer? string|integer One whose offset counts.
---@return integer x
---@return integer y
function td.tilemap_cell_at(map, point, layer)
    local where = "td.tilemap_cell_at"
    if observe.enabled then observe.note("read", TRANSFORM) end
    map, point = map_of(map, where), arguments.vec2(point, where, "point")
    check(native.tdi_lua_tilemap_cell_at(state.world, map, layer == nil and -1 or layer_of(map, layer, where),
        point.x, point.y, cell_out))
    return cell_out[0], cell_out[1]
end

--- The centre of a cell, in the world.
---@param map td.Entity
---@param x integer
---@param y integer
---@param layer? string|integer One whose offset counts.
---@return td.Vec2
function td.tilemap_centre(map, x, y, layer)
    local where = "td.tilemap_centre"
    if observe.enabled then observe.note("read", TRANSFORM) end
    map = map_of(map, where)
    check(native.td_tilemap_centre(state.world, map, layer == nil and -1 or layer_of(map, layer, where),
        whole(x, where, "x"), whole(y, where, "y"), point_out))
    return (marshal.get_vec2(point_out))
end

---@class td.CellFilter Which cells count. Text also stands for `{ kind = it }`.
---@field layer? string|integer Default all.
---@field kind? string The class of the tile.
---@field property? string One that the tile has, and that is not false.
---@field x? integer With the next three, a rectangle of cells; default the whole map.
---@field y? integer
---@field width? integer
---@field height? integer

---@class td.CellFound
---@field layer integer
---@field x integer
---@field y integer
---@field tile integer

--- Fills `search`, and gives false if no cell can be found.
---@param map integer
---@param filter any
---@param where string
---@return boolean
local function put_search(map, filter, where)
    if type(filter) ~= "table" then arguments.refuse(filter, where, "filter", "a table or a tile's class") end
    local unknown = targets.unknown_key(filter, SEARCH_KEYS)
    if unknown ~= nil then
        vm.fail("%s: a filter has no field %s%s", where, vm.show(unknown),
            vm.choices(unknown, vm.names(SEARCH_KEYS)))
    end
    search.layer = filter.layer == nil and -1 or layer_of(map, filter.layer, where)
    search.kind = filter.kind ~= nil and arguments.c_text(filter.kind, where, "kind") or nil
    search.property = filter.property ~= nil and arguments.c_text(filter.property, where, "property") or nil
    if not (filter.x or filter.y or filter.width or filter.height) then
        put_rectangle(search.within, where, 0, 0, 0, 0)
        return true
    end
    put_rectangle(search.within, where, filter.x, filter.y, filter.width, filter.height)
    return filter.width > 0
end

--- The cells that hold such a tile, in a fixed order; at most 2^20.
---@param map td.Entity
---@param filter td.CellFilter|string
---@return td.CellFound[]
function td.tilemap_find(map, filter)
    local where = "td.tilemap_find"
    map, filter = map_of(map, where), type(filter) == "string" and { kind = filter } or filter
    if not put_search(map, filter, where) then return {} end
    local count = native.td_tilemap_find(state.world, map, search, nil, 0)
    check(count >= 0)
    if count > MOST_FOUND then
        vm.fail("%s: %d cells fit; expected at most %d, so search a rectangle", where, count, MOST_FOUND)
    end
    guards.spend(BULK_FUEL + count)
    ---@type any
    local found, cells = found_cells(count), {}
    put_search(map, filter, where) -- again, which keeps the filter's text alive until here
    if count > 0 then native.td_tilemap_find(state.world, map, search, found, count) end
    for i = 0, count - 1 do
        local one = found[i]
        cells[i + 1] = { layer = one.layer + 1, x = one.x, y = one.y, tile = one.cell % TILES }
    end
    return cells
end
