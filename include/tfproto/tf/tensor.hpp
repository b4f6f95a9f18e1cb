// A TensorProto as numbers or strings: validating, reading and building one.
#pragma once

#include <tfproto/tf/dtype.hpp>
#include <tfproto/tf/shape.hpp>
#include <tfproto/tf/tensor_make.hpp>
#include <tfproto/tf/tensor_source.hpp>
#include <tfproto/tf/tensor_values.hpp>
