// glm reads CUDA_VERSION to decide whether its functions run on the device.
#ifdef __CUDACC__
#include <cuda.h>
#endif

#include <glm/ext/matrix_transform.hpp>
#include <glm/glm.hpp>

#include "device_check.hpp"

struct Transform {
  glm::vec3 offset;
  float angle;

  HOST_DEVICE Results operator()() const {
    const glm::mat4 matrix = glm::rotate(glm::translate(glm::mat4(1), offset), angle, glm::vec3(0, 0, 1));
    const glm::vec4 point = matrix * glm::vec4(1, 2, 3, 1);
    const glm::vec3 normal = glm::normalize(glm::cross(offset, glm::vec3(point)));
    return {{point.x, point.y, normal.z, glm::determinant(matrix), glm::inverse(matrix)[3][0], sizeof(Transform)}};
  }
};

int main() {
  std::printf("%d %d\n", glm::bitCount(0xf0f1U), glm::findMSB(4096));
  return check_function(Transform{{4, 5, 6}, 0.5F});
}
