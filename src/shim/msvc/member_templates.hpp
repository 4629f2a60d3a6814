#pragma once

#include <string>
#include <string_view>

namespace cudahost {

// Where the out-of-class definitions of member templates use a template's unqualified name, removes that name's
// namespaces from the declarations too. No function body changes, so a wrong match gives an error and not other code.
std::string unify_member_template_spelling(std::string_view generated);

}  // namespace cudahost
