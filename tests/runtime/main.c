/* Runs one suite, in a temporary folder that is also its cache and its TMPDIR. */
#include "tests/runtime/harness.h"

static const struct suite suites[] = {
    {"api", test_api},
    {"binary", test_binary},
    {"buffer", test_buffer},
    {"cache", test_cache},
    {"cache-limit", test_cache_limit},
    {"cache-sharing", test_cache_sharing},
    {"chain", test_chain},
    {"contest", test_contest},
    {"deal", test_deal},
    {"exit", test_exit},
    {"flat-memory", test_flat_memory},
    {"fork", test_fork},
    {"event", test_event},
    {"host", test_host},
    {"launch", test_launch},
    {"link", test_link},
    {"places", test_places},
    {"portable", test_portable},
    {"local", test_local},
    {"machine", test_machine},
    {"many", test_many},
    {"no-compiler", test_no_compiler},
    {"one-core", test_one_core},
    {"slice-ceiling", test_slice_ceiling},
    {"source", test_source},
    {"stored-binary", test_stored_binary},
    {"stress", test_stress},
    {"sub-device", test_sub_device},
    {"thread-cancel", test_thread_cancel},
    {"thread-exit", test_thread_exit},
    {"unordered", test_unordered},
    {"gpu-broken-drivers", test_gpu_broken_drivers},
    {"gpu-drivers", test_gpu_drivers},
    {"gpu-link", test_gpu_link},
    {"gpu-moves", test_gpu_moves},
    {"gpu-no-compiler", test_gpu_no_compiler},
    {"gpu-pair", test_gpu_pair},
    {"gpu-program", test_gpu_program},
    {"gpu-shared", test_gpu_shared},
    {"gpu-slices", test_gpu_slices},
    {"gpu-source", test_gpu_source},
    {"gpu-spir-slice", test_gpu_spir_slice},
    {"gpu-unhelpful-driver", test_gpu_unhelpful_driver},
};

int main(int argc, char **argv)
{
    return run_suite(argc, argv, suites, COUNT(suites));
}
