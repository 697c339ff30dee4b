-- The types that the scenes, the tools and the view share.
local state = {}

state.SCENES = { "playground", "ragdolls", "bridge", "car", "gas", "large_pyramid", "many_pyramids",
    "tumbler", "smash", "joint_grid" }
local Scene = td.enum("Scene", state.SCENES)

state.Sandbox = td.singleton("Sandbox", {
    scene = Scene,
    scale = 1,              -- of a benchmark scene
    began = 0,              -- the tick in which the scene was built
    centre = td.vec2(),     -- of what the camera shows
    size = td.vec2(16, 9),  -- the same; the tools are as strong as the scene is large
    gun = td.vec2(),        -- where shots come from, unless there is a subject
    subject = td.entity(),  -- what the player steers
    hand = td.entity(),     -- the mouse joint
    count = 0,              -- of whatever the scene counts
})

--- Builds a scene afresh. A scale of 1 is a benchmark's full size, and 0 one that any machine can draw.
state.Choose = td.command("Choose", { scene = Scene, scale = td.f64(0, { min = 0, max = 1 }) })

--- The view draws each collider that has this, in its own shape.
state.Paint = td.component("Paint", { colour = td.colour "white" })

state.Shot = td.component("Shot")

--- Ends the entity that it is sent to.
state.Expire = td.message("Expire")

--- For the view's sparks. `size` is in metres.
state.Burst = td.event("Burst", {
    kind = td.enum("BurstKind", { "hit", "snap", "blast", "splash", "coin" }),
    at = td.vec2(), normal = td.vec2(0, 1), size = 1, who = td.entity(),
})

-- Each ragdoll has a layer to itself, so that its limbs pass through each other but meet other dolls.
state.DOLLS = 14
local names = { "scenery", "player", "shot", "cloth" }
for i = 1, state.DOLLS do names["doll" .. i] = 65 - i end
state.layers = td.layers(names)

--- For a system's `when`.
---@param scene string
---@return fun(): boolean
function state.during(scene)
    return function() return state.Sandbox.scene == scene end
end

return state
