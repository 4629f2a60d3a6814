// Opts out of the choice, so MSVC compiles it.
__global__ void do_nothing() {}
