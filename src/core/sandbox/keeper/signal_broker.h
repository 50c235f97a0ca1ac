#pragma once

namespace proctor::sandbox {

/// Before Linux 6.12, Landlock lets a job signal any process of the same user. There seccomp stops
/// each such call, and this lets it go on only if its target descends from the keeper.
void answer_signal_request(int listener);

}  // namespace proctor::sandbox
