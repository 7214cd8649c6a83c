/** Recipes by which a fleet shares out its work: groups, partitions, and values that are computed once. */
@NullMarked
package dev.baton.fleet;

import org.jspecify.annotations.NullMarked;
