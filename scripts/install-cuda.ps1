# For a GitHub runner: installs a CUDA toolkit with its Visual Studio integration, and gives it to the later steps.
param([Parameter(Mandatory)] [string] $Version)
$ErrorActionPreference = 'Stop'

$packages = 'nvcc', 'crt', 'nvvm', 'cudart', 'thrust', 'cuobjdump', 'opencl', 'cuda_profiler_api', 'visual_studio_integration' |
  ForEach-Object { "${_}_$Version" }
winget install --id Nvidia.CUDA --exact --version $Version --source winget --force --accept-package-agreements `
  --accept-source-agreements --disable-interactivity --override "-s -n $packages"
if ($LASTEXITCODE) { throw "NVIDIA's installer for CUDA $Version failed." }

# A runner's steps do not see the variables that the installer writes to the registry.
$root = "$env:ProgramFiles\NVIDIA GPU Computing Toolkit\CUDA\v$Version"
"CUDA_PATH=$root", "CUDA_PATH_V$($Version.Replace('.', '_'))=$root" | Add-Content $env:GITHUB_ENV
"$root\bin" | Add-Content $env:GITHUB_PATH
