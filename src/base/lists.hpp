#pragma once

#include <algorithm>
#include <vector>

namespace cudahost {

template <typename Item>
void append_unique(std::vector<Item>& items, const typename std::vector<Item>::value_type& item) {
  if (!std::ranges::contains(items, item)) items.push_back(item);
}

}  // namespace cudahost
