#include <array>

#include "../../common/sample.h"
#include "../kernels/particles.h"

namespace {

void run_host_half() { EXPECT(get_particle_size() == sizeof(Particle)); }

void run_device_half() {
  std::array<Particle, 2> particles{{{'a', 1.0, 2.0F}, {'b', -3.0, 0.5F}}};
  if (!advance_particles(particles.data(), static_cast<int>(particles.size()), 4.0F)) {
    std::puts("no usable GPU");
    std::exit(sample::kExitNoGpu);
  }
  EXPECT(particles[0].position == 9.0);
  EXPECT(particles[1].position == -1.0);
}

}  // namespace

int main() { return sample::Run(run_host_half, run_device_half); }
