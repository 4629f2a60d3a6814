#include "shim/msvc/settings.hpp"

#include "base/json.hpp"

namespace cudahost {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BuildDirectories, programs, includes, libraries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MsvcShimSettings, kind, version, compiler, target, pinned, msvc_compiler, msvc, sdk,
                                   host_includes, host_libraries, repairs, front_headers)

MsvcShimSettings MsvcShimSettings::parse(std::string_view text) { return Json::parse(text); }

std::string MsvcShimSettings::text() const { return Json(*this).dump(2); }

}  // namespace cudahost
