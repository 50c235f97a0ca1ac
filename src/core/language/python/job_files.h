#pragma once

#include "core/language/language.h"

namespace proctor {

/// A Python job without its box: the files that its purpose may see, and the driver's request.
Program python_job(const BuildRequest& request);

/// Lets the two sealed processes use the folder that their boxes share.
void use_shared_folder(Program& program, const BuildRequest& request);

}  // namespace proctor
