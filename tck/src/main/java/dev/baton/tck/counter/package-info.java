/** The rules for counters. */
@NullMarked
package dev.baton.tck.counter;

import org.jspecify.annotations.NullMarked;
