/* References in double, which are precise enough for float results and several times as quick. */
#ifndef IOC_TESTS_BUILTINS_MATHS_QUICK_H
#define IOC_TESTS_BUILTINS_MATHS_QUICK_H

struct quick_reference {
    const char *name;
    double (*function)(double);
    int mirror; /* f(-x) is mirror * f(x), unless this is 0 */
};

/* Takes a name from maths_functions[]. May return NULL. */
const struct quick_reference *maths_quick_reference(const char *name);

#endif
