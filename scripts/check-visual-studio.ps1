# Builds samples/visual_studio through this machine's Microsoft and NVIDIA targets: as a v143 project with
# `apply --host clang-cl`, and as a ClangCL project with plain `apply`. It audits the objects and rolls each choice back.
param([Parameter(Mandatory)] [string] $Program)
$ErrorActionPreference = 'Stop'
$Program = Resolve-Path $Program

function Invoke-Cudahost {
  & $Program @args | Out-Host
  if ($LASTEXITCODE) { throw "cudahost $args exited with $LASTEXITCODE." }
}

function Get-SourceHashes([string] $Directory) {
  Get-ChildItem -Recurse -File $Directory | Where-Object FullName -NotMatch '\\(x64|obj)\\' | Get-FileHash |
    ForEach-Object { "$($_.Hash) $($_.Path)" } | Out-String
}

# NVIDIA's installer skips a Visual Studio that is newer than the toolkit.
Invoke-Cudahost apply --integrate --cuda 13.0

foreach ($toolset in 'v143', 'ClangCL') {
  $copy = Join-Path ([IO.Path]::GetTempPath()) "cudahost-$toolset-$PID"
  Copy-Item -Recurse "$PSScriptRoot\..\samples" $copy
  $solution = "$copy\visual_studio"
  foreach ($project in Get-ChildItem -Recurse $solution -Filter *.vcxproj) {
    (Get-Content $project).Replace('>v143<', ">$toolset<") | Set-Content $project
  }
  $before = Get-SourceHashes $solution

  $hostOptions = if ($toolset -eq 'v143') { '--host', 'clang-cl' } else { @() }
  Invoke-Cudahost apply --project $solution --toolset $toolset @hostOptions
  $msbuild = & "${env:ProgramFiles(x86)}\Microsoft Visual Studio\Installer\vswhere.exe" -latest -products * `
    -find 'MSBuild\Current\Bin\amd64\MSBuild.exe'
  foreach ($configuration in 'Debug', 'Release') {
    & $msbuild "$solution\particles.sln" "/p:Configuration=$configuration" /nologo /verbosity:minimal /nodeReuse:false
    if ($LASTEXITCODE) { throw "The $configuration build with $toolset failed." }
    & "$solution\x64\$configuration\app.exe"
    if ($LASTEXITCODE -notin 0, 77) { throw "The program exited with $LASTEXITCODE." }
  }
  Invoke-Cudahost audit --host clang-cl $solution
  Invoke-Cudahost rollback --project $solution
  if ((Get-SourceHashes $solution) -ne $before) { throw 'The rollback did not restore the solution.' }
}

Invoke-Cudahost rollback --machine
