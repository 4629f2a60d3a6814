#include <cstdio>
#include <opencv2/core.hpp>

int main() {
  const cv::Matx22d matrix(4, 7, 2, 6);
  const cv::Vec2d product = matrix * cv::Vec2d(1, 2);
  const cv::Rect overlap = cv::Rect(0, 0, 10, 10) & cv::Rect(4, 5, 10, 10);
  std::printf("%g %g %d\n", product[1], cv::determinant(matrix), overlap.area());
  std::printf("%d %d %d\n", cv::saturate_cast<uchar>(product[0] * 20), cvRound(2.75), cvFloor(-0.5));
  // cv::Mat needs the binary library, which is installed for Linux only.
#ifndef _WIN32
  const cv::Mat_<double> image(matrix);
  std::printf("%g\n", cv::sum(image * image.t())[0]);
#endif
}
