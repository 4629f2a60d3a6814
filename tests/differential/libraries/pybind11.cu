#include <pybind11/embed.h>

#include <cstdio>

struct Counter {
  int total;
  int add(int amount) { return total += amount; }
};

PYBIND11_EMBEDDED_MODULE(counters, module) {
  pybind11::class_<Counter>(module, "Counter").def(pybind11::init<int>()).def("add", &Counter::add);
}

int main() {
  const pybind11::scoped_interpreter interpreter;
  const pybind11::object counter = pybind11::module_::import("counters").attr("Counter")(40);
  std::printf("%d\n", counter.attr("add")(2).cast<int>());
  std::printf("%s", counter.attr("add").attr("__doc__").cast<std::string>().c_str());
}
