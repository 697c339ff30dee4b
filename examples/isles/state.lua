-- The game's types. Scenes, prefabs and maps fill the components by these names.
return {
    Quest = td.singleton("Quest", {
        phase = td.enum("Phase", { "playing", "won", "lost" }),
        hero = td.entity(), coins = 0, lit = 0, beacons = 6, seconds = 0,
    }),

    -- After a blow it reels for so many seconds, in which it cannot be hurt again.
    Fighter = td.component("Fighter", { wounds = 0, reeling = 0, radius = 0.4 }),
    Hero = td.component("Hero", {
        speed = 5, hearts = 3, swinging = false, facing = td.enum("Facing", { "down", "up", "side" }),
    }),
    -- `kind` is a row of creatures.csv. It rests and rushes in turn, each until `timer` runs out.
    Creature = td.component("Creature", { kind = "slime", timer = 0, heading = td.vec2() }),
    Pickup = td.component("Pickup", { coins = 0, hearts = 0 }),
    Beacon = td.component("Beacon", { lit = false }),
    Switch = td.component("Switch", { gate = td.entity() }),
    Sign = td.component("Sign", { text = "" }),
    Island = td.component("Island"),

    Blow = td.message("Blow", { from = td.vec2(), damage = 1 }),
    Hurt = td.event("Hurt", { who = td.entity() }),
    Burst = td.event("Burst", {
        at = td.vec2(), of = td.enum("Cause", { "cut", "hit", "death", "pickup", "fire", "gate", "smoke" }),
    }),
}
