// The parts of abseil that abseil.cu links where there is no binary library.
#ifdef _WIN32
#include <absl/base/internal/raw_logging.cc>
#include <absl/base/internal/throw_delegate.cc>
#include <absl/numeric/int128.cc>
#endif
