#define FMT_HEADER_ONLY
#include <spdlog/logger.h>
#include <spdlog/sinks/ostream_sink.h>

#include <iostream>

int main() {
  spdlog::logger logger("solver", std::make_shared<spdlog::sinks::ostream_sink_mt>(std::cout));
  logger.set_pattern("[%n] [%l] %v");
  logger.debug("below the level");
  logger.warn("residual {:.2e} after {} steps", 0.00125, 42);
}
