#include "disk_job.h"
#include "../base/error.h"
#include "../platform/lock.h"
#include "../platform/platform.h"
#include "space.h"

#define DISK_PATIENCE_SECONDS 10

typedef struct disk_job {
    errand errand;
    disk_order order;
    sortid_status status;
    sortid_error why;
} disk_job;

/* One job needs no allocation, so that neither does a steady flow of ids. */
static disk_job disk_spare_job;
static atomic_flag disk_spare_taken = ATOMIC_FLAG_INIT;

static void disk_job_run(errand *self) {
    disk_job *job = (disk_job *)self;
    job->status = job->order.work(&job->order, &job->why);
}

static void disk_job_free(disk_job *job) {
    sortid_scheme_free((sortid_scheme *)job->order.scheme);
    if (job == &disk_spare_job)
        atomic_flag_clear(&disk_spare_taken);
    else
        free(job);
}

/* Adds to the space's count of stalled jobs, and gives it. A forked child starts without any. */
static int32_t disk_count_stalled(space *here, int32_t change) {
    uint64_t fork_stamp = fork_stamp_now();
    lock_take(&here->lock, fork_stamp);
    if (here->stalled_fork != fork_number(fork_stamp))
        here->stalled_jobs = 0;
    here->stalled_fork = fork_number(fork_stamp);
    int32_t count = here->stalled_jobs += change;
    lock_release(&here->lock);
    return count;
}

static void disk_job_discard(errand *self) {
    disk_job *job = (disk_job *)self;
    disk_count_stalled(space_of(job->order.scheme), -1);
    disk_job_free(job);
}

COLD sortid_status disk_refuse(sortid_error *why) {
    return FAIL(why, STATE,
                "the disk under the state folder has not answered for %d s; ids go on by "
                "themselves once it does",
                DISK_PATIENCE_SECONDS);
}

sortid_status disk_do(disk_order order, sortid_error *why) {
    space *here = space_of(order.scheme);
    if (!here)
        return space_refuse(why);
    /* Further threads would only pile up behind the one that hangs. */
    if (disk_count_stalled(here, 0) > 0)
        return disk_refuse(why);
    disk_job *job =
        atomic_flag_test_and_set(&disk_spare_taken) ? malloc(sizeof *job) : &disk_spare_job;
    if (!job)
        return OUT_OF_MEMORY(why);
    job->errand.run = disk_job_run;
    job->errand.discard = disk_job_discard;
    job->order = order;
    atomic_fetch_add(&order.scheme->binding->borrowers, 1);
    if (!errand_run(&job->errand, DISK_PATIENCE_SECONDS * SORTID_SECOND)) {
        disk_count_stalled(here, 1);
        return disk_refuse(why);
    }
    sortid_status status = job->status;
    if (status != SORTID_OK && why)
        *why = job->why;
    disk_job_free(job);
    return status;
}
