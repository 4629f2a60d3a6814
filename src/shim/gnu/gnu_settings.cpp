#include "shim/gnu/gnu_settings.hpp"

#include "base/json.hpp"

namespace cudahost {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CompileFlags, flags, unless_given)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GnuSettings, compiler, driver_flags, first_flags, last_flags, standard,
                                   compile_flags, front_end_options)

GnuSettings GnuSettings::parse(std::string_view text) { return Json::parse(text); }

std::string GnuSettings::serialize() const { return Json(*this).dump(2); }

}  // namespace cudahost
