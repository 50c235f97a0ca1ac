# Writes OUTPUT with a C++ initializer for each of FILES, which lie in subfolders of ROOT:
# {subfolder, digest of the subfolder, name in the subfolder, content}.
foreach(path ${FILES})
  file(RELATIVE_PATH relative ${ROOT} ${path})
  string(REGEX MATCH "^[^/]+" folder ${relative})
  file(SHA256 ${path} digest)
  string(SHA256 digest_${folder} "${digest_${folder}}${relative}${digest}")
endforeach()

set(rows "")
foreach(path ${FILES})
  file(RELATIVE_PATH relative ${ROOT} ${path})
  string(REGEX MATCH "^([^/]+)/(.*)" _ ${relative})
  set(row "\"${CMAKE_MATCH_1}\", \"${digest_${CMAKE_MATCH_1}}\", \"${CMAKE_MATCH_2}\"")
  file(SIZE ${path} size)
  file(READ ${path} content)
  string(APPEND rows "{${row}, {R\"embedded(${content})embedded\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "${rows}")
