#include "models/vector/slopes.h"

#include <cmath>
#include <map>
#include <numbers>

namespace systolab {
namespace {

using By = std::array<double, 3>;
using std::numbers::inv_sqrtpi;
using std::numbers::sqrt2;

double one(bool condition) { return condition ? 1 : 0; }

}  // namespace

Slopes slopes_of(const ScalarFunction& function) {
  // clang-format off
  static const std::map<std::string_view, Slopes> all{
    {"add",          [](double, double, double) -> By { return {1, 1}; }},
    {"subtract",     [](double, double, double) -> By { return {1, -1}; }},
    {"multiply",     [](double a, double b, double) -> By { return {b, a}; }},
    {"divide",       [](double a, double b, double) -> By { return {1 / b, -a / (b * b)}; }},
    {"divide_float", [](double a, double b, double) -> By { return {1 / b, -a / (b * b)}; }},
    {"remainder",    [](double a, double b, double) -> By { return {1, -std::trunc(a / b)}; }},
    {"modulo",       [](double a, double b, double) -> By { return {1, -std::floor(a / b)}; }},
    {"power",        [](double a, double b, double) -> By { return {b * std::pow(a, b - 1), a > 0 ? std::pow(a, b) * std::log(a) : 0}; }},
    {"min",          [](double a, double b, double) -> By { return {one(a <= b), one(a > b)}; }},
    {"max",          [](double a, double b, double) -> By { return {one(a > b), one(a <= b)}; }},
    {"leaky_relu",   [](double a, double b, double) -> By { return {a < 0 ? b : 1, a < 0 ? a : 0}; }},
    {"where",        [](double a, double, double) -> By { return {0, one(a != 0), one(a == 0)}; }},
    {"clip",         [](double a, double b, double c) -> By { return {one(a > b && a < c), one(a <= b), one(a >= c)}; }},
    {"multiply_add", [](double a, double b, double) -> By { return {b, a, 1}; }},
    {"hard_sigmoid", [](double a, double b, double c) -> By { return {b * one(std::abs(a * b + c - 0.5) < 0.5)}; }},
    {"elu",          [](double a, double b, double c) -> By { return {c * (a < 0 ? b * std::exp(a) : 1)}; }},
    {"negate",       [](double, double, double) -> By { return {-1}; }},
    {"abs",          [](double a, double, double) -> By { return {one(a > 0) - one(a < 0)}; }},
    {"reciprocal",   [](double a, double, double) -> By { return {-1 / (a * a)}; }},
    {"sqrt",         [](double a, double, double) -> By { return {0.5 / std::sqrt(a)}; }},
    {"exp",          [](double a, double, double) -> By { return {std::exp(a)}; }},
    {"log",          [](double a, double, double) -> By { return {1 / a}; }},
    {"sin",          [](double a, double, double) -> By { return {std::cos(a)}; }},
    {"cos",          [](double a, double, double) -> By { return {-std::sin(a)}; }},
    {"softsign",     [](double a, double, double) -> By { return {std::pow(1 + std::abs(a), -2)}; }},
    {"softplus",     [](double a, double, double) -> By { return {1 / (1 + std::exp(-a))}; }},
    {"hard_swish",   [](double a, double, double) -> By { return {a < -3 ? 0 : a > 3 ? 1 : a / 3 + 0.5}; }},
    {"sigmoid",      [](double a, double, double) -> By { return {0.25 / std::pow(std::cosh(a / 2), 2)}; }},
    {"tanh",         [](double a, double, double) -> By { return {1 - std::pow(std::tanh(a), 2)}; }},
    {"erf",          [](double a, double, double) -> By { return {2 * inv_sqrtpi * std::exp(-a * a)}; }},
    {"normal_cdf",   [](double a, double, double) -> By { return {inv_sqrtpi / sqrt2 * std::exp(-a * a / 2)}; }},
  };
  // clang-format on
  const auto found = all.find(function.name);
  return found != all.end() ? found->second : [](double, double, double) { return By{}; };
}

}  // namespace systolab
