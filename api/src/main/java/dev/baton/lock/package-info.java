/** Locks, held as leases with fencing tokens. */
@NullMarked
package dev.baton.lock;

import org.jspecify.annotations.NullMarked;
