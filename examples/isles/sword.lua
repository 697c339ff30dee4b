-- What the sword does to creatures, plants, switches and beacons.
local S = require "state"
local Quest = S.Quest
local sword = {}

local HEART_CHANCE, BEACON_CALM = 0.15, 4

--- Throws out a coin, or now and then a heart.
---@param at td.Vec2
function sword.drop(at)
    local is_heart = math.random() < HEART_CHANCE
    local prefab = is_heart and "assets/prefabs/heart.prefab.json" or "assets/prefabs/coin.prefab.json"
    local pickup = td.spawn(prefab, { Transform = { position = at } })
    local landing = at + td.vec2_from_angle(td.random_range(0, 2 * math.pi)) * td.random_range(0.3, 0.9)
    td.tween(pickup, td.Transform, { position = landing }, 0.4, "out_bounce")
end

-- The tileset says what can be cut, and what is left. A stump is not solid, so the map's collider opens.
local function cut(island, x, y)
    local tile = td.tilemap_tile_info(island, td.tilemap_get(island, "plants", x, y))
    if not (tile and tile.properties.cut_to) then return end
    local at = td.tilemap_centre(island, x, y)
    td.tilemap_set(island, "plants", x, y, tile.properties.cut_to)
    td.emit(S.Burst, { at = at, of = "cut" })
    if math.random() < tile.properties.luck then sword.drop(at) end
end

local function light(e, at)
    local beacon = td.get(e, S.Beacon)
    if beacon.lit then return end
    if td.nearest(at, BEACON_CALM, S.Creature) then return td.emit(S.Burst, { at = at, of = "smoke" }) end
    beacon.lit, td.get(e, td.Animation).tag = true, "lit"
    td.get(Quest.hero, S.Fighter).wounds = 0
    Quest.lit = Quest.lit + 1
    if Quest.lit == Quest.beacons then Quest.phase = "won" end
    td.emit(S.Burst, { at = at, of = "fire" })
end

local function throw(e)
    local gate = td.get(e, S.Switch).gate
    if not (gate and td.has(gate, td.Collider)) then return end
    td.get(e, td.Animation).tag, td.get(gate, td.Animation).tag = "on", "open"
    td.remove(gate, td.Collider)
    td.emit(S.Burst, { at = td.get(e, td.Transform).position, of = "hit" })
    td.emit(S.Burst, { at = td.get(gate, td.Transform).position, of = "gate" })
end

--- Strikes all that is under the blade.
---@param from td.Vec2 where the hero stands
---@param blade { centre: td.Vec2, size: td.Vec2 }
function sword.strike(from, blade)
    local centre, half = from + blade.centre, blade.size / 2
    for e in td.near(centre, half:length() + 1, td.Animation, Quest.hero) do
        local at, fighter = td.get(e, td.Transform).position, td.get(e, S.Fighter)
        local radius = fighter and fighter.radius or 0.3
        if math.abs(at.x - centre.x) < half.x + radius and math.abs(at.y - centre.y) < half.y + radius then
            if fighter then td.send(e, S.Blow, { from = from }) end
            if td.has(e, S.Beacon) then light(e, at) end
            if td.has(e, S.Switch) then throw(e) end
        end
    end

    local reach = td.vec2(half.x - 0.25, 0.25 - half.y)
    for island in td.query(S.Island) do
        local left, top = td.tilemap_cell_at(island, centre - reach)
        local right, bottom = td.tilemap_cell_at(island, centre + reach)
        for y = top, bottom do
            for x = left, right do cut(island, x, y) end
        end
    end
end

return sword
