/** Applications' own scripts, and the servers' script caches. */
@NullMarked
package dev.baton.core.script;

import org.jspecify.annotations.NullMarked;
