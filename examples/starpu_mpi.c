// StarPU-MPI spreads OpenCL tasks over several ranks, and rank 0 checks the result against a run of its own.
//
//   mpicc starpu_mpi.c -o starpu_mpi $(pkg-config --cflags --libs starpumpi-1.3) -lOpenCL
//   STARPU_OPENCL_ON_CPUS=1 mpirun -n 2 spirloom exec -- ./starpu_mpi
//
// Heat spreads around a ring of cells. The ring is cut into blocks, and a block's next state needs both its neighbours,
// which StarPU fetches from the ranks that own them.
#include <starpu_mpi.h>
#include <stdio.h>
#include <string.h>

enum { BLOCKS = 8, CELLS = 4096, STEPS = 20 };

static const char *SOURCE =
    "kernel void spread(global float *next, global const float *left, global const float *own,\n"
    "                   global const float *right) {\n"
    "    size_t i = get_global_id(0), last = get_global_size(0) - 1;\n"
    "    float before = i == 0 ? left[last] : own[i - 1], after = i == last ? right[0] : own[i + 1];\n"
    "    next[i] = 0.25f * before + 0.5f * own[i] + 0.25f * after;\n"
    "}\n";

static struct starpu_opencl_program program;
static _Atomic int tasks_run;

static void check(int error, const char *what) {
    if (error == 0) return;
    fprintf(stderr, "%s failed with %d\n", what, error);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

static void spread(void *blocks[], void *unused) {
    cl_kernel kernel;
    cl_command_queue queue;
    const size_t cells = CELLS;
    int device = starpu_worker_get_devid(starpu_worker_get_id());
    check(starpu_opencl_load_kernel(&kernel, &queue, &program, "spread", device), "loading the kernel");
    for (int i = 0; i < 4; i++) {
        cl_mem buffer = (cl_mem)STARPU_VECTOR_GET_DEV_HANDLE(blocks[i]);
        check(clSetKernelArg(kernel, i, sizeof buffer, &buffer), "clSetKernelArg");
    }
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &cells, NULL, 0, NULL, NULL), "clEnqueueNDRangeKernel");
    starpu_opencl_release_kernel(kernel);
    tasks_run++;
}

static struct starpu_codelet codelet = {
    .opencl_funcs = {spread},
    .opencl_flags = {STARPU_OPENCL_ASYNC},
    .nbuffers = 4,
    .modes = {STARPU_W, STARPU_R, STARPU_R, STARPU_R},
};

// Every rank makes the same calls. The first `owners` of them share the blocks, and rank 0 gets the result.
static void simulate(int rank, int owners, float result[BLOCKS][CELLS]) {
    static float cells[2][BLOCKS][CELLS];
    static int tag;
    starpu_data_handle_t blocks[2][BLOCKS];
    for (int side = 0; side < 2; side++) {
        for (int b = 0; b < BLOCKS; b++) {
            for (int i = 0; i < CELLS; i++) cells[side][b][i] = b % owners == rank ? (b * CELLS + i) % 101 : 0;
            starpu_vector_data_register(&blocks[side][b], STARPU_MAIN_RAM, (uintptr_t)cells[side][b], CELLS, sizeof(float));
            starpu_mpi_data_register(blocks[side][b], tag++, b % owners);
        }
    }
    for (int step = 0; step < STEPS; step++) {
        starpu_data_handle_t *now = blocks[step % 2], *next = blocks[(step + 1) % 2];
        for (int b = 0; b < BLOCKS; b++) {
            check(starpu_mpi_task_insert(MPI_COMM_WORLD, &codelet, STARPU_W, next[b], STARPU_R, now[(b + BLOCKS - 1) % BLOCKS],
                                         STARPU_R, now[b], STARPU_R, now[(b + 1) % BLOCKS], 0), "inserting a task");
        }
    }
    for (int b = 0; b < BLOCKS; b++) {
        starpu_data_handle_t block = blocks[STEPS % 2][b];
        starpu_mpi_get_data_on_node(MPI_COMM_WORLD, block, 0);
        if (rank != 0) continue;
        check(starpu_data_acquire(block, STARPU_R), "reading a block");
        memcpy(result[b], cells[STEPS % 2][b], sizeof result[b]);
        starpu_data_release(block);
    }
    starpu_mpi_wait_for_all(MPI_COMM_WORLD);
    for (int i = 0; i < 2 * BLOCKS; i++) starpu_data_unregister(blocks[i / BLOCKS][i % BLOCKS]);
}

int main(int argc, char **argv) {
    static float together[BLOCKS][CELLS], alone[BLOCKS][CELLS];
    struct starpu_conf configuration;
    int rank, ranks;
    starpu_conf_init(&configuration);
    configuration.ncpus = 0;
    if (starpu_mpi_init_conf(&argc, &argv, 1, MPI_COMM_WORLD, &configuration) != 0) {
        fprintf(stderr, "StarPU found no OpenCL device. Is STARPU_OPENCL_ON_CPUS=1 set?\n");
        return 1;
    }
    starpu_mpi_comm_rank(MPI_COMM_WORLD, &rank);
    starpu_mpi_comm_size(MPI_COMM_WORLD, &ranks);
    check(starpu_opencl_load_opencl_from_string(SOURCE, &program, NULL), "building the program");

    simulate(rank, ranks, together);
    char worker[128];
    starpu_worker_get_name(0, worker, sizeof worker);
    printf("rank %d ran %d of %d tasks on %s\n", rank, tasks_run, BLOCKS * STEPS, worker);
    simulate(rank, 1, alone);

    // The first cell starts at 0, and only the last block and its own can warm it.
    int is_wrong = rank == 0 && (memcmp(together, alone, sizeof alone) != 0 || !(alone[0][0] > 0));
    if (rank == 0) printf("%d ranks %s with one\n", ranks, is_wrong ? "DO NOT agree" : "agree to the bit");
    starpu_opencl_unload_opencl(&program);
    starpu_mpi_shutdown();
    return is_wrong;
}
