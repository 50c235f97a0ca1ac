# proctor_layer(NAME [DEPENDENCY...]) makes the current folder one library. Its `*_test.cpp` files
# become one test program, which links only the named layers, so a wrong include fails to link.
# Each `*_fuzz.cpp` becomes a libFuzzer target.
function(proctor_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  set(tests ${sources})
  set(fuzzers ${sources})
  list(FILTER tests INCLUDE REGEX "_test\\.cpp$")
  list(FILTER fuzzers INCLUDE REGEX "_fuzz\\.cpp$")
  list(FILTER sources EXCLUDE REGEX "(_test|_fuzz|/main)\\.cpp$")

  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PUBLIC ${ARGN})

  if(PROCTOR_TESTS AND tests)
    add_executable(${name}_test ${tests})
    target_compile_options(${name}_test PRIVATE -O0)
    target_compile_definitions(${name}_test PRIVATE PROCTOR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    target_link_libraries(${name}_test PRIVATE ${name} testing)
    add_test(NAME ${name} COMMAND ${name}_test)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=300")
  endif()

  foreach(source ${fuzzers})
    get_filename_component(target ${source} NAME_WE)
    if(PROCTOR_FUZZ)
      add_executable(${target} ${source})
      target_link_options(${target} PRIVATE -fsanitize=fuzzer)
      set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
    else()
      # Not built, but listed for clang-tidy.
      add_library(${target} OBJECT EXCLUDE_FROM_ALL ${source})
    endif()
    target_link_libraries(${target} PRIVATE ${name})
  endforeach()
endfunction()

# proctor_embed(LAYER OUTPUT ROOT PATTERN...) lets the layer include OUTPUT, which has a row for
# each matching file in the subfolders of ROOT (see embed.cmake).
function(proctor_embed layer output root)
  list(TRANSFORM ARGN PREPEND ${root}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DFILES=${files}" -DOUTPUT=${output}
            -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${files} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake VERBATIM)
  target_sources(${layer} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${output})
  target_include_directories(${layer} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
