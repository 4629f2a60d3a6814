#pragma once

// Version 1 of Boost.Process. Boost 1.86 moved its headers to v1/, and 1.88 removed them from their old paths.

#ifdef _WIN32
#include <boost/winapi/handle_info.hpp>  // Boost.Process 1.81 uses it without including it
#endif

// Not __has_include, which would also find the headers of a second Boost later on the include path.
#include <boost/version.hpp>

#if BOOST_VERSION >= 108600
#include <boost/process/v1/async_pipe.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/extend.hpp>
#include <boost/process/v1/io.hpp>
namespace cudahost {
namespace bp = boost::process::v1;
}
#else
#include <boost/process/async_pipe.hpp>
#include <boost/process/child.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/io.hpp>
namespace cudahost {
namespace bp = boost::process;
}
#endif
