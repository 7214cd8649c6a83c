/** Baton on Jedis. It is found by itself; {@link dev.baton.jedis.JedisBaton} starts from an existing client. */
@NullMarked
package dev.baton.jedis;

import org.jspecify.annotations.NullMarked;
