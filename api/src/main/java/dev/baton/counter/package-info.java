/** Counters that are exact over the whole {@code long} range. */
@NullMarked
package dev.baton.counter;

import org.jspecify.annotations.NullMarked;
