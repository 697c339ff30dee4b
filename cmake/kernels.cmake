# Compiles each *_kernel.c of a target once more for every instruction set of the target processor; the
# target's own build of the file is the scalar one. See src/base/simd/kernel.h.
function(tandem_kernels target)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    set(sets sse2 avx2 avx512)
  elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
    set(sets neon)
  endif()

  set(sse2_lanes 4)
  set(neon_lanes 4)
  set(avx2_lanes 8)
  set(avx512_lanes 16)
  if(TANDEM_SANITIZE MATCHES thread)
    # Clang's ThreadSanitizer misses races on wider vectors.
    set(avx2_lanes 4)
    set(avx512_lanes 4)
  endif()

  set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
    # GCC spills wide vectors with aligned moves to a Windows stack that it has not aligned.
    list(APPEND avx2_flags -Wa,-muse-unaligned-vector-move)
  endif()
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512vl -mavx512dq -mavx512bw)

  get_target_property(kernels ${target} SOURCES)
  list(FILTER kernels INCLUDE REGEX "_kernel\\.c$")
  foreach(kernel ${kernels})
    file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${kernel})
    foreach(set ${sets})
      string(REGEX REPLACE "\\.c$" "_${set}.c" copy ${CMAKE_CURRENT_BINARY_DIR}/kernels/${name})
      file(CONFIGURE OUTPUT ${copy} CONTENT "#include \"${kernel}\"\n" @ONLY)
      set_source_files_properties(${copy} PROPERTIES COMPILE_OPTIONS "${${set}_flags}"
        COMPILE_DEFINITIONS "TDI_KERNEL_SET=${set};TDI_LANES=${${set}_lanes}")
      target_sources(${target} PRIVATE ${copy})
    endforeach()
  endforeach()
endfunction()
