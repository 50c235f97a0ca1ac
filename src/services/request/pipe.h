#pragma once

#include "services/request/order.h"

namespace proctor::request {

/// Answers the lines of JSON on standard input, on standard output, in the order in which they
/// finish. Returns, leaving the rest unanswered, once the input ends or the parent process does.
///
///   {"ids": [7, 8], "batch": {…}}   gives   {"id": 7, "answer": {…}}   for each request
///   {"cancel": [8]}                 gives nothing, and 8 may never be answered
void serve_pipe(Orders& orders, std::size_t jobs);

}  // namespace proctor::request
