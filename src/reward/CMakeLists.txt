proctor_layer(reward value)

file(GLOB_RECURSE tasks CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/tasks/*.py ${PROJECT_SOURCE_DIR}/tasks/*.json)
add_custom_command(OUTPUT task_files.inc
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${tasks}" -DOUTPUT=task_files.inc
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${tasks} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  COMMENT "Embedding the review tasks" VERBATIM)
target_sources(reward PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/task_files.inc)
target_include_directories(reward PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
