#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace cudahost {

// One of `count` parts of the samples, numbered from 1.
struct Shard {
  size_t index = 1;
  size_t count = 1;

  [[nodiscard]] bool contains(size_t sample_index) const { return sample_index % count == index - 1; }
};

// The samples that --filter and --shard select.
struct SampleSelection {
  Strings filters;
  Shard shard;

  [[nodiscard]] bool matches_filter(std::string_view name) const {
    const auto is_substring = [&](const std::string& filter) {
      return to_lower_ascii(name).contains(to_lower_ascii(filter));
    };
    return filters.empty() || std::ranges::any_of(filters, is_substring);
  }

  // This shard's part of the items whose names match a filter.
  template <typename Item, typename GetName>
  [[nodiscard]] std::vector<Item> select_items(std::vector<Item> items, const GetName& get_name) const {
    std::vector<Item> selected;
    size_t match_count = 0;
    for (Item& item : items) {
      if (matches_filter(get_name(item)) && shard.contains(match_count++)) selected.push_back(std::move(item));
    }
    return selected;
  }
};

}  // namespace cudahost
