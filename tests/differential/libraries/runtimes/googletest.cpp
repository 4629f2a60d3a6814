#include <src/gtest-all.cc>
