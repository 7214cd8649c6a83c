/** Work queues with at-least-once delivery. */
@NullMarked
package dev.baton.queue;

import org.jspecify.annotations.NullMarked;
