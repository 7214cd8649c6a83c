/** Sets up a client from text, and reports on it, in any framework. */
@NullMarked
package dev.baton.guard.client;

import org.jspecify.annotations.NullMarked;
