#pragma once

#include "shim/text/rewriter.hpp"

namespace cudahost {

// Some front ends ignore the trailing requires-clause of an `operator=` template when they derive the move assignment
// of an enclosing class. They do substitute default template arguments, so this repeats the clause as such arguments.
void repeat_assignment_clauses(const TokenList& tokens, Rewriter& rewriter);

}  // namespace cudahost
