#pragma once

#include "services/dataset/format.h"

// Each is defined in the file of its name, and listed in ../format.cpp.
namespace proctor {

extern const Format apps_format;
extern const Format bigcodebench_format;
extern const Format evalplus_format;
extern const Format exercism_format;
extern const Format humaneval_format;
extern const Format kodcode_format;
extern const Format livecodebench_format;
extern const Format mbpp_format;
extern const Format verl_format;

}  // namespace proctor
