#include "check.h"

template <typename T> struct Complex {
    T re, im;
    Complex operator*(const Complex &other) const
    {
        return {re * other.re - im * other.im, re * other.im + im * other.re};
    }
};

template <int N> constexpr int factorial() { return N * factorial<N - 1>(); }
template <> constexpr int factorial<0>() { return 1; }

struct Counted {
    int &count;
    Counted(int &count) : count(count) { count++; }
    ~Counted() { count += 10; }
};

namespace maths {
float twice(float x) { return 2 * fabs(x); }
}

TEST(classes)
{
    START;
    Complex<int> z = {id, 1};
    auto square = z * z;
    CHECK(square.re == id * id - 1 && square.im == 2 * id && factorial<4>() == 24);
    int count = id;
    { Counted guard(count); }
    auto plus = [&](int x) { return x + count; };
    CHECK(plus(1) == id + 12 && maths::twice(-id) == 2 * id);
    scratch[id] = 0;
    CHECK(atomic_add((int *)(global int *)(scratch + id), 2) == 0 && scratch[id] == 2);
}
