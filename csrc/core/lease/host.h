/* Leases on this host. Their holder writes them into state files; other processes find them. */
#pragma once

#include "../state/disk_job.h"

/* Binds the scheme to a lease for the tick `from`, or to one that starts soon after. */
INTERNAL sortid_status lease_find(const disk_order *order, sortid_error *why);
