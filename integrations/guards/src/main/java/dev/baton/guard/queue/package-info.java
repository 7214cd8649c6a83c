/** Runs the methods that listen to queues, in any framework. */
@NullMarked
package dev.baton.guard.queue;

import org.jspecify.annotations.NullMarked;
