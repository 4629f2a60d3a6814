# For a GitHub runner: replaces its Visual Studio and LLVM with the versions that the end-to-end tests name.
$ErrorActionPreference = 'Stop'
if (-not $env:GITHUB_ACTIONS) { throw 'This script uninstalls Visual Studio, so it runs only on a GitHub runner.' }

function Install-Program([string] $Id, [string[]] $Options) {
  winget install --id $Id --exact --source winget --force --accept-package-agreements --accept-source-agreements `
    --disable-interactivity @Options
  if ($LASTEXITCODE) { throw "winget could not install $Id." }
}

# cudahost would take the newer Visual Studio for the default.
$installer = "${env:ProgramFiles(x86)}\Microsoft Visual Studio\Installer"
foreach ($instance in & "$installer\vswhere.exe" -all -products * -property installationPath) {
  Start-Process -Wait "$installer\setup.exe" "uninstall --installPath `"$instance`" --quiet --norestart"
}

$components = 'VC.Tools.x86.x64', 'VC.14.39.17.9.x86.x64', 'VC.Llvm.Clang', 'VC.Llvm.ClangToolset', 'VC.CoreIde',
  'Windows11SDK.26100' | ForEach-Object { "--add Microsoft.VisualStudio.Component.$_" }
Install-Program Microsoft.VisualStudio.2022.Community '--override', "--quiet --wait --norestart $components"
Install-Program LLVM.LLVM '--version', '22.1.8'
