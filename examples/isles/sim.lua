-- The rules of Isles: light every beacon. The world itself is in assets/world.scene.json.
local S = require "state"
local sword = require "sword"
local Quest, Hero, Fighter, Creature = S.Quest, S.Hero, S.Fighter, S.Creature

local CREATURES = td.data "assets/creatures.csv"
local COINS_A_HEART, KNOCK, GRIP, MAGNET = 25, 13, 14, 1.6
local HERO_REELS, CREATURE_REELS = 1.2, 0.25

td.start(function()
    td.PhysicsSettings.gravity = td.vec2(0, 0)
    for hero in td.query(Hero) do Quest.hero = hero end
end)

-- Speed changes gradually, so a blow throws a fighter back before it finds its feet.
local function steer(velocity, wanted)
    velocity.linear = velocity.linear:lerp(wanted, GRIP * td.dt)
end

td.system("quest", function()
    if Quest.phase == "playing" then
        Quest.seconds = Quest.seconds + td.dt
    elseif td.input.pressed.again then
        td.restart()
    end
end)

td.system("walk", {
    each = { td.write(Hero), td.write(td.Velocity), td.write(td.Sprite), td.write(td.Animation) },
    reads = { Quest },
}, function(_, hero, velocity, sprite, animation)
    local playing = Quest.phase == "playing"
    local move = playing and td.input.move or td.vec2(0, 0)
    hero.swinging = hero.swinging and not animation.finished
    steer(velocity, move * hero.speed * (hero.swinging and 0.3 or 1))
    if hero.swinging or Quest.phase == "lost" then return end

    local moving = move:length() > 0.1
    if moving then
        hero.facing = math.abs(move.x) > 0.9 * math.abs(move.y) and "side" or move.y > 0 and "up" or "down"
        sprite.flip_x = hero.facing == "side" and move.x < 0
    end
    hero.swinging = playing and (td.input.swing or td.input.pressed.swing)
    if hero.swinging then animation.milliseconds = 0 end
    animation.tag = (hero.swinging and "swing_" or moving and "walk_" or "idle_") .. hero.facing
end)

td.system("swing", function()
    -- The slice is drawn in Aseprite, in just the frames of a swing that should hit.
    local blade = td.sprite_slice(td.get(Quest.hero, td.Sprite), "blade")
    if blade then sword.strike(td.get(Quest.hero, td.Transform).position, blade) end
end)

td.system("hunt", {
    each = { td.write(Creature), Fighter, td.Transform, td.write(td.Velocity), td.write(td.Animation) },
    reads = { Quest, td.Transform },
    sends = { S.Blow },
}, function(_, creature, fighter, transform, velocity, animation)
    local figures = CREATURES[creature.kind]
    local way = td.get(Quest.hero, td.Transform).position - transform.position
    local sees = Quest.phase == "playing" and way:length() < figures.sight

    creature.timer = creature.timer - td.dt
    if creature.timer <= 0 then
        local rushes = sees and animation.tag == "rest"
        animation.tag = rushes and "rush" or "rest"
        creature.timer = rushes and figures.rush or figures.rest * td.random_range(0.7, 1.3)
        creature.heading = rushes and way:normalized() or td.vec2(0, 0)
    end
    local swerve = figures.swerve * (creature.timer / figures.rush - 0.5)
    steer(velocity, creature.heading:rotate(swerve) * figures.speed)

    if sees and way:length() < fighter.radius + 0.4 then
        td.send(Quest.hero, S.Blow, { from = transform.position, damage = figures.damage })
    end
end)

td.system("recover", { each = { td.write(Fighter) } }, function(_, fighter)
    fighter.reeling = math.max(0, fighter.reeling - td.dt)
end)

td.system("suffer", {
    on = S.Blow, alone = true,
    each = { td.write(Fighter), td.Transform, td.write(td.Velocity), td.optional(Creature) },
}, function(e, blow, fighter, transform, velocity, creature)
    if fighter.reeling > 0 then return end
    local at, figures = transform.position, creature and CREATURES[creature.kind]
    fighter.wounds = fighter.wounds + blow.damage
    fighter.reeling = figures and CREATURE_REELS or HERO_REELS
    velocity.linear = (at - blow.from):normalized() * KNOCK / (figures and figures.weight or 1)
    td.emit(S.Hurt, { who = e })
    td.emit(S.Burst, { at = at, of = "hit" })

    if figures and fighter.wounds >= figures.hearts then
        td.emit(S.Burst, { at = at, of = "death" })
        for _ = 1, figures.coins do sword.drop(at) end
        td.despawn(e)
    elseif not figures and fighter.wounds >= td.get(e, Hero).hearts then
        Quest.phase = "lost"
        td.get(e, td.Animation).tag = "fall"
    end
end)

local function take(pickup, hero, fighter)
    if Quest.coins % COINS_A_HEART + pickup.coins >= COINS_A_HEART then hero.hearts = hero.hearts + 1 end
    Quest.coins = Quest.coins + pickup.coins
    fighter.wounds = math.max(0, fighter.wounds - pickup.hearts)
end

-- A streamed scene remembers who has been despawned, so a coin does not return with its island.
td.system("gather", function()
    if Quest.phase == "lost" then return end
    local at = td.get(Quest.hero, td.Transform).position
    for e in td.near(at, MAGNET, S.Pickup) do
        local transform = td.get(e, td.Transform)
        if not td.tweening(e) then
            transform.position = transform.position:lerp(at, 10 * td.dt)
            if transform.position:distance(at) < 0.5 then
                take(td.get(e, S.Pickup), td.get(Quest.hero, Hero), td.get(Quest.hero, Fighter))
                td.emit(S.Burst, { at = transform.position, of = "pickup" })
                td.despawn(e)
            end
        end
    end
end)
