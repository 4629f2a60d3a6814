#include <Eigen/Core>

#include "device_check.hpp"

struct Transform {
  Eigen::Vector3f vector;
  float scale;

  HOST_DEVICE Results operator()() const {
    const Eigen::Matrix3f outer = vector * vector.transpose();
    const Eigen::Vector3f scaled = vector * scale;
    return {{outer.trace(), outer(1, 2), scaled.dot(vector), scaled.norm(), scaled.maxCoeff(), sizeof(Transform)}};
  }
};

int main() {
  const Eigen::VectorXd ramp = Eigen::VectorXd::LinSpaced(9, 1, 5);
  std::printf("%.4f %.4f\n", ramp.sum(), ramp.squaredNorm());
  return check_function(Transform{{1, 2, 3}, 1.5F});
}
