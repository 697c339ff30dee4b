-- The rules. Collect the coins, and keep away from the ghosts that each one wakes.
--
-- Change something and save: the running game takes the new code and goes on. F5 starts it again.
-- The screen is 16 by 9 metres, with <0, 0> in the middle and y up.
local SPEED, GHOST_SPEED = 7, 1.5

-- All that changes lives in the world, not in Lua variables. That is how it outlives a reload.
local Game = td.state { hero = td.entity(), score = 0, best = 0, over = false }
local Coin = td.component("Coin", {})
local Ghost = td.component("Ghost", { haste = 1 })
local Burst = td.event("Burst", { at = td.vec2(), colour = td.colour("gold") }) -- news for view.lua

-- An entity with a Transform and a Shape draws itself. So does one with a picture or an Aseprite file from
-- this folder, as in Sprite = { image = "assets/hero.png" }. Save that file, and it changes on the screen.
local function spawn(tag, position, radius, colour)
    local e = td.spawn {
        Transform = { position = position },
        Shape = { radius = radius, colour = colour, glow = 0.5 },
    }
    if tag then td.add(e, tag) end
    return e
end

local function new_round()
    for e in td.query(td.Shape) do td.despawn(e) end
    Game.hero, Game.score, Game.over = spawn(nil, td.vec2(0, 0), 0.35, "deepskyblue"), 0, false
    spawn(Coin, td.vec2(3, 0), 0.22, "gold")
end

-- Like love.load.
td.start(new_round)

-- Systems are like love.update. They run 60 times a second, in this order.
td.system("steer", function()
    if Game.over then
        if td.input.pressed.confirm then new_round() end -- Space or Enter
        return
    end
    local hero = td.get(Game.hero, td.Transform)
    local to = hero.position + td.input.move * SPEED * td.dt -- the arrows, or W A S D
    hero.position = td.vec2(td.clamp(to.x, -7.4, 7.4), td.clamp(to.y, -3.9, 3.9))
end)

-- A system that says what it reads and writes is called for each such entity, on every core.
td.system("chase", { each = { td.write(td.Transform), Ghost }, reads = { Game, td.Transform } },
function(e, transform, ghost)
    if Game.over then return end
    local way = td.get(Game.hero, td.Transform).position - transform.position
    transform.position = transform.position + way:normalized() * GHOST_SPEED * ghost.haste * td.dt
end)

td.system("touch", function()
    if Game.over then return end
    local hero = td.get(Game.hero, td.Transform).position
    for _, coin in td.query(td.write(td.Transform), Coin) do
        if coin.position:distance(hero) < 0.6 then
            Game.score = Game.score + 1
            Game.best = math.max(Game.best, Game.score)
            td.emit(Burst, { at = coin.position })
            coin.position = td.vec2(math.random(-7, 7), math.random(-3, 3))
            local ghost = spawn(Ghost, td.vec2_from_angle(math.random() * 2 * math.pi) * 10, 0.3, "hotpink")
            td.get(ghost, Ghost).haste = 0.5 + math.random()
        end
    end
    for _, ghost in td.query(td.Transform, Ghost) do
        if ghost.position:distance(hero) < 0.6 then Game.over = true end
    end
    if Game.over then td.emit(Burst, { at = hero, colour = "hotpink" }) end
end)

-- For view.lua and the tests.
return { Game = Game, Coin = Coin, Ghost = Ghost, Burst = Burst }
