#include "check.h"

struct Table {
    float roots[4];
    Table()
    {
        for (int i = 0; i < 4; i++)
            roots[i] = sqrt((float)(i * i));
    }
    ~Table() { roots[0] = -1; }
};
Table table;

TEST(constructed)
{
    START;
    CHECK(table.roots[id % 4] == id % 4);
}
