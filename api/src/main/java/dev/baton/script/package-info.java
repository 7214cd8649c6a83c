/** The application's own Lua scripts, and the servers' script caches. */
@NullMarked
package dev.baton.script;

import org.jspecify.annotations.NullMarked;
