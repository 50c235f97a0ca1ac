proctor_layer(language sandbox)

set(guest ${PROJECT_SOURCE_DIR}/guest)
file(GLOB_RECURSE drivers CONFIGURE_DEPENDS
  ${guest}/*.py ${guest}/*.java ${guest}/*.kt ${guest}/native/*)
list(FILTER drivers EXCLUDE REGEX "/node_modules/")
list(APPEND drivers ${guest}/node/built/driver.js ${guest}/node/built/plug_in.js)
add_custom_command(OUTPUT guest_files.inc
  COMMAND ${CMAKE_COMMAND} -DROOT=${guest} "-DFILES=${drivers}" -DOUTPUT=guest_files.inc
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${drivers} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  COMMENT "Embedding the drivers" VERBATIM)
target_sources(language PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/guest_files.inc)
target_include_directories(language PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Loaded by the user's Python, so it names no library: it takes the C library that it finds there.
add_library(forking MODULE ${guest}/python/native/forking.cpp ${guest}/python/native/resident_code.cpp)
set_target_properties(forking PROPERTIES
  COMPILE_OPTIONS "-Wall;-Wextra;-Wno-missing-field-initializers;-fno-exceptions;-fvisibility=hidden;-U_FORTIFY_SOURCE"
  LINK_OPTIONS "-nostdlib;-s;LINKER:-z,now,-z,noseparate-code,-z,norelro")
add_custom_command(OUTPUT forking.inc
  COMMAND ${CMAKE_COMMAND} -DINPUT=$<TARGET_FILE:forking> -DOUTPUT=forking.inc
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_bytes.cmake
  DEPENDS forking ${PROJECT_SOURCE_DIR}/cmake/embed_bytes.cmake
  COMMENT "Embedding the fork server's loop" VERBATIM)
target_sources(language PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/forking.inc)
