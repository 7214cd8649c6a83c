/** Measures Baton beside its peers, on servers of its own. */
@NullMarked
package dev.baton.bench;

import org.jspecify.annotations.NullMarked;
