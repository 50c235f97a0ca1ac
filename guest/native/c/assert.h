/* Stands in for the standard header in a test program. NDEBUG does not switch this assert off, and
 * a failure goes straight to the judge. */

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((noreturn)) void proctor_assertion_failed(const char* condition, const char* file,
                                                        int line);

#ifdef __cplusplus
}
#endif

/* Declares what the judge puts in place of the tests' own calls of exit. */
#define PROCTOR_DECLARE_EXIT(name) __attribute__((noreturn)) void name(int code) __asm__(#name)

#undef assert
#define assert(...) \
  ((__VA_ARGS__) ? (void)0 : proctor_assertion_failed(#__VA_ARGS__, __FILE__, __LINE__))

#if !defined(__cplusplus) && !defined(static_assert)
#define static_assert _Static_assert
#endif
