/* Clang makes these null handles by casts, which it then cannot compile. See frontend/handles.h. */
#ifdef __opencl_c_pipes
reserve_id_t __attribute__((overloadable, const)) __ioc_null_reservation(void);
#undef CLK_NULL_RESERVE_ID
#define CLK_NULL_RESERVE_ID __ioc_null_reservation()
#endif
#ifdef __opencl_c_device_enqueue
clk_event_t __attribute__((overloadable, const)) __ioc_null_event(void);
#undef CLK_NULL_EVENT
#define CLK_NULL_EVENT __ioc_null_event()
ulong __attribute__((overloadable, const)) __ioc_number_of(queue_t);
ulong __attribute__((overloadable, const)) __ioc_number_of(clk_event_t);
#endif
