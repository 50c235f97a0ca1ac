if(PROCTOR_TESTS)
  add_library(testing STATIC main.cpp)
  target_link_libraries(testing PUBLIC GTest::gtest ${RAPIDCHECK} PRIVATE sandbox)
endif()
