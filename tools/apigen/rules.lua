-- What each public C function is in Lua. One that is not listed here must be written by hand in the engine's
-- Lua under its own name: without `td_`, and in the view also without `draw_`, `canvas_`, `engine_` or
-- `past_`.

---@type apigen.Rules
return {
    -- Bound mechanically. td_quat_slerp() and its like become methods of their first argument.
    generate = [[
        td_tick td_tick_rate td_clock_time td_clock_scale td_clock_set_scale td_substep td_entity_count
        td_input_down td_input_presses td_input_releases td_input_axis td_input_pointer td_input_heading
        td_player_present td_world_transform td_world_transform3 td_teleport
        td_quat_identity td_quat_normalized td_quat_from_axis_angle td_quat_from_euler td_quat_between
        td_quat_from_mat3 td_quat_slerp td_quat_nlerp
        td_affine_identity td_affine_from_pose td_affine_vector td_affine_point td_affine_mul td_affine_invert
        td_mat3_identity td_mat3_from_quat td_mat3_vector td_mat3_mul td_mat3_transposed td_mat3_determinant
        td_mat3_invert td_mat4_identity td_mat4_from_pose td_mat4_apply td_mat4_point td_mat4_vector
        td_mat4_mul td_mat4_transposed td_mat4_invert td_mat4_look_at td_mat4_perspective td_mat4_orthographic
        td_random_stream td_random_for td_random_fork td_random_u32 td_random_float td_random_double
        td_random_int td_random_range td_random_chance td_random_normal td_random_direction
        td_random_direction3 td_noise1 td_noise2 td_noise3 td_fractal_noise1 td_fractal_noise2
        td_fractal_noise3
    ]],

    -- For those whose comment in the header does not suit Lua.
    docs = {
        td_affine_invert = "Nil if there is no finite inverse.",
        td_mat3_invert = "Nil if there is no finite inverse.",
        td_mat4_invert = "Nil if there is no finite inverse.",
        td_mat4_orthographic = "As `td.mat4_perspective`, but with parallel rays.",
        td_random_stream = "A stream of its own for a seed, with the draws as methods; the `td.random_` "
            .. "draws use that of the entity being visited. To keep one, store it in the world.",
        td_random_fork = "A new stream that depends on this one as it stands, and on `salt`.",
        td_random_for = "The stream that an entity has in this call of this system, from its start.",
        td_random_double = "From 0 up to but not including 1.",
        td_random_int = "From `low` to `high`, both included, without bias.",
        td_random_range = "From `low` up to but not including `high`, or `low` if they are equal.",
        td_noise1 = "Smooth noise from -1 to 1, with features about 1 apart. It is 0 at whole coordinates.",
        td_fractal_noise1 = "A sum of 1 to 24 layers of noise, from -1 to 1. Each has twice the frequency of "
            .. "the last and `gain` times its strength (0 to 1; 0.5 is usual).",
        td_input_down = "Whether a slot holds an action.",
        td_input_presses = "How often a slot has pressed an action since the last tick.",
        td_input_releases = "How often a slot has released an action since the last tick.",
    },

    -- Natives as they are, on which the engine's Lua builds these.
    direct = {
        td_sin = "math.sin", td_cos = "math.cos", td_tan = "math.tan", td_asin = "math.asin",
        td_acos = "math.acos", td_atan = "math.atan", td_atan2 = "math.atan2", td_exp = "math.exp",
        td_ln = "math.log", td_pow = "math.pow",
    },

    -- Written otherwise in Lua.
    spelt = {
        td_sinf = "math.sin", td_cosf = "math.cos", td_tanf = "math.tan", td_asinf = "math.asin",
        td_acosf = "math.acos", td_atanf = "math.atan", td_atan2f = "math.atan2", td_expf = "math.exp",
        td_lnf = "math.log", td_powf = "math.pow", td_sqrtf = "math.sqrt", td_absf = "math.abs",
        td_minf = "math.min", td_maxf = "math.max", td_clampf = "td.clamp", td_lerpf = "td.lerp",
        td_sincosf = "td.vec2_from_angle",
        ["td_vec2_add td_vec3_add td_vec4_add"] = "a + b",
        ["td_vec2_sub td_vec3_sub td_vec4_sub"] = "a - b",
        ["td_vec2_mul td_vec3_mul td_vec4_mul td_quat_mul"] = "a * b",
        ["td_vec2_scale td_vec3_scale td_vec4_scale"] = "v * factor",
        ["td_vec2_negate td_vec3_negate"] = "-v",

        td_spawn_file = "td.spawn", td_spawn_file_many = "td.spawn_many",

        td_error_set = "error", td_error = "pcall", ["td_print td_log"] = "print",
        ["td_singleton_get td_singleton_mut"] = "singleton.field",
        ["td_column td_column_mut"] = "function(e, column)",
        ["td_query_next td_query_each"] = "td.query",
        ["td_list_push td_list_insert"] = "table.insert", td_list_remove = "table.remove",
        td_map_get = "map[key]", td_map_put = "map[key] = value", td_map_remove = "map[key] = nil",
        td_map_next = "pairs", td_text = "thing.text", td_text_set = "thing.text = text",
        td_text_append = "thing.text = thing.text .. more", td_value_copy = "td.copy",
        td_game_declare = "sim.lua", td_game_start = "td.start", td_game_open = "view.lua",
        td_game_frame = "td.draw", td_events = "td.on",
        td_tilemap_tile_of_kind = "td.tilemap_tile",
        td_world_log_bus = "td.log_bus", td_id = "td.id", td_offer = "td.c", td_engine_offer = "td.c",

        td_canvas_size = "td.screen_size", td_canvas_density = "td.screen_density",
        td_canvas_counts = "td.draw_counts", td_canvas_set_background = "td.background",
        td_camera_to_screen = "td.to_screen", td_camera_to_world = "td.to_world",
        td_draw_physics = "td.draw_physics",
        td_draw_circles = "td.circle", ["td_draw_boxes td_draw_rounded_box"] = "td.box",
        ["td_draw_sprites td_draw_image td_draw_images"] = "td.sprite",
        td_look_set = "td.look", td_engine_threads = "td.schedule",
        td_engine_command = "td.send_command", td_past_blend = "td.pose", td_past_blend3 = "td.pose3",
        td_past_latest = "td.get", td_past_restores = "td.on_reset",
        ["td_past_removals td_past_watch_removals td_engine_watch_removals"] = "td.on_removed",

        td_saves_save = "td.save", td_saves_load = "td.load", td_saves_delete = "td.delete_save",
        td_saves_restart = "td.restart", td_saves_list = "td.saves", td_saves_outcomes = "td.save_outcomes",
        ["td_setting_bool td_setting_number td_setting_text"] = "td.setting",
        ["td_setting_set_bool td_setting_set_number td_setting_set_text td_setting_reset"] = "td.set_setting",
        td_saves_quitting = "Test.has_quit", td_engine_quit = "td.quit",

        td_old_version = "Old.version", td_old_entities = "Old.each", td_old_get = "Old.get",
        td_world_save = "Test.save", td_world_load = "Test.load",
        td_world_step = "Test.step", td_world_hash = "Test.hash", td_world_input = "TestPlayer.hold",
        td_world_command = "TestPlayer.command", td_world_restore = "Test.restore",
        ["td_snapshot_create td_snapshot_update"] = "Test.snapshot",
    },

    -- Of no use to scripts, by the reason. A header stands for all its functions that are not listed.
    unused = {
        ["Lua has tables"] = "containers.h data.h sort.h td_data_read",
        ["Lua collects its garbage"] = [[
            memory.h td_world_memory td_scratch td_value_free td_snapshot_destroy td_game_close td_type_size
        ]],
        ["the engine runs the threads"] = "jobs.h simd.h td_world_jobs td_world_simd",
        ["Lua uses the strings themselves"] = [[
            string_id.h keys.h td_schedule_name td_asset_find td_world_assets
        ]],
        ["what is left out takes its default"] = [[
            td_probe_filter_defaults td_tilemap
            td_sprite_defaults td_animation_defaults
            td_camera_defaults td_text_defaults td_look_defaults td_body_defaults td_mover_defaults td_joint
        ]],
        ["every Lua game has physics"] = "td_physics_install",
        ["every game with assets plays animations"] = "td_animation_install",
        ["errors are raised"] = "td_error_clear",
        ["game.json declares the actions"] = "td_action",
        ["the view is given what it reads"] = "td_past_watch td_engine_watch td_engine_past td_engine_saves",
        ["for the host"] = [[
            td_world_defaults td_world_create td_world_destroy td_world_set_schedule td_world_assign
            td_world_set_output td_log_redirect td_debug_shapes td_assets_open td_assets_tidy td_assets_close
            history.h td_past_create td_past_destroy td_past_note_tick td_past_publish
            td_engine_defaults td_engine_create td_engine_destroy td_engine_frame td_engine_advance
            td_engine_pace td_engine_pin td_engine_feed_key td_engine_feed_pointer td_engine_feed_wheel
            td_engine_feed_focus_lost td_engine_set_camera td_engine_quitting
            td_saves_defaults td_saves_open td_saves_close td_saves_start td_saves_serve td_engine_use_saves
        ]],
        ["a Lua number has only 53 bits"] = "td_random_u64",
    },

    -- The sections of the Lua reference, with the files that they describe. Any other file gets its own.
    sections = {
        { "Systems", "systems system" },
        { "Declaring types", "types" },
        { "Fields", "fields" },
        { "Migration", "migration" },
        { "Entities", "entities world transform" },
        { "Scenes", "scenes" },
        { "Values", "values" },
        { "Queries", "queries near" },
        { "Physics queries", "probes" },
        { "Messages and timers", "messages" },
        { "Scripts and tweens", "scripts tweens" },
        { "Input", "input" },
        { "Clock", "clock" },
        { "Saves and settings", "flow view/saves" },
        { "Built-in types", "headers" },
        { "Bodies and colliders", "physics layers bodies" },
        { "Sheets", "sheets view/frames" },
        { "Joints", "joints" },
        { "Tile maps", "tilemaps" },
        { "Assets", "assets images view/loading" },
        { "Debugging", "debug" },
        { "Profiling", "profile" },
        { "The game's C", "offers" },
        { "Vectors and colours", "vec2 vec3 vec4" },
        { "Maths", "maths matrices" },
        { "Random numbers and noise", "random" },
        { "The view", "draw view/entities view/commands" },
        { "Drawing", "view/shapes view/text view/sprites view/canvas" },
        { "Devices and the loop", "view/loop view/rewind" },
        { "Tests", "test/test test/driver test/player" },
    },
}
