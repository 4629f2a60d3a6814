#include "project/build.hpp"
#include "support/fake_machine.hpp"

namespace cudahost::tests {

TEST(Vcxproj, ListsWhatCannotBeEvaluatedOnceForAllConfigurations) {
  FakeMachine machine(true);
  const fs::path project = machine.write("a.vcxproj", R"xml(<Project>
  <ItemGroup><ProjectConfiguration Include="Debug|x64" /><ProjectConfiguration Include="Release|x64" /></ItemGroup>
  <Import Project="$(Elsewhere)\a.props" />
  <Import Project="absent.props" />
  <Import Project="$(UserRootDir)\a.props" Condition="exists('$(UserRootDir)\a.props')" />
  <PropertyGroup><OutDir>$(IntDir)</OutDir></PropertyGroup>
  <Choose><When Condition="true"><PropertyGroup><PlatformToolset>v142</PlatformToolset></PropertyGroup></When></Choose>
  <ItemGroup><CudaCompile Include="k.cu"><AdditionalOptions>-I "a b" $(More)</AdditionalOptions></CudaCompile></ItemGroup>
</Project>)xml");
  machine.write("k.cu");
  const std::vector<Build> builds = read_builds(project, machine.inventory());
  EXPECT_EQ(builds.front().nvcc_flags, (Strings{"-I", "a b", kUnknownValue}));
  const std::string file = project.string();
  EXPECT_EQ(describe_unevaluated_constructs(builds),
            (Strings{file + ":3: the path of an Import", file + ":4: the file of an Import",
                     file + ":7: the condition of PlatformToolset", file + ":8: the value of AdditionalOptions"}));
}

}  // namespace cudahost::tests
