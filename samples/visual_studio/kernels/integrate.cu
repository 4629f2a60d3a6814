#include "particles.h"

__device__ double integrate_position(const Particle& particle, float seconds) {
  return particle.position + (static_cast<double>(particle.velocity) * seconds);
}
