# The tests that a slow build neither compiles nor runs, unless TANDEM_THOROUGH is on. Each entry is a regular
# expression for a whole name, less its "_test". A test that is not listed runs in every build.
if(TANDEM_SANITIZE MATCHES thread)
  set(left_out
    # These start no thread.
    "base_(accuracy|cgroup|containers|core|geometry|number_text|random|same_bits|sort|system|text)"
    "console_edit" "cook_(exporter|json|pipeline)" "host_(manifest|refusals|watch)" "identity_sources"
    "images_(cook|decode|drawing)" "packs_pack" "profile_report" "rewrite_(fuzz|guards|syntax)" "scenes_files"
    "physics_(broad_tree|foresight|formula|joint_life|joint_stability|joints|mover|mover_bodies|one_spot)"
    "physics_(query|query_random|rules|saves|shapes_form|shapes_manifold|shapes_step|sleep|sweep|touches)"
    "script_(bindings|machine_errors|migration|probes)" "sounds_cook" "sprites_(drawing|files|layers)" "swarm_rules"
    "tables_(files|values)" "tiled_(entities|import|mistakes|picture)" "tilemap_(cells|drawing)"
    "view_(camera|gpu|polygon|shapes|sprite|text)" "world_(collections|compare|migration|reload|rows|save|types)"
    # These have threads, but are about messages, Lua's own library or the manual.
    "cli_(bad_lua|new|usage)" "proof_manual" "script_(library|mistakes)" "stage_tutorial")
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND CMAKE_CROSSCOMPILING)
  set(left_out
    # These are about commands, messages and the keeping of files, which the CPU has no part in.
    "cli_(bad_lua|check|compile|cook|lua|new|preview|replay|run|saves|test|usage)"
    "console_(console|edit|prompt|script|terminal)" "cook_(cache|exporter)" "identity_(runs|sources)"
    "host_(manifest|progress|refusals|reload|script|watch)" "profile_(report|run)" "rewrite_syntax"
    "saves_(fault|keeping)" "tiled_mistakes"
    # Together these take minutes. The cases run data and scripts in their place.
    "script_(advice|data|machine|machine_errors|machine_reload|mistakes)")
endif()

# Applies the list to the tests of the current folder.
function(tandem_leave_out_tests)
  if(TANDEM_THOROUGH OR NOT left_out)
    return()
  endif()
  get_directory_property(tests TESTS)
  foreach(test ${tests})
    foreach(entry ${left_out})
      if(test MATCHES "^${entry}(_test)?$")
        set_tests_properties(${test} PROPERTIES DISABLED ON)
        if(TARGET ${test})
          set_target_properties(${test} PROPERTIES EXCLUDE_FROM_ALL ON)
        endif()
      endif()
    endforeach()
  endforeach()
endfunction()
