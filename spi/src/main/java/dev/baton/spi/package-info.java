/** What a backend implements. A backend moves bytes, and knows nothing of locks, limiters, counters or queues. */
@NullMarked
package dev.baton.spi;

import org.jspecify.annotations.NullMarked;
