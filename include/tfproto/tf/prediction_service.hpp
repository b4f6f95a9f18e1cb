// TensorFlow Serving's PredictionService, for adapters/grpc.hpp.
#pragma once

#include <tfproto/tf/messages/serving_log/prediction_service.rpc.hpp>

namespace tfproto::tf {

using PredictionService = serving_log::PredictionService;

namespace view {

using PredictionService = serving_log::view::PredictionService;

}  // namespace view
}  // namespace tfproto::tf
