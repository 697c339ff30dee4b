-- Balls that collect the coins that they touch, over ground that crumbles.
local Game = td.singleton("Game", { map = td.entity(), score = 0 })
local Ball = td.component("Ball", {})

td.start(function()
    Game.map = td.spawn {
        Transform = { position = td.vec2(-6, 2) },
        TileMap = { map = "assets/cave.tmx" },
        Collider = { shape = "map" },
    }
    for x = -3.5, 4 do
        td.spawn {
            Ball = {}, Transform = { position = td.vec2(x, 3) }, Velocity = {},
            Collider = { radius = 0.3 }, Shape = { radius = 0.3 },
        }
    end
end)

td.system("collect", function()
    for _, _, pose in td.query(Ball, td.Transform) do
        local x, y = td.tilemap_cell_at(Game.map, pose.position)
        local tile = td.tilemap_tile_info(Game.map, td.tilemap_get(Game.map, "ground", x, y))
        if tile and tile.kind == "Coin" then
            Game.score = Game.score + tile.properties.worth
            td.tilemap_set(Game.map, "ground", x, y, nil)
        end
    end
end)

td.system("crumble", { every = 100 }, function()
    td.tilemap_set(Game.map, "ground", math.random(1, 10), 3, nil)
end)

return { Game = Game }
