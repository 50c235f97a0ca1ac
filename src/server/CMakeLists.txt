find_path(BOOST_BEAST boost/beast.hpp REQUIRED)
proctor_layer(server agent session judge store)
target_include_directories(server SYSTEM PRIVATE ${BOOST_BEAST})
