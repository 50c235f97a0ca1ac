find_path(BOOST_BEAST boost/beast.hpp REQUIRED)
proctor_layer(http value ${CMAKE_DL_LIBS})
target_include_directories(http SYSTEM PRIVATE ${BOOST_BEAST})
