/** The pages of counters. */
@NullMarked
package dev.baton.console.page.counter;

import org.jspecify.annotations.NullMarked;
