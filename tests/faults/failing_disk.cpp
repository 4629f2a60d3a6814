// Preloaded into cudahost. FAIL_AT numbers the change to the disk that fails, and FAIL_HOW says how:
// "once", "always" for that one and all after it, or "kill".
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

// The compilers that cudahost starts keep a sound disk.
[[gnu::constructor]] void disable_preload_for_children() { unsetenv("LD_PRELOAD"); }

bool fails_now() {
  static const long position = std::strtol(std::getenv("FAIL_AT"), nullptr, 10);
  static const std::string_view how = std::getenv("FAIL_HOW");
  static long count = 0;
  ++count;
  if (count < position || (count > position && how != "always")) return false;
  std::fputs("disk failed\n", stderr);
  if (how == "kill") std::raise(SIGKILL);
  errno = ENOSPC;
  return true;
}

template <typename Function>
Function* original(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

bool is_regular(int descriptor) {
  struct stat status{};
  return fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,modernize-avoid-variadic-functions): the C library's
extern "C" {

int open(const char* path, int flags, ...) {
  if ((flags & O_CREAT) == 0) return original(open, "open")(path, flags);
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  return fails_now() ? -1 : original(open, "open")(path, flags, mode);
}

ssize_t write(int descriptor, const void* bytes, size_t size) {
  if (!is_regular(descriptor) || !fails_now()) return original(write, "write")(descriptor, bytes, size);
  // A disk fills up in the middle of a write.
  original(write, "write")(descriptor, bytes, size / 2);
  errno = ENOSPC;
  return -1;
}

int fsync(int /*descriptor*/) { return fails_now() ? -1 : 0; }
int mkdir(const char* path, mode_t mode) noexcept { return fails_now() ? -1 : original(mkdir, "mkdir")(path, mode); }
int remove(const char* path) noexcept { return fails_now() ? -1 : original(remove, "remove")(path); }
int rename(const char* from, const char* to) noexcept {
  return fails_now() ? -1 : original(rename, "rename")(from, to);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,modernize-avoid-variadic-functions)
