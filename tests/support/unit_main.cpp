#include <gtest/gtest.h>

#include "core/sandbox/box.h"

int main(int argc, char** argv) {
  proctor::sandbox::become_keeper_if_asked(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
