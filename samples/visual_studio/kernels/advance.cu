#include "../../common/device.h"
#include "particles.h"

namespace {

__global__ void move_particles(Particle* particles, int count, float seconds) {
  const int index = sample::GlobalThreadIndex();
  if (index < count) particles[index].position = integrate_position(particles[index], seconds);
}

}  // namespace

std::size_t get_particle_size() { return sizeof(Particle); }

bool advance_particles(Particle* particles, int count, float seconds) {
  int device_count = 0;
  if (cudaGetDeviceCount(&device_count) != cudaSuccess || device_count == 0) return false;
  const sample::DeviceArray<Particle> on_device(particles, static_cast<std::size_t>(count));
  move_particles<<<sample::BlocksFor(count), sample::kBlockSize>>>(on_device.data(), count, seconds);
  EXPECT_KERNEL_RAN();
  on_device.CopyTo(particles);
  return true;
}
