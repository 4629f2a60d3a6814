#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <csignal>

#include "platform/open_watcher.hpp"

namespace cudahost {

OpenWatcher::~OpenWatcher() {
  if (descriptor_ >= 0) close(descriptor_);
}

void OpenWatcher::watch_file(const fs::path& file) {
  if (descriptor_ < 0) {
    descriptor_ = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    fcntl(descriptor_, F_SETOWN, getpid());
    fcntl(descriptor_, F_SETSIG, SIGCHLD);
    fcntl(descriptor_, F_SETFL, O_NONBLOCK | O_ASYNC);
  }
  files_[inotify_add_watch(descriptor_, file.c_str(), IN_OPEN)] = file;
}

std::set<fs::path> OpenWatcher::take_opened_files() {
  std::set<fs::path> opened_files;
  // The events of a file, unlike those of a directory, have no name after them.
  for (inotify_event event{}; read(descriptor_, &event, sizeof event) > 0;) {
    if ((event.mask & IN_OPEN) != 0) opened_files.insert(files_.at(event.wd));
  }
  return opened_files;
}

}  // namespace cudahost
