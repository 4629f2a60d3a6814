#pragma once

#include "diagnoses/fixes.hpp"
#include "diagnoses/releases.hpp"

// The fixes for a host compiler whose version is outside the toolkit's range.
namespace cudahost {

struct RejectedHost {
  DiagnosticContext context;
  HostKind kind = HostKind::gcc;
  Version version;          // empty if unknown
  Version newest_accepted;  // empty if unknown
};

// A log seldom names the compiler. If `logged_version` is empty, assumes nvcc's default host, if the toolkit rejects
// it.
RejectedHost identify_rejected_host(const DiagnosticContext& context, HostKind kind, const Version& logged_version);

// Keeps the toolkit: suggests an installed compiler that it accepts, or else one to install.
void suggest_accepted_host(const RejectedHost& rejected, Finding& finding);

// These keep the compiler, whose `version` must be known. The first returns false if no installed toolkit accepts it.
bool suggest_installed_toolkit(const RejectedHost& rejected, Finding& finding);
void suggest_newer_release(const RejectedHost& rejected, Finding& finding,
                           const std::function<bool(const Release&)>& predicate);

// All of the above, for a compiler that is too new.
void suggest_older_host_or_newer_toolkit(const RejectedHost& rejected, Finding& finding);

}  // namespace cudahost
