/** An operator's questions on counters. */
@NullMarked
package dev.baton.console.operator.counter;

import org.jspecify.annotations.NullMarked;
