/* Suites for what only Windows has. */
#ifndef IOC_TESTS_WINDOWS_CROSS_SYSTEM_TEST_H
#define IOC_TESTS_WINDOWS_CROSS_SYSTEM_TEST_H

void test_device_enqueue(void);
void test_leaving(void);
void test_leaving_with_waiter(void);
void test_pages(void);
void test_unwinding(void);

#endif
