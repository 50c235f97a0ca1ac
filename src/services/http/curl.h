#pragma once

#include <curl/curl.h>
#include <dlfcn.h>

#include "core/base/error.h"
#include "core/base/text.h"

namespace proctor::http {

/// libcurl's functions, loaded on first use: linking it would slow every start of the program.
class Curl {
  static void* open() {
    for (const char* name : {"libcurl.so.4", "libcurl-gnutls.so.4"}) {
      if (void* library = ::dlopen(name, RTLD_NOW | RTLD_LOCAL)) return library;
    }
    throw JudgeError("libcurl is missing; install it with: sudo apt-get install libcurl4");
  }

  template <typename Function>
  Function find(const char* name) const {
    void* function = ::dlsym(library_, name);
    if (function == nullptr) throw JudgeError(cat("libcurl is too old: it lacks ", name));
    return reinterpret_cast<Function>(function);
  }

  void* library_ = open();

 public:
  Curl() {
    if (global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) throw JudgeError("libcurl did not start");
  }

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name of a member.
#define LOAD(name) decltype(&curl_##name) name = find<decltype(&curl_##name)>("curl_" #name)
  LOAD(global_init);
  LOAD(easy_init);
  LOAD(easy_setopt);
  LOAD(easy_getinfo);
  LOAD(easy_strerror);
  LOAD(easy_cleanup);
  LOAD(multi_init);
  LOAD(multi_add_handle);
  LOAD(multi_remove_handle);
  LOAD(multi_perform);
  LOAD(multi_poll);
  LOAD(multi_info_read);
  LOAD(multi_cleanup);
  LOAD(slist_append);
  LOAD(slist_free_all);
  LOAD(url);
  LOAD(url_set);
  LOAD(url_get);
  LOAD(url_cleanup);
  LOAD(free);
#undef LOAD
};

inline const Curl& curl() {
  static const Curl loaded;
  return loaded;
}

}  // namespace proctor::http
