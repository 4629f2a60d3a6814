#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <tuple>

#include "base/version.hpp"

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& to, const std::optional<Value>& from) { to = from ? json(*from) : json(); }
  static void from_json(const json& from, std::optional<Value>& to) {
    to = from.is_null() ? std::optional<Value>() : from.get<Value>();
  }
};

namespace cudahost {

using Json = nlohmann::json;

inline void to_json(Json& to, const Version& from) { to = from.text(); }
inline void from_json(const Json& from, Version& to) { to = Version::find_in(from.get<std::string>()); }

// The JSON key of one data member. Stored and published formats name their keys, so a member can be renamed.
template <typename Record, typename Value>
struct JsonKey {
  const char* name;
  Value Record::* member;
};

// A record is serializable when an overload of get_json_keys returns a tuple with its JsonKey values.
template <typename Record>
concept HasJsonKeys = requires(const Record& record) { get_json_keys(record); };

template <HasJsonKeys Record>
void to_json(Json& to, const Record& from) {
  std::apply([&](const auto&... key) { ((to[key.name] = from.*key.member), ...); }, get_json_keys(from));
}

template <HasJsonKeys Record>
void from_json(const Json& from, Record& to) {
  std::apply([&](const auto&... key) { (from.at(key.name).get_to(to.*key.member), ...); }, get_json_keys(to));
}

// For reports: a compiler's output need not be valid UTF-8.
inline std::string format_json(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace cudahost
