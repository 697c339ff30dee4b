-- ticks: 760
-- An ogre in three phases. The hero hits it for 50 twice a second, from the moment that the deal is refused.
local Health = td.component("Health", { hp = td.i32(1000) })
local Place = td.component("Place", { x = 0 })
local Answer = td.message("Answer", { choice = td.i32() })
local Blow = td.message("Blow")
local G = td.state { ogre = td.entity(), log = td.list_of(""), rings = 0, bullets = 0, fighting = false }

local function log(what)
    table.insert(G.log, what .. " at " .. td.tick())
end

local function hp(e)
    return td.get(e, Health).hp
end

local function ring(_, bullets)
    G.rings, G.bullets = G.rings + 1, G.bullets + bullets
end

local Walk = td.script("Walk", { who = td.entity(), to = 0 }, function(_, s)
    while td.get(s.who, Place).x ~= s.to do
        local place = td.get(s.who, Place)
        place.x = place.x + (s.to > place.x and 0.125 or -0.125)
        td.wait()
    end
end)

local Ask = td.script("Ask", { line = "" }, function(_, s)
    log(s.line)
    local answer = td.receive(Answer, 10)
    return answer and answer.choice or 0
end)

local Ogre = td.script("Ogre", { answer = 0 }, function(e, s)
    ::intro::
    td.call(Walk, { who = e, to = 5 })
    s.answer = td.call(Ask, { line = "ogre.deal" })
    if s.answer == 1 then return end
    G.fighting = true

    ::fight::
    while td.during(hp(e) > 600) do
        for i = 1, 3 do ring(e, 8 * i); td.wait(0.3) end
        td.wait(2)
    end

    ::charge::
    log("charges")
    while td.during(hp(e) > 200) do
        td.call(Walk, { who = e, to = -5 })
        td.call(Walk, { who = e, to = 5 })
    end

    ::last_stand::
    log("is cornered at x = " .. td.get(e, Place).x)
    repeat
        td.receive(Blow)
        ring(e, 100)
    until hp(e) <= 0
    log("falls")
    td.wait(1)
    td.despawn(e)
end)

td.start(function()
    G.ogre = td.spawn({ Health = {}, Place = {}, Ogre = {} })
end)

td.system("hero", { stage = "pre_update" }, function()
    if td.tick() == 60 then
        td.send(G.ogre, Answer, { choice = 2 })
    elseif G.fighting and td.tick() % 30 == 0 and G.ogre and hp(G.ogre) > 0 then
        td.get(G.ogre, Health).hp = hp(G.ogre) - 50
        td.send(G.ogre, Blow)
    end
end)

td.system("check", { stage = "post_update" }, function()
    local walks = 0
    for _ in td.query(Walk) do
        walks = walks + 1
    end
    assert(walks == ((td.tick() <= 40 or td.tick() >= 300 and td.tick() < 540) and 1 or 0))
    assert((G.ogre ~= nil and td.has(G.ogre, Ogre)) == (td.tick() < 720))
    if td.tick() == 760 then
        -- Five metres are 40 steps. Hit n lands in tick 60 + 30 n: the 8th, 16th and 20th end the phases. The
        -- charge lasts 240 ticks, which is three crossings of 80.
        assert(table.concat(G.log, "; ")
            == "ogre.deal at 41; charges at 300; is cornered at x = -5 at 540; falls at 660")
        -- Volleys begin in ticks 60 and 234. It answers five hits, from the one that ends the charge.
        assert(G.rings == 6 + 5 and G.bullets == 2 * (8 + 16 + 24) + 500)
    end
end)
