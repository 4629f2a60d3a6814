// Shared by the .cu files of the kernels project and by the .cpp file of the app project.
#pragma once

#include <cstddef>

#if defined(_WIN32) && defined(__CUDACC__)
#define PARTICLES_API __declspec(dllexport)
#else
#define PARTICLES_API
#endif

struct Particle {
  char kind;
  double position;
  float velocity;
};

// The size of Particle as the .cu files have it.
PARTICLES_API std::size_t get_particle_size();

// Moves each particle on the GPU. Returns false if there is no usable GPU, and exits if a CUDA call fails.
PARTICLES_API bool advance_particles(Particle* particles, int count, float seconds);

#ifdef __CUDACC__
// Defined in another .cu file than the kernel that calls it, which needs relocatable device code.
__device__ double integrate_position(const Particle& particle, float seconds);
#endif
