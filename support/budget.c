#include "support/budget.h"

#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Returns 0 if it is not known. */
static rlim_t address_space_in_use(void)
{
    char pages[32] = "";
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    ssize_t length = read(file, pages, sizeof pages - 1);
    close(file);
    return length > 0 ? strtoull(pages, NULL, 10) * (rlim_t)getpagesize() : 0;
}

static struct rlimit lower(int resource, rlim_t value)
{
    struct rlimit old = {RLIM_INFINITY, RLIM_INFINITY};
    if (getrlimit(resource, &old) == 0 && value < old.rlim_cur)
        (void)setrlimit(resource, &(struct rlimit){value, old.rlim_max});
    return old;
}

struct budget budget_begin(unsigned mebibytes, unsigned seconds)
{
    rlim_t used = address_space_in_use();
    return (struct budget){
        lower(RLIMIT_AS, used ? used + ((rlim_t)mebibytes << 20) : RLIM_INFINITY),
        lower(RLIMIT_CPU, (rlim_t)(clock() / CLOCKS_PER_SEC) + seconds),
    };
}

void budget_end(const struct budget *budget)
{
    (void)setrlimit(RLIMIT_AS, &budget->memory);
    (void)setrlimit(RLIMIT_CPU, &budget->time);
}
