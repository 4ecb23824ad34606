/* Each kernel runs as 8 work-items in groups of 4, with `a` of 8 ints and `b` its first 4.
 * test_bounds.py finds lines by the words in the comments at their ends. */
#define KERNEL(name) kernel void name(global int *a, global int *b, local int *t, global int *none)
#define ID ((int)get_global_id(0))

constant int table[4] = {1, 2, 3, 4};
constant char *constant words[2] = {"ab", "c"};
global int counters[7];

typedef struct {
    global int *rows[2];
    int step;
} view;

typedef struct {
    int parts[3];
} triple;

int get(view v, int row, int i)
{
    return v.rows[row][i * v.step]; // in_struct
}

KERNEL(past_end)
{
    a[ID + 1] = ID; // past_end
}

KERNEL(before_start)
{
    int x = ID ? 1 : a[ID - 1]; // before_start
    a[ID] = x;
}

KERNEL(into_parent)
{
    if (ID == 6)
        b[ID] = 0; // into_parent
}

KERNEL(far_away)
{
    if (ID == 2)
        a[1L << 40] = 0; // far_away
}

KERNEL(null_argument)
{
    if (ID == 1)
        none[ID] = 0; // null_argument
}

KERNEL(local_argument)
{
    t[ID == 3 ? 4 : 0] = 1; // local_argument
}

KERNEL(local_variable)
{
    local int tile[4], other[4];
    tile[ID % 4] = other[ID % 4] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[ID] = tile[ID == 5 ? 4 : 0] + other[0]; // local_variable
}

KERNEL(private_array)
{
    int own[3] = {0};
    own[ID == 4 ? 3 : ID % 3] = 1; // private_array
    a[ID] = own[0];
}

KERNEL(constant_array)
{
    a[ID] = table[ID == 7 ? 4 : 0]; // constant_array
}

KERNEL(constant_pointer)
{
    a[ID] = words[ID & 1][ID == 7 ? 2 : 1]; // constant_pointer
}

KERNEL(program_variable)
{
    counters[ID] = 1; // program_variable
}

KERNEL(vector_load)
{
    if (ID == 5)
        a[0] = vload4(0, a + ID).x; // vector_load
}

KERNEL(atomic)
{
    atomic_inc(&a[ID + 1]); // atomic
}

KERNEL(async_copy)
{
    if (get_group_id(0) == 1) {
        event_t done = async_work_group_copy(t, a + 5, 4, 0); // async_copy
        wait_group_events(1, &done);
    }
}

KERNEL(struct_copy)
{
    global triple *all = (global triple *)a;
    if (ID == 2)
        all[ID] = all[0]; // struct_copy
}

KERNEL(chosen_pointer)
{
    global int *p = ID == 5 ? b : a;
    p[ID] = 1; // chosen_pointer
}

KERNEL(walking_pointer)
{
    global int *p = b;
    for (int i = 0; ID == 4 && i <= ID; i++, p++) {
        *p = 1; // walking_pointer
    }
}

KERNEL(in_struct)
{
    view v = {{a, b}, 1};
    a[ID] = get(v, ID == 5, ID);
}

KERNEL(through_integer)
{
    if (ID == 4)
        *(global int *)((ulong)b + 4 * ID) = 1; // through_integer
}

KERNEL(wild_pointer)
{
    ulong address = ID;
    if (ID == 4)
        *(global int *)address = 1; // wild_pointer
}

KERNEL(generic_pointer)
{
    int own = 0;
    int *choices[] = {a, t, &own, b};
    choices[ID % 4][ID == 7 ? 4 : 0] = 1; // generic_pointer
}

/* Pointers may leave their buffer as long as no access does. */
KERNEL(innocent)
{
    global int *from_one = a - 1, *end = b + 4;
    view v = {{from_one, end}, 1};
    ulong number = (ulong)a;
    int own[2] = {1, 2};
    ulong own_number = (ulong)(generic int *)own;
    t[ID % 4] = get(v, 0, ID + 1) + ((global int *)number)[ID] + ((int *)own_number)[1];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[ID] = t[3 - ID % 4] + (int)sin(1e20f * (ID + 1));
    if (ID == 0)
        end[-4] = 5;
}

kernel void shared_memory(global int *global *link)
{
    (*link)[ID] = 1; // shared_memory
}

kernel void flood(global int *a)
{
    a[get_global_linear_id() + 8] = 1; // flood
}

kernel void endless(global int *a)
{
    int i = 0;
    while (a[i] != 1)
        i++;
    a[0] = i;
}
