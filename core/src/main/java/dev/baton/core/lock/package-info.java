/** Locks, and the leases that hold them. */
@NullMarked
package dev.baton.core.lock;

import org.jspecify.annotations.NullMarked;
