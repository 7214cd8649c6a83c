/** The rules for queues. */
@NullMarked
package dev.baton.tck.queue;

import org.jspecify.annotations.NullMarked;
