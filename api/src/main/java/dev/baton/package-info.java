/** The entry point, and the exceptions that all families share. */
@NullMarked
package dev.baton;

import org.jspecify.annotations.NullMarked;
