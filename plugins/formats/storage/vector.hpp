// Points and directions in space.
#pragma once

#include <array>
#include <cmath>

namespace storage {

using Vector = std::array<double, 3>;

inline double dot(const Vector& a, const Vector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline double length(const Vector& a) { return std::sqrt(dot(a, a)); }
inline Vector moved(const Vector& from, const Vector& step, double steps) {
  return {from[0] + steps * step[0], from[1] + steps * step[1], from[2] + steps * step[2]};
}
inline Vector scaled(const Vector& a, double factor) { return moved({}, a, factor); }
inline Vector difference(const Vector& a, const Vector& b) { return moved(a, b, -1); }

inline Vector cross(const Vector& a, const Vector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

}  // namespace storage
