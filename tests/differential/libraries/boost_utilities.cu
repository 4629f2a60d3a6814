#include <boost/container_hash/hash.hpp>
#include <boost/core/bit.hpp>
#include <boost/endian/conversion.hpp>
#include <boost/function.hpp>
#include <boost/mp11/algorithm.hpp>
#include <boost/rational.hpp>
#include <boost/smart_ptr/make_shared.hpp>
#include <boost/type_index.hpp>
#include <cstdio>

int main() {
  const auto hash = static_cast<unsigned>(boost::hash_value(std::make_pair(2.5, std::string("text"))));
  const auto fraction = boost::make_shared<boost::rational<int>>(6, 8);
  const boost::function<int(int)> multiply = [&](int factor) { return (*fraction * factor).numerator(); };
  using Types = boost::mp11::mp_unique<boost::mp11::mp_list<int, char, int, double>>;
  std::printf("%x %x %d %d\n", hash, boost::endian::endian_reverse(hash), boost::core::popcount(hash), multiply(6));
  std::puts(boost::typeindex::type_id<boost::mp11::mp_back<Types>>().pretty_name().c_str());
}
