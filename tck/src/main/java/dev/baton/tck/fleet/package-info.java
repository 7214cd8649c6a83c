/** The rules for groups, partitions, and values that are computed once. */
@NullMarked
package dev.baton.tck.fleet;

import org.jspecify.annotations.NullMarked;
