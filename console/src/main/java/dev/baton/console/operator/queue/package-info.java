/** An operator's questions about queues, and actions on them. Not API. */
@NullMarked
package dev.baton.console.operator.queue;

import org.jspecify.annotations.NullMarked;
