// The generated message and, where there is no binary library, the parts of the lite runtime that it links.
// clang-format off
#ifdef _MSC_VER
// Several of these files have this pragma, which cl.exe accepts once in a translation unit.
#define init_seg(segment) warning(disable : 4073)
#endif

#include <sample.pb.cc>

#ifdef _WIN32
#include <google/protobuf/arena.cc>
#include <google/protobuf/arenastring.cc>
#include <google/protobuf/arenaz_sampler.cc>
#include <google/protobuf/port_undef.inc>  // The file above leaves its macros defined.
#include <google/protobuf/extension_set.cc>
#include <google/protobuf/generated_message_util.cc>
#include <google/protobuf/implicit_weak_message.cc>
#include <google/protobuf/inlined_string_field.cc>
#include <google/protobuf/port_undef.inc>  // The file above leaves its macros defined.
#include <google/protobuf/io/coded_stream.cc>
#include <google/protobuf/io/io_win32.cc>
#include <google/protobuf/io/zero_copy_stream.cc>
#include <google/protobuf/io/zero_copy_stream_impl.cc>
#include <google/protobuf/io/zero_copy_stream_impl_lite.cc>
#include <google/protobuf/map.cc>
#include <google/protobuf/message_lite.cc>
#include <google/protobuf/parse_context.cc>
#include <google/protobuf/repeated_field.cc>
#include <google/protobuf/repeated_ptr_field.cc>
#include <google/protobuf/stubs/common.cc>
#include <google/protobuf/stubs/int128.cc>
#include <google/protobuf/stubs/status.cc>
#include <google/protobuf/stubs/stringpiece.cc>
#include <google/protobuf/stubs/stringprintf.cc>
#include <google/protobuf/stubs/structurally_valid.cc>
#include <google/protobuf/stubs/strutil.cc>
#include <google/protobuf/wire_format_lite.cc>
#endif
