/* Overloads of built-ins in C++. */
#include "check.h"

struct box {
    int value;
};

box max(box a, box b)
{
    return {max(a.value, b.value)};
}

template <typename T> int clz(T *p)
{
    return -1;
}

namespace mine
{
int popcount(box a)
{
    return ::popcount(a.value) + 10;
}
} // namespace mine
using mine::popcount;

struct maths {
    static int min(box a)
    {
        return ::min(a.value, 2);
    }
};

TEST(overloads)
{
    START;
    CHECK(max(box{id}, box{70}).value == 70 && ::max(id + 0.5f, 0.0f) == id + 0.5f);
    CHECK(clz(1) == 31 && clz(&id) == -1);
    CHECK(popcount(7) == 3 && popcount(box{7}) == 13);
    CHECK(maths::min(box{5}) == 2 && min(id, -1) == -1);
}
