# Builds build\msvc\bin\cudahost.exe with MSVC. vcpkg fetches the libraries.
param([string] $Target = 'cudahost')
$ErrorActionPreference = 'Stop'

$vswhere = "${env:ProgramFiles(x86)}\Microsoft Visual Studio\Installer\vswhere.exe"
$studio = if (Test-Path $vswhere) {
  & $vswhere -latest -products * -requires Microsoft.VisualStudio.Component.VC.Tools.x86.x64 -property installationPath
}
if (-not $studio) { throw 'Install Visual Studio 2022 or later with "Desktop development with C++".' }

# The developer shell would replace a vcpkg of the user's own with Visual Studio's.
$ownVcpkg = $env:VCPKG_ROOT
& "$studio\Common7\Tools\Launch-VsDevShell.ps1" -Arch amd64 -SkipAutomaticLocation | Out-Null
if ($ownVcpkg) { $env:VCPKG_ROOT = $ownVcpkg }
if (-not $env:VCPKG_ROOT) { throw 'Add the vcpkg component to Visual Studio, or set VCPKG_ROOT.' }

$root = Split-Path $PSScriptRoot

# Visual Studio's own CMake is older than the build needs.
$wheel = "$root\build\dependencies\cmake"
$env:PATH = "$wheel\cmake\data\bin;$env:PATH"
$cmakeVersion = if (Get-Command cmake -ErrorAction Ignore) { (cmake -E capabilities | ConvertFrom-Json).version }
if (-not $cmakeVersion -or [version]::new($cmakeVersion.major, $cmakeVersion.minor) -lt [version]'4.4') {
  if (Get-Command python -ErrorAction Ignore) { python -m pip install -q --upgrade --target $wheel 'cmake==4.4.*' | Out-Host }
  if (-not (Test-Path "$wheel\cmake\data\bin\cmake.exe")) { throw 'Install CMake 4.4 or later, and put it first on PATH.' }
}

if (-not (Test-Path "$root\build\msvc\build.ninja")) {
  cmake -S $root --preset msvc --fresh | Out-Host
  if ($LASTEXITCODE) { throw 'CMake could not configure the build.' }
}
cmake --build "$root\build\msvc" --target $Target | Out-Host
if ($LASTEXITCODE) { throw 'The build failed.' }
