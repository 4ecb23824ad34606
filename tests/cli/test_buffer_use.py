"""What a binary records about the buffers that a kernel may read and write."""

import unittest

from harness import GPU_FORMS, IocTest

KNOWN, READ, WRITE, ESCAPE = 1, 2, 4, 8

HELPERS = """
#define G(x) ((global int *)(x))
typedef struct { global const int *data; int pad[9]; } view;
global const int *global kept;
int get(const int *from) { return *from; }
void put(int *to) { *to = 1; }
global const int *at(global const int *base, int i) { return base + i; }
int get_from(const view *v) { return v->data[0]; }
void put_in(view v) { G(v.data)[0] = 1; }
void point(global const int **slot, global const int *to) { *slot = to; }
view view_of(global const int *data) { view v = {data}; return v; }
"""

# Each is the body of a kernel with the parameters `global const int *p, global int *out`.
USES = {
    "": 0,
    "*out = p == 0;": 0,
    "*out = p[*out];": READ,
    "*out = vload4(1, p).y; prefetch(p, 1);": READ,
    "*out = get(p);": READ,
    "*out = *to_global((const int *)p);": READ,
    "*G(at(out, 1)) = *at(p, 2);": READ,
    "view v = {p}, w = v; *out = get_from(&w);": READ,
    "*(global view *)out = *(global const view *)p;": READ,
    "*out = *G((size_t)p & ~15);": READ,
    "local int t[4]; event_t e = async_work_group_copy(t, p, 4, 0); wait_group_events(1, &e);": READ,
    "*G(p) = 1;": WRITE,
    "put((int *)p);": WRITE,
    "*to_global((int *)p) = 1;": WRITE,
    "*G(at(p, 1)) = 1;": WRITE,
    "*G((size_t)p + 4) = 1;": WRITE,
    "*G(as_ulong(as_uint2((ulong)p))) = 1;": WRITE,
    "out[p - out] = 1;": WRITE,
    "*(*out ? out : G(p)) = 1;": WRITE,
    "global int *q = out; for (int i = 0; i < 2; i++) { *q = 1; q = G(p); }": WRITE,
    "union { global const int *a; global int *b; } u = {p}; *u.b = 1;": WRITE,
    "global int *all[] = {out, G(p)}; global int **one = all + *out; **one = 1;": WRITE,
    "view v = {p}, w; w = v; put_in(w);": WRITE,
    "*(global view *)p = *(global view *)out;": WRITE,
    "vstore2((int2)1, 0, G(p));": WRITE,
    "vstore_half(1.0f, 0, (global half *)p);": WRITE,
    "*out = frexp(1.5f, G(p));": WRITE,
    "*out = remquo(5.0f, 2.0f, G(p));": WRITE,
    "local int t[4]; event_t e = async_work_group_copy(G(p), t, 4, 0); wait_group_events(1, &e);":
        WRITE,
    "atomic_inc(G(p));": READ | WRITE,
    "atomic_compare_exchange_strong((global atomic_int *)out, G(p), 1);": READ | WRITE,
    "kept = p;": ESCAPE,
    "*(global size_t *)out = (size_t)p;": ESCAPE,
    "global const int *local shared; shared = p;": ESCAPE,
    "global const int *q; point(&q, p); *G(q) = 1;": ESCAPE,
    "*G(view_of(p).data) = 1;": ESCAPE,
    "view v = {p}; *(global view *)out = v;": ESCAPE,
    "*G(max((ulong)p, 1UL)) = 1;": ESCAPE,
    "*G(work_group_broadcast((ulong)p, 0)) = 1;": ESCAPE,
}


class BufferUse(IocTest):
    def uses(self, source, *args):
        self.ioc("-", "-ir=k.ir", *args, stdin=source)
        return [[kernel["uses"] for kernel in part["kernels"]]
                for part in self.binary("k.ir")["slices"] if part["kind"] != GPU_FORMS]

    def test_each_way(self):
        source = HELPERS + "".join(
            f"kernel void k{i}(global const int *p, global int *out) {{ {body} }}\n"
            for i, body in enumerate(USES))
        for options in "", "-cl-opt-disable -g":
            [kernels] = self.uses(source, "-cmd=compile", f"-bo=-cl-std=CL3.0 {options}")
            self.assertEqual({body: uses[0] for body, uses in zip(USES, kernels, strict=True)},
                             {body: KNOWN | use for body, use in USES.items()})

    def test_each_target_has_its_own(self):
        source = """kernel void k(global const int *p, constant int *c, int n, local int *l) {
                    #ifdef __NV_CL_C_VERSION
                        *(global int *)p = *c;
                    #endif
                    }"""
        cpu, gpu = self.uses(source, "-device=cpu,gpu", "-arch=sm_50")
        self.assertEqual(cpu, [[KNOWN, KNOWN, 0, 0]])
        self.assertEqual(gpu, [[KNOWN | WRITE, KNOWN | READ, 0, 0]])

    def test_function_of_another_object(self):
        self.write("a.cl", "void f(global const int *p); kernel void k(global const int *p) { f(p); }")
        self.write("b.cl", "void f(global const int *p) { *(global int *)p = 1; }")
        for name in "ab":
            self.ioc("-cmd=compile", f"{name}.cl", f"-ir={name}.ir")
        self.ioc("-cmd=link", "-binary=a.ir,b.ir", "-ir=k.ir")
        self.assertEqual([self.binary(name)["slices"][0]["kernels"][0]["uses"]
                          for name in ("a.ir", "k.ir")], [[KNOWN | ESCAPE], [KNOWN | WRITE]])


if __name__ == "__main__":
    unittest.main()
