#include "support/standard_files.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned reservations;
static bool is_filled[STDERR_FILENO + 1];

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void watch_for_forks(void)
{
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

static void fill_lowest(void)
{
    int filler = open("/", O_PATH | O_CLOEXEC);
    if (filler > STDERR_FILENO)
        close(filler);
    else if (filler >= 0)
        is_filled[filler] = true;
}

void standard_files_reserve(void)
{
    int error = errno;
    take_lock();
    reservations++;
    for (int file = 0; file <= STDERR_FILENO; file++) {
        if (fcntl(file, F_GETFD) < 0)
            fill_lowest();
    }
    drop_lock();
    errno = error;
}

void standard_files_release(void)
{
    int error = errno;
    take_lock();
    reservations--;
    for (int file = 0; file <= STDERR_FILENO && reservations == 0; file++) {
        /* The application may have put a file of its own there meanwhile. */
        if (is_filled[file] && (fcntl(file, F_GETFL) & O_PATH))
            close(file);
        is_filled[file] = false;
    }
    drop_lock();
    errno = error;
}
