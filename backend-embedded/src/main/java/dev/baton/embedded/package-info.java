/** Runs Baton's scripts inside this process, for tests and demos. See {@link dev.baton.embedded.EmbeddedServer}. */
@NullMarked
package dev.baton.embedded;

import org.jspecify.annotations.NullMarked;
