#define _GNU_SOURCE
#include "report.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { requests = 3, events = 4, longest_text = 8000 };

static char token[64];
static int fail_fast;
static pid_t reporter;

static char frame[4 * longest_text];
static size_t frame_size;

/* The request is a flat map, so a value is found behind its key. */
static const char* value_after(const char* request, size_t size, const char* key) {
  const char* found = memmem(request, size, key, strlen(key));
  if (found == NULL) _exit(EXIT_FAILURE);
  return found + strlen(key);
}

static void read_request(void) {
  char request[1024] = {0};
  size_t size = 0;
  for (ssize_t count; (count = read(requests, request + size, sizeof request / 2 - size)) > 0;) {
    size += (size_t)count;
  }
  close(requests);
  const char* text = value_after(request, size, "token");
  memcpy(token, text + 5, (size_t)text[1] % sizeof token);
  fail_fast = *value_after(request, size, "fail_fast") == 'T';
  reporter = getpid();
  explicit_bzero(request, sizeof request);
}

/* Before any constructor of the solution. */
__attribute__((section(".preinit_array"), used)) static void (*const first)(void) = read_request;

static void put(const void* bytes, size_t size) {
  memcpy(frame + frame_size, bytes, size);
  frame_size += size;
}

static void put_header(char tag, uint32_t count) {
  put(&tag, 1);
  put(&count, sizeof count);
}

static void put_text(const char* text) {
  const size_t size = strnlen(text, longest_text);
  put_header('u', (uint32_t)size);
  put(text, size);
}

static void put_failure(const char* status, const char* message) {
  if (status == NULL) {
    put("N", 1);
    return;
  }
  put("{", 1);
  put_text("status");
  put_text(status);
  put_text("message");
  put_text(message);
  put("0", 1);
}

static void begin(const char* kind, uint32_t further_items) {
  frame_size = sizeof(uint32_t);
  put_header('[', 2 + further_items);
  put_text(kind);
  put_text(token);
}

static void send_frame(void) {
  /* A fork must not answer for the process that the judge started. */
  if (getpid() != reporter) _exit(EXIT_FAILURE);
  fflush(stdout);
  const uint32_t size = (uint32_t)(frame_size - sizeof size);
  memcpy(frame, &size, sizeof size);
  for (size_t sent = 0; sent < frame_size;) {
    const ssize_t count = write(events, frame + sent, frame_size - sent);
    if (count <= 0) _exit(EXIT_FAILURE);
    sent += (size_t)count;
  }
}

void proctor_plan(const char* name) {
  begin("plan", 1);
  put_header('[', 1);
  put_text(name);
  send_frame();
}

void proctor_start(const char* name) {
  begin("start", 1);
  put_text(name);
  send_frame();
}

void proctor_skipped(const char* name, const char* reason) {
  begin("skipped", 2);
  put_text(name);
  put_text(reason);
  send_frame();
}

void proctor_case(const char* name, const char* status, const char* message) {
  begin("case", 2);
  put_text(name);
  put_failure(status, message);
  send_frame();
  if (status != NULL && fail_fast) proctor_end(NULL, NULL);
}

void proctor_end(const char* status, const char* message) {
  begin("end", 1);
  put_failure(status, message);
  send_frame();
  _exit(EXIT_SUCCESS);
}

/* Called by our assert.h. No handler of SIGABRT gets a say. */
void proctor_assertion_failed(const char* condition, const char* file, int line) {
  char message[longest_text];
  if (strncmp(file, "./", 2) == 0) file += 2;
  snprintf(message, sizeof message, "%s:%d: assertion failed: %s", file, line, condition);
  proctor_end("wrong_answer", message);
}
