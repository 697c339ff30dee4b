tandem_layer(base)
target_link_libraries(tandem_base PUBLIC Threads::Threads m ${CMAKE_DL_LIBS})

# Of the folders in platform/, only the target system's is compiled.
file(GLOB linux_sources platform/linux/*.c)
file(GLOB windows_sources platform/windows/*.c)
if(WIN32)
  set_source_files_properties(${linux_sources} PROPERTIES HEADER_FILE_ONLY ON)
  target_link_libraries(tandem_base PUBLIC synchronization)
else()
  set_source_files_properties(${windows_sources} PROPERTIES HEADER_FILE_ONLY ON)
  set_source_files_properties(${linux_sources} PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
endif()

find_path(ZSTD_INCLUDE_DIR zstd.h REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)
tandem_use_xxhash(tandem_base)
target_include_directories(tandem_base SYSTEM PRIVATE ${ZSTD_INCLUDE_DIR})
target_link_libraries(tandem_base PUBLIC ${ZSTD_LIBRARY})
