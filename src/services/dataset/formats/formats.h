#pragma once

#include "services/dataset/format.h"

// Each is defined in the file of its name, and listed in ../format.cpp.
namespace proctor {

extern const Format acecode_format;
extern const Format apps_format;
extern const Format bigcodebench_format;
extern const Format code_contests_format;
extern const Format code_r1_format;
extern const Format codeforces_format;
extern const Format deepcoder_format;
extern const Format evalplus_format;
extern const Format exercism_format;
extern const Format exercism_track_format;
extern const Format humaneval_format;
extern const Format kodcode_format;
extern const Format leetcode_format;
extern const Format livecodebench_format;
extern const Format mbpp_format;
extern const Format mbxp_format;
extern const Format multipl_e_format;
extern const Format nemo_gym_format;
extern const Format open_r1_format;
extern const Format verl_format;

// What a harness puts around a Python solution, for the data sets that borrow that harness.
void give_apps_names(Problem& problem);
void give_livecodebench_names(Problem& problem);
void give_leetcode_names(Problem& problem);  ///< DeepCoder's, for a problem that has its script.

}  // namespace proctor
