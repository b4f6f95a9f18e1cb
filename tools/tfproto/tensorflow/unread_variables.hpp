// Finds the variables that a SavedModel stores and does not compute with.
#pragma once

#include <tfproto/io/saved_model.hpp>

#include <set>

namespace tool {

/// The names of the variables that none of the model's functions captures. It is empty if the model
/// does not tell, as one of TensorFlow 1 does not. They point into the model.
std::set<std::string_view> unread_variables(const tfproto::io::saved_model& saved);

}  // namespace tool
