/* A lock for sections of some nanoseconds. It holds its owner's fork number, so a child takes over
 * a lock that a thread of its parent held at the fork. */
#pragma once

#include "../base/base.h"

typedef _Atomic uint32_t spin_lock;

INTERNAL_HOT uint32_t fork_number(uint64_t fork_stamp);
INTERNAL_HOT void lock_take(spin_lock *lock, uint64_t fork_stamp);
INTERNAL_HOT void lock_release(spin_lock *lock);
