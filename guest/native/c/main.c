/* The driver of tests that have their own main. They are one case, which passes if that returns 0.
 */

#include <stdio.h>
#include <stdlib.h>

#include "report.h"

int __real_main(int count, char** arguments, char** environment);

static const char* name;

__attribute__((noreturn)) void proctor_tests_exit(int code) {
  char message[64];
  snprintf(message, sizeof message, "the tests exited with code %d", code);
  if (code != 0) proctor_end("wrong_answer", message);
  proctor_case(name, NULL, NULL);
  proctor_end(NULL, NULL);
}

/* The linker's --wrap starts the program here. */
int __wrap_main(int count, char** arguments, char** environment) {
  name = getenv("PROCTOR_CASE");
  proctor_start(name);
  proctor_tests_exit(__real_main(count, arguments, environment));
}
