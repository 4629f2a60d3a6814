#include <cstdio>
#include <string>

#include "sample.pb.h"

int main() {
  google::protobuf::Arena arena;
  auto& sample = *google::protobuf::Arena::CreateMessage<Sample>(&arena);
  sample.set_name("grid");
  sample.add_sizes(-3000000000LL);
  (*sample.mutable_weights())[7] = 0.25;
  const std::string bytes = sample.SerializeAsString();
  for (unsigned char byte : bytes) std::printf("%02x", byte);
  Sample copy;
  if (!copy.ParseFromString(bytes)) return 1;
  std::printf("\n%s %lld %g\n", copy.name().c_str(), static_cast<long long>(copy.sizes(0)), copy.weights().at(7));
}
