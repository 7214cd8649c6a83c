/** Queue payloads as JSON. */
@NullMarked
package dev.baton.jackson;

import org.jspecify.annotations.NullMarked;
