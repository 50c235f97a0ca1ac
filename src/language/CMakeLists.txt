proctor_layer(language sandbox)

set(guest ${PROJECT_SOURCE_DIR}/guest)
file(GLOB_RECURSE drivers CONFIGURE_DEPENDS
  ${guest}/*.py ${guest}/*.ts ${guest}/*.js ${guest}/*.java ${guest}/*.kt)
add_custom_command(OUTPUT guest_files.inc
  COMMAND ${CMAKE_COMMAND} -DROOT=${guest} "-DFILES=${drivers}" -DOUTPUT=guest_files.inc
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${drivers} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  COMMENT "Embedding the drivers" VERBATIM)
target_sources(language PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/guest_files.inc)
target_include_directories(language PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
