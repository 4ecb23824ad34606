/*!
[config]
name: constructors
clc_version_min: 12
build_options: -cl-std=CLC++

[test]
name: a program-scope object is ready for the first launch
kernel_name: test
dimensions: 1
global_size: 4 0 0
arg_out: 0 buffer int[4] 9 10 11 12
!*/

template <typename T> struct square {
	T value;
	square(T root) : value(root * root) {}
	~square() { value = 0; }
};

int root = 3;
square<int> nine(root);

kernel void test(global int *out)
{
	out[get_global_id(0)] = nine.value + get_global_id(0);
}
