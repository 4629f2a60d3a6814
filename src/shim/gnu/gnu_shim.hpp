#pragma once

#include <string_view>

#include "shim/gnu/repairs.hpp"
#include "shim/host_invocation.hpp"

// The shim for compilers that take GCC's options.
namespace cudahost {

HostInvocation plan_gnu_invocation(Inventory& inventory, const Toolchain& toolchain, const ShimStore& store);
HostInvocation make_repaired_invocation(Toolchain toolchain, const GnuRepairs& repairs, const ShimStore& store);

int run_gnu_shim(std::string_view settings, const Strings& arguments);

}  // namespace cudahost
