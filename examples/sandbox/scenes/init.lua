-- Every scene by its name. Each has a `title`, a line `about` it, and a function that builds it.
local scenes = {
    playground = require "scenes.playground",
    ragdolls = require "scenes.ragdolls",
    bridge = require "scenes.bridge",
    car = require "scenes.car",
}
for name, scene in pairs(require "scenes.benchmarks") do scenes[name] = scene end

return scenes
