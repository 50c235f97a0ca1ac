/* The events of a test program, as docs/guest-protocol.md describes them. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

void proctor_plan(const char* name);
void proctor_start(const char* name);
void proctor_skipped(const char* name, const char* reason);

/* In both, a null `status` is a pass. Under `fail_fast`, a failing case ends the process. */
void proctor_case(const char* name, const char* status, const char* message);
__attribute__((noreturn)) void proctor_end(const char* status, const char* message);

#ifdef __cplusplus
}
#endif
