// libstdc++ uses this flag wherever it finds glibc 2.32's header, as it does among the system's.
// 0 is the safe answer: there may be threads.
__attribute__((visibility("hidden"))) char __libc_single_threaded = 0;
