/** An operator's questions and actions about locks, latches, elections, partitions and groups. */
@NullMarked
package dev.baton.console.operator.lock;

import org.jspecify.annotations.NullMarked;
