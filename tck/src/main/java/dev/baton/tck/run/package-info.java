/** Finds the rules, runs them, and reports. */
@NullMarked
package dev.baton.tck.run;

import org.jspecify.annotations.NullMarked;
