/** The catalog of scripts, for Baton's own modules and tools. Applications do not use it. */
@NullMarked
package dev.baton.lua;

import org.jspecify.annotations.NullMarked;
