// Each kernel gets a vector form beside its one-lane form, unless that is turned off.
// RUN: %after(fork-forms) | FileCheck %s --check-prefixes=CHECK,BOTH
// RUN: env CL_CONFIG_USE_VECTORIZER=False %after(fork-forms) | FileCheck %s --implicit-check-not=@k.vector
// RUN: %ioc -bo=-cl-opt-disable | FileCheck %s --check-prefix=LOG

// CHECK: define void @k.one_lane.item(
// BOTH: define void @k.vector.item(
// LOG: Kernel "k" was not vectorized
// LOG-NEXT: optimisation is turned off
kernel void k(global int *p) { p[get_global_id(0)] = 1; }
