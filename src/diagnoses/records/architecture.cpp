#include <algorithm>
#include <set>

#include "diagnoses/fixes.hpp"
#include "diagnoses/log/tool_messages.hpp"
#include "diagnoses/records/topics.hpp"
#include "diagnoses/releases.hpp"
#include "diagnoses/resolved_build.hpp"
#include "project/nvcc_flags.hpp"

namespace cudahost {
namespace {

constexpr std::string_view kInvalidCombination = "combination";

// Sorted; empty if unknown.
std::vector<int> find_toolkit_architectures(const DiagnosticContext& context) {
  return context.toolkit ? query_architectures(*context.inventory, *context.toolkit)
                         : get_release_architectures(context.get_cuda_version());
}

bool has_architecture(const DiagnosticContext& context, const Toolkit& toolkit, int architecture) {
  return std::ranges::binary_search(query_architectures(*context.inventory, toolkit), architecture);
}

// PyTorch's lists write an architecture as "8.6+PTX".
bool is_followed_by_pytorch_notation(const Match& match) {
  const std::string_view name = extract_between(match.get_text_after(40), "'", "'");
  return name.contains('.') || name.contains('+');
}

bool is_followed_by_architecture(const Match& match) {
  const std::string name(find_first_identifier(unwrap_lines(match.get_text_after(40))));
  return (name.starts_with("sm") || name.starts_with("compute")) && !is_followed_by_pytorch_notation(match);
}

void read_following_architecture(const Match& match, BuildInfo& build_info) {
  build_info.subject = find_first_identifier(unwrap_lines(match.get_text_after(60)));
}

void read_architecture_number(const Match& match, BuildInfo& build_info) {
  build_info.subject = "sm_" + std::string(find_first_identifier(unwrap_lines(match.get_text_past_first_step())));
}

bool could_reject_architecture(const DiagnosticContext& context, const Toolkit& toolkit) {
  const BuildInfo& build_info = context.build_info;
  if (!build_info.limit.empty()) return toolkit.version < build_info.limit;
  return !build_info.cuda.empty() || !has_architecture(context, toolkit, Version::find_in(build_info.subject)[0]);
}

// Every name that nvcc's list of architectures lacks, whereas nvcc itself stops at the first.
std::string list_unsupported_architectures(const ResolvedBuild& resolved) {
  const Strings& requested = resolved.architectures.named;
  if (requested.empty()) return "";
  const std::vector<int> supported = find_toolkit_architectures(resolved.context);
  if (supported.empty()) return "";

  Strings unsupported;
  std::set<int> numbers;
  for (const std::string& name : requested) {
    const int number = Version::find_in(name)[0];
    if (!std::ranges::binary_search(supported, number) && numbers.insert(number).second) unsupported.push_back(name);
  }
  return join_strings(unsupported, ", ");
}

void check_arch_unsupported(const ResolvedBuild& resolved, FaultList& faults) {
  const Architectures& architectures = resolved.architectures;
  if (!architectures.embedded.empty()) return;
  const std::string cuda = resolved.context.get_cuda_version().text();
  if (const std::string names = list_unsupported_architectures(resolved); !names.empty()) {
    faults.add_error(fmt::format("it asks CUDA {} for {}", cuda, names)).subject = names;
  } else if (!architectures.nvcc_error.empty()) {
    BuildInfo& details = faults.add_error(fmt::format("CUDA {} says: {}", cuda, architectures.nvcc_error));
    details.subject = extract_between(architectures.nvcc_error, "Unsupported gpu architecture '", "'");
    if (details.subject.empty()) details.subject = kInvalidCombination;
  }
}

std::string format_architecture_cause(const std::string& name, const ArchitectureRange* range, const Version& cuda) {
  if (range == nullptr) return fmt::format("`{}` is newer than the toolkit, or is misspelt.", name);
  // With an unknown toolkit, an architecture that some release dropped is more likely too old.
  if (cuda < range->first && (range->last.empty() || !cuda.empty()))
    return fmt::format("`{}` is too new: it came with CUDA {}.", name, range->first.text());
  if (name.ends_with('f') && (range->architecture < 100 || (!cuda.empty() && cuda < Version{12, 9})))
    return fmt::format("`{}` does not exist: the suffix `f` came with CUDA 12.9, for sm_100 and later.", name);
  if (range->architecture == 101)
    return fmt::format("CUDA 13.0 renamed `{}` to `{}`.", name, replace_all(name, "101", "110"));
  if (range->last.empty()) return fmt::format("The toolkit has no variant `{}`, or the build ran an older nvcc.", name);
  return fmt::format("`{}` is too old: CUDA {} was the last to have it.", name, range->last.text());
}

void suggest_toolkit_with_architecture(const DiagnosticContext& context, Finding& finding, const std::string& name) {
  const int architecture = Version::find_in(name)[0];
  const bool is_family = name.ends_with('f');
  if (is_family && architecture < 100) return;
  const Version family_release = is_family ? Version{12, 9} : Version();
  const auto is_suitable = [&](const Toolkit& toolkit) {
    return toolkit.version >= family_release && has_architecture(context, toolkit, architecture);
  };
  if (suggest_other_toolkit(context, finding, fmt::format("has `{}`", name), is_suitable)) return;
  const ArchitectureRange* range = find_architecture_range(architecture);
  if (range == nullptr) return;
  const Version first = std::max({range->first, family_release, get_oldest_installable_release()});
  if (!range->last.empty()) {
    suggest_toolkit_install(context, finding, range->last,
                            fmt::format("Install CUDA {}, the last to have it", range->last.text()));
  } else if (first > context.get_cuda_version()) {
    suggest_toolkit_install(context, finding, first, fmt::format("Install CUDA {} or later", first.text()));
  }
}

void advise_arch_unsupported(const DiagnosticContext& context, Finding& finding) {
  if (!finding.fixes.empty()) return;
  if (const Version& oldest = context.build_info.limit; !oldest.empty()) {
    // An nvcc that lacks `native` often lacks the GPU's architecture too.
    suggest_toolkit_from(context, finding, oldest, "has that value");
    finding.fixes.push_back({"Name an architecture that this nvcc has, as with `-arch=sm_75`."});
    return;
  }
  if (context.build_info.subject == kInvalidCombination) {
    finding.causes = {"The values of `-arch`, `-code` or `-gencode` do not fit together."};
    finding.fixes = {{"Write each architecture as `-gencode=arch=compute_NN,code=sm_NN`."}};
    return;
  }
  // A log names one architecture; the check lists all that the toolkit lacks.
  const std::string& names = context.build_info.subject;
  const std::string name = names.substr(0, names.find(','));
  const int architecture = Version::find_in(name)[0];
  if (architecture == 0) {
    finding.causes = {"The architecture has no number: the build probably asked for the GPU's, and found no GPU."};
    finding.fixes = {{"Name the architectures, as with `-arch=sm_86` or `CMAKE_CUDA_ARCHITECTURES=86`."}};
    return;
  }
  const Version cuda = context.get_cuda_version();
  finding.causes = {format_architecture_cause(name, find_architecture_range(architecture), cuda)};

  Strings supported;
  for (const int number : find_toolkit_architectures(context)) supported.push_back(std::to_string(number));
  if (!supported.empty()) {
    finding.fixes.push_back(
        {fmt::format("Take `{}` out of the build's architectures{}. CUDA {}{} has {}.", names,
                     context.build_info.pytorch ? ", which `TORCH_CUDA_ARCH_LIST` sets" : "", cuda.text(),
                     get_default_toolkit_note(context), join_strings(supported, ", "))});
  }
  suggest_toolkit_with_architecture(context, finding, name);
  if (supported.empty()) finding.fixes.push_back({fmt::format("Take `{}` out of the build's architectures.", name)});
}

// Only a warning, as the build may be meant for another machine's GPU.
void check_arch_misses_gpu(const ResolvedBuild& resolved, FaultList& faults) {
  if (!resolved.gpu_architecture) return;
  const int gpu = *resolved.gpu_architecture;
  const std::vector<int> supported = find_toolkit_architectures(resolved.context);
  if (supported.empty()) return;

  const Architectures& requested = resolved.architectures;
  std::string reason;
  if (gpu < supported.front()) {
    reason = fmt::format("CUDA {} starts at sm_{}", resolved.context.get_cuda_version().text(), supported.front());
  } else if (!requested.embedded.empty() && !requested.can_run_on(gpu)) {
    reason = "it builds " + join_strings(requested.embedded, ", ");
  }
  if (!reason.empty())
    faults.add_warning(fmt::format("the GPU is sm_{}, and {}", gpu, reason)).subject = std::to_string(gpu);
}

void advise_arch_misses_gpu(const DiagnosticContext& context, Finding& finding) {
  const int gpu = Version::find_in(context.build_info.subject)[0];
  if (gpu == 0) return;
  const auto supports_gpu = [&](const Toolkit& toolkit) {
    const std::vector<int> supported = query_architectures(*context.inventory, toolkit);
    return supported.empty() || supported.front() <= gpu;
  };
  if (!context.toolkit || supports_gpu(*context.toolkit)) {
    finding.fixes.push_back(
        {fmt::format("Add {0} to the build's architectures: `-arch=sm_{0}`, or `CMAKE_CUDA_ARCHITECTURES={0}`.", gpu)});
    return;
  }
  if (suggest_other_toolkit(context, finding, "has this GPU", supports_gpu)) return;
  if (const ArchitectureRange* range = find_architecture_range(gpu))
    suggest_toolkit_install(context, finding, range->last,
                            fmt::format("Install CUDA {}, the last to have this GPU", range->last.text()));
}

}  // namespace

Diagnoses make_architecture_diagnoses() {
  return {
      {.code = "arch-unsupported",
       .title = "The toolkit does not have that architecture",
       .example = "nvcc fatal   : Unsupported gpu architecture 'compute_35'",
       .cause = "Each toolkit drops the oldest GPUs, and knows none that came after it.",
       .fix = "Ask for an architecture that `nvcc --list-gpu-arch` shows, or use a toolkit that has this one.",
       .signatures =
           {{.steps = {"Unsupported gpu architecture"},
             .filter = is_followed_by_architecture,
             .read = read_following_architecture},
            {.steps = {"Unsupported gpu architecture"},
             .filter = is_followed_by_pytorch_notation,
             .cause = "The architecture is written with a dot or with `+PTX`, as in `TORCH_CUDA_ARCH_LIST`. nvcc and "
                      "CMake take neither.",
             .fix = "Write the number alone, as in `-arch=sm_86` or `CMAKE_CUDA_ARCHITECTURES=86`. Both include PTX."},
            {.steps = {"Value 'sm_|Value 'compute_", "is not defined for option 'gpu-"},
             .max_gap = 4,
             .read = read_architecture_number},
            {.steps = {"nvcc cannot target gpu arch"},
             .read =
                 [](const Match& match, BuildInfo& build_info) {
                   build_info.subject = "sm_" + Version::find_in(match.get_text_after(8)).text();
                 }},
            {.steps = {"Error: Unknown CUDA arch (|Unknown CUDA Architecture Name"},
             .cause = "PyTorch or CMake's FindCUDA checks each architecture against its own list, and is older "
                      "than this GPU; or the list is misspelt.",
             .fix = "Use a newer PyTorch, or name an older architecture with PTX, as in "
                    "`TORCH_CUDA_ARCH_LIST=8.6+PTX`."},
            {.steps = {"CMAKE_CUDA_ARCHITECTURES:", "is not one of the following"},
             .cause = "CMake takes architectures as numbers without a dot or a prefix, separated by semicolons.",
             .fix = "Write the list as in `-DCMAKE_CUDA_ARCHITECTURES=\"80;86\"`, and configure with `cmake --fresh`."},
            {.steps = {"nvrtc: error: invalid value for --gpu-architecture"},
             .cause = "The program's NVRTC library is of a release that does not know this GPU.",
             .fix = "Install a build of the program for a CUDA release that has this GPU."},
            {.steps = {"Unsupported gpu architecture 'native'|Value 'native' is not defined for option 'gpu-|"
                       "Value 'all' is not defined for option 'gpu-|Value 'all-major' is not defined for option 'gpu-"},
             .limit = {11, 6},
             .cause = "nvcc takes `all` from CUDA 11.5 on, and `native` from 11.6 on. The first nvcc on PATH is "
                      "often the distribution's old one."}},
       .locality = {.matches_toolkit = could_reject_architecture},
       .check = check_arch_unsupported,
       .advise = advise_arch_unsupported},
      {.code = "arch-misses-gpu",
       .title = "The program has no code for the GPU",
       .example = "no kernel image is available for execution on the device",
       .cause =
           "Machine code runs only within its own GPU generation, and PTX only on its own architecture and later ones.",
       .fix = "Add the GPU's architecture to the build. `cudahost audit` shows what the objects hold.",
       .signatures = {{.steps = {"no kernel image is available for execution"}},
                      {.steps = {"cudaErrorNoKernelImageForDevice|CUDA_ERROR_NO_BINARY_FOR_GPU"},
                       .filter = is_outside_warning}},
       .check = check_arch_misses_gpu,
       .advise = advise_arch_misses_gpu},
      {.code = "arch-not-detected",
       .title = "The build asks the GPU for its architecture, and there is none",
       .example = "arch_list[-1] += '+PTX' IndexError: list index out of range",
       .cause = "With no list of architectures the build takes those of the visible GPUs. An image build, a CI runner "
                "and a login node have none.",
       .fix = "Name them: `TORCH_CUDA_ARCH_LIST=\"8.0;8.6+PTX\"` for PyTorch, or `-DCMAKE_CUDA_ARCHITECTURES=86` for "
              "CMake.",
       .signatures =
           {{.steps = {"arch_list[-1] +=|in _get_cuda_arch_flags",
                       "IndexError|Found no NVIDIA driver|No CUDA GPUs are available"},
             .max_gap = 1000},
            {.steps = {"CUDA_ARCHITECTURES is set to 'native', but no|No GPUs found. Please specify the target GPU"}},
            {.steps = {"CMake Error", "CUDA_ARCHITECTURES is empty for target"},
             .max_gap = 80,
             .confidence = MatchConfidence::symptom,
             .filter = [](const Match& match) { return !contains_phrase(match.get_text(), "CMake Warning"); }},
            {.steps = {"Error: Unknown compute capability. Specify the target"},
             .fix = "Name them in `TCNN_CUDA_ARCHITECTURES`, as in `86`."},
            {.steps = {"`nvidia-smi` failed. Ensure that you have CUDA installed"},
             .fix = "Name the architecture in `CUDA_COMPUTE_CAP`, as in `86`."}}},
      {.code = "arch-lacks-feature",
       .title = "The source needs a feature that one of the architectures lacks",
       .example = "ptxas k.ptx, line 31; error   : Feature 'cp.async' requires .target sm_80 or higher",
       .cause = "The build compiles for an architecture that lacks the instruction or the function. Without `-arch`, "
                "nvcc compiles for an old one, whatever the GPU is.",
       .fix = "Build only for architectures that have it, through `-arch`, `CMAKE_CUDA_ARCHITECTURES` or "
              "`TORCH_CUDA_ARCH_LIST`; or put that code under a test of `__CUDA_ARCH__`.",
       .signatures =
           {{.steps = {"requires .target sm_|only supported for sm_|requires CC 5.3 or higher"},
             .filter = is_outside_warning},
            {.steps = {"not supported on .target"},
             .confidence = MatchConfidence::symptom,
             .filter =
                 [](const Match& match) { return !match.is_preceded_by(".sync is") && is_outside_warning(match); },
             .cause = "The instruction exists only for other architectures, or only for the variant with the suffix "
                      "`a`, such as sm_90a."},
            {.steps = {"no instance of overloaded function 'atomicAdd' matches",
                       "argument types are: (double|"
                       "argument types are: (__half|argument types are: (half|argument types are: (__nv_bfloat16"},
             .max_gap = 30,
             .confidence = MatchConfidence::symptom,
             .cause = "`atomicAdd` needs sm_60 for `double`, sm_70 for `__half` and sm_80 for `__nv_bfloat16`, and the "
                      "build compiles for an older architecture."},
            make_undeclared_prefix_signature(
                "__dp4a|__dp2a|__nanosleep|__match_any_sync|__reduce_add_sync|__reduce_max_sync|"
                "__hadd|__hsub|__hmul|__hdiv|__hfma|__hmax|__hmin|__hneg|__hgt|__hlt|__ldg|"
                "__float2bfloat162_rn|__bfloat1622float2|__floats2bfloat162_rn|__bfloat162bfloat162|"
                "atomicAdd_block|atomicAdd_system|atomicExch_block|atomicCAS_block",
                {.confidence = MatchConfidence::fallback}),
            {.steps = {"error: name must be a namespace name", "using namespace nvcuda"}, .max_gap = 0},
            make_missing_member_signature("nvcuda", "wmma")}},
  };
}

}  // namespace cudahost
