#include <cstdio>
#include <nlohmann/json.hpp>

int main() {
  auto document = nlohmann::json::parse(R"({"sizes": [1, 2, -3000000000], "name": "caf\u00e9"})");
  document["scale"] = document["sizes"][1].get<int>() * 0.75;
  std::puts(document.dump(-1, ' ', true).c_str());
}
